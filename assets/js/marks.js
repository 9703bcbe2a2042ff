// Paints the marks of ui/engine/figures/marks.py into a box: an image on a canvas, and the rest as SVG over it.

import { clamp } from "./basics.js";
import { html, same, svg } from "./dom.js";
import { shapePath, tenth } from "./shapes.js";

const FAR = 1e5; // pixels; browsers misdraw paths that reach much further than this

/** How large marks are drawn: more in projector mode, say. */
const zoomOf = (element) => Number(getComputedStyle(element).getPropertyValue("--mark-scale")) || 1;

function markers(mark, scale, shape, sizeOf) {
  let d = "";
  for (let i = 0; i < mark.x.length; i++) {
    const [x, y] = [scale.x(mark.x[i]), scale.y(mark.y[i])];
    const inside = x > -30 && x < scale.width + 30 && y > -30 && y < scale.height + 30;
    if (inside) d += shapePath(shape, x, y, sizeOf(i) * scale.zoom);
  }
  return d;
}

const DRAW = {
  points(mark, scale) {
    const d = markers(mark, scale, mark.shape, (i) => mark.size[i] ?? mark.size[0]);
    const paint = mark.hollow
      ? `fill:var(--paper);fill-opacity:.75;stroke:${mark.colour};stroke-width:1.4`
      : `fill:${mark.colour};stroke:${mark.outline};stroke-width:.6`;
    return svg("path", { d, style: paint });
  },

  rings(mark, scale) {
    const d = markers(mark, scale, "circle", () => mark.size);
    const style = `fill:none;stroke:${mark.colour};stroke-width:${mark.width * scale.zoom}`;
    return svg("path", { d, style });
  },

  line(mark, scale) {
    const near = (pixel) => tenth(clamp(pixel, -FAR, FAR));
    let d = "";
    let pen = "M";
    for (let i = 0; i < mark.x.length; i++) {
      const [x, y] = [scale.x(mark.x[i]), scale.y(mark.y[i])];
      const lifted = Number.isNaN(x + y);
      if (!lifted) d += `${pen}${near(x)} ${near(y)}`;
      pen = lifted ? "M" : "L";
    }
    const stroke = `stroke:${mark.colour};stroke-width:${mark.width * scale.zoom};stroke-linejoin:round`;
    const fill = mark.fill ? `fill:${mark.colour};fill-opacity:${mark.fill}` : "fill:none";
    return svg("path", { d, style: `${stroke};${fill}`, "stroke-dasharray": mark.dashed && "6 4" });
  },

  rule(mark, scale) {
    const d =
      mark.y === null ? `M${scale.x(mark.x)} 0V${scale.height}` : `M0 ${scale.y(mark.y)}H${scale.width}`;
    const style = `stroke:${mark.colour};stroke-width:1.2;opacity:.7`;
    return svg("path", { d, style, "stroke-dasharray": "4 4" });
  },

  label(mark, scale) {
    const halo = "stroke:var(--paper);stroke-width:3;paint-order:stroke";
    const style = `fill:${mark.colour};font-size:${12 * scale.zoom}px;${halo}`;
    const x = scale.x(mark.x);
    if (mark.line !== null) {
      const y = scale.y(mark.y) + 14 * (mark.line + 1) * scale.zoom;
      return svg("text", { x, y, "text-anchor": "middle", style }, mark.text);
    }
    const flipped = x > scale.width * 0.75;
    const place = {
      x: x + (flipped ? -9 : 9),
      y: Math.max(scale.y(mark.y) - 8, 13),
      "text-anchor": flipped && "end",
    };
    return svg("text", { ...place, style }, mark.text);
  },
};

/** Fills the canvas a cell to a pixel; the compositor stretches it. */
function paintCells(canvas, { cells, width, palette, edges }) {
  const height = cells.length / width;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const rgba = (hex, opacity) => {
    const rgb = Number.parseInt(hex.slice(1), 16);
    return (Math.round(opacity * 255) << 24) | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
  };
  const fills = Uint32Array.from(palette, ([hex, opacity]) => rgba(hex, opacity));
  const outlines = Uint32Array.from(palette, ([hex]) => rgba(hex, 0.8));
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < height; row++) {
    const [from, to] = [row * width, (height - 1 - row) * width];
    const [below, above] = [row ? -width : 0, row < height - 1 ? width : 0];
    for (let column = 0; column < width; column++) {
      const cell = from + column;
      const own = outlines[cells[cell]];
      const onEdge =
        edges &&
        (own !== outlines[cells[cell + below]] ||
          own !== outlines[cells[cell + above]] ||
          (column > 0 && own !== outlines[cells[cell - 1]]) ||
          (column < width - 1 && own !== outlines[cells[cell + 1]]));
      pixels[to + column] = onEdge ? own : fills[cells[cell]];
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** A box of marks. `draw` takes the ranges that the box spans, and redraws only the marks that changed. */
export function markLayer() {
  const canvas = html("canvas", { hidden: "" });
  const drawing = svg("svg", { "aria-hidden": "true" });
  const element = html("div", { class: "lab-marks" }, canvas, drawing);
  let drawn = [];
  let image, frame, zoom;

  function draw(marks, [left, right, bottom, top], width, height) {
    const moved = !same(frame, [left, right, bottom, top, width, height]);
    frame = [left, right, bottom, top, width, height];
    if (moved) {
      zoom = zoomOf(element);
      drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
    }
    const x = (value) => ((value - left) / (right - left)) * width;
    const y = (value) => ((top - value) / (top - bottom)) * height;
    const scale = { x, y, width, height, zoom };

    const cells = marks.find((mark) => mark.kind === "image");
    canvas.hidden = !cells;
    if (cells) {
      if (!same(cells, image)) paintCells(canvas, cells);
      const [x0, x1, y0, y1] = cells.box;
      const place = {
        left: x(x0) / width,
        top: y(y1) / height,
        width: (x(x1) - x(x0)) / width,
        height: (y(y0) - y(y1)) / height,
      };
      for (const [side, share] of Object.entries(place)) canvas.style[side] = `${share * 100}%`;
    }
    image = cells;

    const vectors = marks.filter((mark) => mark.kind in DRAW);
    for (const [index, mark] of vectors.entries()) {
      if (!moved && same(mark, drawn[index])) continue;
      const [fresh, stale] = [DRAW[mark.kind](mark, scale), drawing.children[index]];
      if (stale) stale.replaceWith(fresh);
      else drawing.append(fresh);
    }
    while (drawing.children.length > vectors.length) drawing.lastChild.remove();
    drawn = vectors;
    return scale;
  }

  return { element, draw };
}
