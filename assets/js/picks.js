// Some of many options, in a list that folds away or as pills. ui/toolkit/controls.py is the other half.

import { answers } from "./answers.js";
import { html, same, setText } from "./dom.js";
import * as settings from "./settings.js";

const FEW = 12; // more options than this can be searched

export default function picks(parent) {
  let spec;
  let boxes = [];
  const asked = answers();
  const label = html("span", { class: "lab-label" });
  const summary = html("summary", { class: "lab-menu" });
  const filter = html("input", { type: "search", class: "lab-field", oninput: narrow });
  const list = html("div", { role: "group" });
  const details = html("details", { ontoggle: fill }, summary, filter);
  const head = html("div", { class: "lab-line" }, label);
  const root = parent.appendChild(html("div", { class: "lab lab-picks" }, head, details));

  const switched = (all, [one, on]) => [...all.filter((other) => other !== one), ...(on ? [one] : [])];

  /** In the order of picking. */
  function picked() {
    if (spec.action) return asked.unanswered(spec.done).reduce(switched, spec.value);
    return settings.chosen()[spec.name]?.split(",").filter(Boolean) ?? [];
  }

  const choose = (all) => settings.choose({ [spec.name]: all.join(",") || null }, spec.resets);

  function toggle({ target: { value, checked } }) {
    if (spec.action) asked.send(spec.action, [value, checked]);
    else choose(value ? switched(picked(), [value, checked]) : []);
    show();
  }

  function fill() {
    const isPills = spec.style === "pills";
    // For a setting, picking none is picking all, so that has a line too.
    const options = spec.action ? spec.options : [["", spec.none], ...spec.options];
    const item = ([value, text]) =>
      html("label", {}, html("input", { type: "checkbox", value, onchange: toggle }), html("span", {}, text));
    list.replaceChildren(...(isPills || details.open ? options.map(item) : []));
    list.className = isPills ? "lab-segments lab-pills" : "lab-options";
    (isPills ? root : details).append(list);
    boxes = [...list.querySelectorAll("input")];
    details.hidden = isPills;
    filter.hidden = spec.options.length <= FEW;
    filter.placeholder = settings.word("filter");
    filter.setAttribute("aria-label", settings.word("filter"));
    filter.value = "";
    show();
  }

  function narrow() {
    const wanted = filter.value.trim().toLowerCase();
    for (const item of list.children) item.hidden = !item.textContent.toLowerCase().includes(wanted);
  }

  function show() {
    if (!spec) return;
    const [present, names] = [picked(), new Map(spec.options)];
    setText(summary, details.hidden ? "" : present.map((value) => names.get(value)).join(" + ") || spec.none);
    for (const box of boxes) box.checked = box.value ? present.includes(box.value) : !present.length;
  }

  const unlisten = settings.listen(show);
  return {
    update(next) {
      const isNew = !same([spec?.style, spec?.options], [next.style, next.options]);
      spec = next;
      label.textContent = spec.label;
      list.setAttribute("aria-label", spec.label);
      if (isNew) fill();
      else show();
    },
    remove: unlisten,
  };
}
