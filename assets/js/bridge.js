// The element that brings each run's news to the tab. ui/web/bridge.py is the other half.

import { onReconnect } from "./streamlit-internals.js";
import "./address.js";
import "./reveal.js";
import { html, isPressKey } from "./dom.js";
import { plotlyReady } from "./plot.js";
import * as settings from "./settings.js";
import { startVault } from "./vault.js";
import { watchRuns } from "./waiting.js";
import "./streamlit-words.js";

const APPROACHES = ["pointerdown", "keydown", "click"];

/** A rerun that one of Streamlit's own links or widgets starts must be of what is on screen. */
function approached({ target, key }) {
  const isPress = !key || isPressKey(key);
  if (isPress && target.closest?.("a, button, input, summary, [role=tab]") && !target.closest(".lab"))
    settings.freeze();
}

/** Streamlit gives its theme's variables to components alone, and our containers need the page's colour too. */
function showPaper(source) {
  const paper = getComputedStyle(source).getPropertyValue("--st-background-color");
  document.documentElement.style.setProperty("--page", paper);
}

export default function bridge(parent) {
  parent.append(html("div", { class: "lab-bridge" }));
  startVault();
  const unwatchRuns = watchRuns();
  for (const type of APPROACHES) document.addEventListener(type, approached, true);
  // Streamlit reconnects without a rerun, though the last report, or the whole session, may be lost.
  const unwatchConnection = onReconnect(() => settings.commit(true));
  return {
    update(state) {
      if (state.main) plotlyReady();
      document.documentElement.lang = state.lang === "zh" ? "zh-Hans" : "en";
      showPaper(parent);
      settings.receive(state);
    },
    remove() {
      for (const type of APPROACHES) document.removeEventListener(type, approached, true);
      unwatchConnection();
      unwatchRuns();
    },
  };
}
