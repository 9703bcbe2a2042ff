// A plot's legend. An entry for something that is not drawn keeps its place unseen, so the plot never moves.

import { html, same, svg } from "./dom.js";
import { crossPath, shapePath } from "./shapes.js";

const SIDE = 14; // of a swatch, in the units of a key's size

function swatch({ colour, shape, hollow, size, toScale }, scale) {
  const pen = `fill:none;stroke:${colour};stroke-width:`;
  const drawing = (box, d, style, looks) =>
    svg("svg", { viewBox: box, style: looks, "aria-hidden": "true" }, svg("path", { d, style }));
  if (shape === "line" || shape === "dashes") {
    const d = shape === "line" ? "M0 7H20" : "M0 7h5m2.5 0h5m2.5 0h5";
    return drawing(`0 0 20 ${SIDE}`, d, `${pen}2.2`, "width:1.5em");
  }
  const box = `0 0 ${SIDE} ${SIDE}`;
  if (shape === "mistake") return drawing(box, crossPath(7, 7, 3.2), `${pen}1.7;stroke-linecap:round`);
  if (shape === "tick") return drawing(box, "M3 7l3 3l5-7", `${pen}1.7`);
  if (shape === "region") return drawing(box, "M1 1h12v12H1z", `fill:${colour};fill-opacity:.4`);
  const style = hollow ? `${pen}1.4` : `fill:${colour}`;
  if (!toScale) return drawing(box, shapePath(shape, 7, 7, Math.min(size, 12)), style);
  return drawing(
    `0 0 ${size} ${size}`,
    shapePath(shape, size / 2, size / 2, size),
    style,
    `width:${size * scale}px`,
  );
}

export function legendLine() {
  const element = html("div", { class: "lab-legend" });
  let drawn;

  /** `scale` is the plot's, for the keys whose size means something. */
  function draw({ legend, legendLines }, scale) {
    const wanted = [legend, legendLines, legend.some((key) => key.toScale) && scale];
    if (same(wanted, drawn)) return;
    drawn = wanted;
    element.hidden = !legend.length && !legendLines;
    element.style.setProperty("--lines", legendLines);
    const entry = (key) =>
      html("span", { class: !key.shown && "lab-absent" }, swatch(key, scale), html("span", {}, key.name));
    element.replaceChildren(...legend.map(entry));
  }

  return { element, draw };
}
