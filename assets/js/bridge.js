// The one element on a page that talks to Streamlit: settings come down, and commits go up.

import { html } from "./dom.js";
import * as settings from "./settings.js";

export default function bridge(parent) {
  const root = parent.appendChild(html("div", { class: "lab-bridge" }));
  // A click on one of Streamlit's widgets or links must find the last drag already committed.
  const commitFirst = (event) => event.target.closest?.(".lab") || settings.commit();
  document.addEventListener("pointerdown", commitFirst, true);
  return {
    update(state, host) {
      document.documentElement.lang = state.lang === "zh" ? "zh-Hans" : "en";
      settings.receive(state, (commit) => host.setStateValue("commit", commit));
    },
    remove() {
      document.removeEventListener("pointerdown", commitFirst, true);
      root.remove();
    },
  };
}
