// The button in a figure's head that saves it as SVG or PNG.

import { button, html, svg } from "./dom.js";
import { word } from "./settings.js";
import { snapshot } from "./snapshot.js";

const SHARPNESS = 3; // PNG pixels to one on screen
const LONGEST_SIDE = 16000; // browsers draw nothing on a canvas much longer than this,
const MOST_PIXELS = 16e6; // or larger than this

const asSvg = ({ markup }) => new Blob([markup], { type: "image/svg+xml" });

async function asPng(drawing) {
  const { width, height } = drawing;
  const image = html("img", { src: URL.createObjectURL(asSvg(drawing)) });
  await image.decode();
  const fits = Math.min(LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const scale = Math.min(SHARPNESS, fits);
  const canvas = html("canvas", { width: Math.floor(width * scale), height: Math.floor(height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export function downloadMenu(view) {
  const arrow = svg("path", { d: "M6 1v7M3 5.2l3 3 3-3M1.5 11h9" });
  const opener = button("", svg("svg", { viewBox: "0 0 12 12" }, arrow), () => show(formats.hidden));
  const choices = Object.entries({ SVG: asSvg, PNG: asPng }).map(([format, make]) =>
    button("", format, async () => {
      show(false);
      opener.focus();
      const href = URL.createObjectURL(await make(await snapshot(view)));
      html("a", { href, download: `${view.dataset.view}.${format.toLowerCase()}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    }),
  );
  const formats = html("div", { class: "lab-formats" }, ...choices);
  const menu = html("div", { class: "lab-save" }, opener, formats);

  function show(open) {
    formats.hidden = !open;
    opener.ariaExpanded = open;
    opener.ariaLabel = opener.title = word("download");
    for (const choice of choices) {
      choice.ariaLabel = choice.title = word("download_as").replace("{format}", choice.textContent);
    }
  }

  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    show(false);
    opener.focus();
  });
  // Safari gives a clicked button no focus, so there the pointer says whether the menu was left.
  menu.addEventListener("focusout", (event) => {
    if (!menu.contains(event.relatedTarget) && !menu.matches(":hover")) show(false);
  });
  menu.addEventListener("pointerenter", () => show(!formats.hidden)); // the language may have changed
  show(false);
  return menu;
}
