// One of a few values, as a menu, a row of buttons, pills, tabs or a switch. ui/toolkit/controls.py is the other half.

import { answers } from "./answers.js";
import { html, isPressKey, same } from "./dom.js";
import { helpButton, withHelp } from "./help.js";
import * as settings from "./settings.js";

const KEY_REST = 900;
const TAB_KEYS = { ArrowLeft: -1, ArrowRight: 1 };

// Each makes a control that calls `pick(value)`, and gives { element, show(value), settle?() }.
const STYLES = {
  menu({ label, options }, pick) {
    let byKey = false;
    let passing = null; // keys change a closed menu at each entry, and a choice may clear other settings
    function settle() {
      if (passing === null) return;
      clearTimeout(passing);
      passing = null;
      pick(element.value);
    }
    function onchange() {
      clearTimeout(passing);
      passing = setTimeout(settle, KEY_REST);
      if (!byKey) settle();
    }
    function onkeydown({ key }) {
      byKey = !isPressKey(key);
      if (!byKey) settle();
    }
    const events = { onchange, onkeydown, onblur: settle, onpointerdown: () => (byKey = false) };
    const items = options.map(([value, text]) => html("option", { value }, text));
    const element = html("select", { class: "lab-menu", "aria-label": label, ...events }, ...items);
    return {
      element,
      settle,
      show: (value) => passing !== null || element.value === value || (element.value = value),
    };
  },

  pills(spec, pick) {
    const control = STYLES.buttons(spec, pick);
    control.element.classList.add("lab-pills");
    return control;
  },

  buttons({ name, label, options }, pick) {
    const inputs = options.map(([value]) =>
      html("input", { type: "radio", name, value, onchange: () => pick(value) }),
    );
    const items = options.map(([, text], index) => html("label", {}, inputs[index], html("span", {}, text)));
    return {
      element: html("div", { class: "lab-segments", role: "radiogroup", "aria-label": label }, ...items),
      show(value) {
        for (const input of inputs) input.checked = input.value === value;
      },
    };
  },

  tabs({ label, options }, pick) {
    const tabs = options.map(([value, text], index) => {
      const onkeydown = ({ key }) => {
        const next = TAB_KEYS[key] && tabs.at((index + TAB_KEYS[key]) % tabs.length);
        next?.focus();
        next?.click();
      };
      const onclick = () => pick(value);
      return html("button", { type: "button", role: "tab", value, onclick, onkeydown }, text);
    });
    return {
      element: html("div", { class: "lab-tabs", role: "tablist", "aria-label": label }, ...tabs),
      show(value) {
        for (const tab of tabs) {
          tab.setAttribute("aria-selected", tab.value === value);
          tab.tabIndex = tab.value === (value || tabs[0].value) ? 0 : -1;
        }
      },
    };
  },

  switch({ label }, pick) {
    const onchange = () => pick(input.checked ? "1" : "0");
    const input = html("input", { type: "checkbox", role: "switch", onchange });
    return {
      element: html("label", { class: "lab-switch" }, input, html("span", {}, label)),
      show: (value) => (input.checked = value === "1"),
    };
  },
};

export default function choice(parent) {
  let spec, control;
  const asked = answers();
  const label = html("span", { class: "lab-label" });
  const setHelp = withHelp(label);
  const about = helpButton();
  const [head, body] = [html("div", { class: "lab-line" }, label), html("div", { class: "lab-line" })];
  const root = parent.appendChild(html("div", { class: "lab lab-choice" }, head, body));

  function value() {
    if (spec.action) return asked.unanswered(spec.done).at(-1) ?? spec.value;
    const text = settings.chosen()[spec.name];
    const isOffered = spec.options?.some(([option]) => option === text) ?? text !== undefined;
    return isOffered ? text : spec.default;
  }

  function pick(picked) {
    if (picked === value()) return;
    if (spec.action) return asked.send(spec.action, picked);
    const stale = [...(spec.resets ?? []), ...(spec.resetsFor?.[picked] ?? [])];
    settings.choose({ ...spec.also?.[picked], [spec.name]: picked }, stale);
  }

  const unlisten = settings.listen((event) =>
    event === "frozen" ? control?.settle?.() : control?.show(value()),
  );
  return {
    update(next) {
      const looks = ({ style, label, options }) => [style, label, options];
      const isSwitch = next.style === "switch";
      if (!spec || !same(looks(spec), looks(next))) {
        const hadFocus = root.contains(document.activeElement);
        control = STYLES[next.style](next, pick);
        body.replaceChildren(control.element, about.element);
        spec = next;
        control.show(value());
        if (hadFocus) body.querySelector("select, input:checked, [aria-selected=true]")?.focus();
      }
      spec = next;
      control.show(value());
      head.hidden = isSwitch || spec.labelled === false;
      label.textContent = head.hidden ? "" : spec.label;
      setHelp(spec.help ?? "");
      about.update(spec.label, isSwitch && spec.help); // a switch's label toggles it, so cannot open the help
    },
    remove() {
      unlisten();
      about.remove();
    },
  };
}
