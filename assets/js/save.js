// Hands a figure to the visitor. The browsers inside apps such as WeChat save no `blob:`, and a page cannot tell
// that a save has failed; so wherever one may, the figure is also shown as an image to press and hold.

import { html, textButton, wearTheme } from "./dom.js";
import { word } from "./settings.js";

const SHARPNESS = 3; // PNG pixels to one on screen
const LONGEST_SIDE = 16000; // browsers draw nothing on a canvas much longer than this,
const MOST_PIXELS = 16e6; // or larger than this
const KEPT = 60000; // ms that a browser has to fetch a file
const IN_APP = /MicroMessenger|\bQQ\/|DingTalk|; wv\)/; // these may leave the page for a file they cannot save

const asSvg = (markup) => new Blob([markup], { type: "image/svg+xml" });

async function asCanvas(markup) {
  const image = html("img", { src: URL.createObjectURL(asSvg(markup)) });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const fits = Math.min(LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const scale = Math.min(SHARPNESS, fits);
  const canvas = html("canvas", { width: Math.floor(width * scale), height: Math.floor(height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas;
}

function download(file, name) {
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT);
}

function show(canvas, name, save, near) {
  const buttons = [textButton(word("save_file"), save), textButton(word("close"), () => dialog.close())];
  const dialog = html(
    "dialog",
    { class: "lab lab-keepsake", "aria-label": word("download"), onclose: () => dialog.remove() },
    html("p", {}, word("hold_to_save")),
    html("img", { src: canvas.toDataURL(), alt: name }),
    html("div", { class: "lab-line" }, ...buttons),
  );
  document.body.appendChild(wearTheme(dialog, near)).showModal();
}

/** Saves SVG markup as the file `name`, which ends in .svg or .png. `near` is the element that asked. */
export async function saveFigure(markup, name, near) {
  const inApp = IN_APP.test(navigator.userAgent);
  const doubtful = inApp || matchMedia("(pointer: coarse)").matches;
  const png = name.endsWith(".png") && (await asCanvas(markup));
  const file = png ? await new Promise((resolve) => png.toBlob(resolve)) : asSvg(markup);
  if (!inApp) download(file, name);
  if (doubtful) show(png || (await asCanvas(markup)), name, () => download(file, name), near);
}
