// A button that Python answers. ui/toolkit/controls.py is the other half.

import { html } from "./dom.js";
import { helpButton } from "./help.js";
import { act } from "./settings.js";

export default function action(parent) {
  let spec;
  const button = html("button", { type: "button", onclick: () => act(spec.key) });
  const about = helpButton();
  const root = parent.appendChild(html("div", { class: "lab lab-line lab-act" }, button, about.element));
  return {
    update(next) {
      spec = next;
      Object.assign(button, { textContent: spec.label, title: spec.help, disabled: spec.disabled });
      button.className = `lab-button lab-${spec.look}-look`;
      root.classList.toggle("lab-wide", spec.wide);
      about.update(spec.label, spec.help);
    },
    remove: about.remove,
  };
}
