// Lays out an exported page, as Streamlit does a live one. ui/features/sharing/offline.py makes `page`.

import { html } from "./dom.js";
import { stock } from "./server.js";
import * as settings from "./settings.js";
import slider from "./slider.js";
import stage from "./stage.js";
import { controlClass } from "./streamlit-internals.js";
import view from "./view.js";

export function show({ page, lang, words, slider: main, stage: layout, scores, note }, unwrap) {
  stock(unwrap, main.name, main.notches);
  settings.receive({
    page,
    lang,
    words,
    main,
    names: [main.name],
    following: [],
    patches: [],
    acknowledged: 0,
  });

  const root = document.querySelector("main");
  const panel = root.querySelector("aside");
  slider(panel.appendChild(html("div", { class: controlClass(main.name) }))).update(main);
  panel.querySelector(".lab-value").readOnly = true; // only the slider's own notches have frames
  const [board, pictures] = [scores ? view(panel) : null, stage(root)];
  panel.append(html("footer", {}, note));

  // The query point and the what-ifs are shown, but cannot be changed.
  const stiffen = () => {
    for (const control of root.querySelectorAll(".lab-handle, .lab-tag")) control.inert = true;
  };
  new MutationObserver(stiffen).observe(root, { childList: true, subtree: true });

  const update = () => {
    board?.update({ page, view: "scores", height: "" });
    pictures.update({ page, ...layout });
  };
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
  update();
}
