// The button in a figure's head that saves it as SVG or PNG.

import { button, entitle, html, svg } from "./dom.js";
import { saveFigure } from "./save.js";
import { word } from "./settings.js";
import { snapshot } from "./snapshot.js";

export function downloadMenu(view) {
  const arrow = svg("path", { d: "M6 1v7M3 5.2l3 3 3-3M1.5 11h9" });
  const opener = button("", svg("svg", { viewBox: "0 0 12 12" }, arrow), () => show(formats.hidden));
  const choices = ["SVG", "PNG"].map((format) =>
    button("", format, async () => {
      show(false);
      opener.focus();
      await saveFigure(await snapshot(view), `${view.dataset.view}.${format.toLowerCase()}`, view);
    }),
  );
  const formats = html("div", { class: "lab-formats" }, ...choices);
  const menu = html("div", { class: "lab-save" }, opener, formats);

  function show(open) {
    formats.hidden = !open;
    opener.setAttribute("aria-expanded", open);
    entitle(opener, word("download"));
    for (const choice of choices) {
      entitle(choice, word("download_as").replace("{format}", choice.textContent));
    }
  }

  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    show(false);
    opener.focus();
  });
  // Safari gives a pressed button no focus, and takes it from the opener; so no press may move it.
  menu.addEventListener("mousedown", (event) => event.preventDefault());
  opener.addEventListener("click", () => opener.focus());
  menu.addEventListener("focusout", (event) => menu.contains(event.relatedTarget) || show(false));
  menu.addEventListener("pointerenter", () => show(!formats.hidden)); // the language may have changed
  show(false);
  return menu;
}
