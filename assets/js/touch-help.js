// A button's help on a touch screen, where Streamlit shows none.

import { button, entitle, html } from "./dom.js";
import { toggleHelp } from "./help.js";

export default function touchHelp(parent) {
  let text;
  const opener = button("", "?", () => toggleHelp(opener, text));
  const root = parent.appendChild(html("div", { class: "lab" }, opener));
  return {
    update(next) {
      text = next.text;
      entitle(opener, next.label);
    },
    remove: () => root.remove(),
  };
}
