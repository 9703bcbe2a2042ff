// The one element on a page that talks to Streamlit: settings come down, and commits go up.

import { html } from "./dom.js";
import { plotlyReady } from "./plot.js";
import * as settings from "./settings.js";
import { startVault } from "./vault.js";
import { watchRuns } from "./waiting.js";

const APPROACHES = ["pointerdown", "focusin", "keydown"];

export default function bridge(parent) {
  const root = parent.appendChild(html("div", { class: "lab-bridge" }));
  startVault();
  const unwatchRuns = watchRuns();
  // A click or a key on one of Streamlit's widgets or links must find the last drag already committed.
  const commitFirst = (event) => event.target.closest?.(".lab") || settings.commit();
  for (const type of APPROACHES) document.addEventListener(type, commitFirst, true);
  // Streamlit reconnects to a restarted server without a rerun, and would lose the visitor's next click.
  const app = document.querySelector("[data-test-connection-state]");
  const reconnects = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") settings.commit(true);
  });
  if (app) reconnects.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return {
    update(state, host) {
      if (state.main) plotlyReady();
      document.documentElement.lang = state.lang === "zh" ? "zh-Hans" : "en";
      settings.receive(state, (commit) => host.setStateValue("commit", commit));
    },
    remove() {
      for (const type of APPROACHES) document.removeEventListener(type, commitFirst, true);
      reconnects.disconnect();
      unwatchRuns();
      root.remove();
    },
  };
}
