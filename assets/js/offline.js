// Lays out an exported page, as Streamlit does a live one. ui/features/sharing/offline.py makes `page`.

import { html } from "./dom.js";
import { stock } from "./server.js";
import * as settings from "./settings.js";
import slider from "./slider.js";
import { controlClass } from "./streamlit-internals.js";
import view from "./view.js";

export function show({ page, lang, words, slider: main, rows, note }, unwrap) {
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
  const updates = [];
  const live = (parent, name, height) => {
    const element = view(parent);
    updates.push(() => element.update({ page, view: name, height }));
  };
  slider(root.appendChild(html("div", { class: controlClass(main.name) }))).update(main);
  root.querySelector(".lab-value").readOnly = true; // only the slider's own notches have frames
  live(root, "scores", "");
  for (const [index, columns] of rows.entries()) {
    const row = root.appendChild(html("div", { class: "lab-columns" }));
    for (const [width, names] of columns) {
      const column = row.appendChild(html("div", { style: `flex-grow:${width}` }));
      for (const name of names) live(column, name, index ? "" : `calc(var(--stage) / ${names.length})`);
    }
  }
  root.append(html("footer", {}, note));

  // The query point and the what-ifs are shown, but cannot be changed.
  const stiffen = () => {
    for (const control of root.querySelectorAll(".lab-handle, .lab-tag")) control.inert = true;
  };
  new MutationObserver(stiffen).observe(root, { childList: true, subtree: true });

  const update = () => {
    for (const each of updates) each();
  };
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
  update();
}
