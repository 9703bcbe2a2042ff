// A setting that holds some of many options, in the order of picking. None picked stands for all of them.

import { html, same } from "./dom.js";
import * as settings from "./settings.js";

const FEW = 12; // more options than this can be searched

export default function picks(parent) {
  let spec;
  let boxes = [];
  const label = html("span", { class: "lab-label" });
  const summary = html("summary", { class: "lab-menu" });
  const filter = html("input", { type: "search", class: "lab-field", oninput: narrow });
  const list = html("div", { class: "lab-options", role: "group" });
  const details = html("details", { ontoggle: fill }, summary, filter, list);
  const head = html("div", { class: "lab-line" }, label);
  const root = parent.appendChild(html("div", { class: "lab lab-picks" }, head, details));

  const picked = () => settings.chosen()[spec.name]?.split(",").filter(Boolean) ?? [];
  const choose = (all) => settings.choose({ [spec.name]: all.join(",") || null }, spec.resets);
  const toggle = (one) =>
    choose(picked().includes(one) ? picked().filter((other) => other !== one) : [...picked(), one]);

  function fill() {
    const item = (value, text, onchange) =>
      html("label", {}, html("input", { type: "checkbox", value, onchange }), html("span", {}, text));
    const all = item("", spec.everything, () => choose([]));
    const each = spec.options.map((text, index) => item(index, text, () => toggle(`${index}`)));
    list.replaceChildren(...(details.open ? [all, ...each] : []));
    boxes = [...list.querySelectorAll("input")];
    filter.hidden = spec.options.length <= FEW;
    filter.placeholder = settings.word("filter");
    filter.setAttribute("aria-label", settings.word("filter"));
    narrow();
    show();
  }

  function narrow() {
    const wanted = filter.value.trim().toLowerCase();
    for (const item of list.children) item.hidden = !item.textContent.toLowerCase().includes(wanted);
  }

  function show() {
    if (!spec) return;
    const present = picked();
    summary.textContent = present.map((index) => spec.options[index]).join(" + ") || spec.everything;
    for (const box of boxes) box.checked = box.value ? present.includes(box.value) : !present.length;
  }

  const unlisten = settings.listen(show);
  return {
    update(next) {
      const isNew = !same(spec?.options, next.options);
      spec = next;
      label.textContent = spec.label;
      list.setAttribute("aria-label", spec.label);
      if (isNew) fill();
    },
    remove() {
      unlisten();
      root.remove();
    },
  };
}
