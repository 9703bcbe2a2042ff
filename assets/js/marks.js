// Paints the marks of ui/engine/figures/marks.py into a box: an image on a canvas, and the rest as SVG over it.

import { clamp } from "./basics.js";
import { borders } from "./contour.js";
import { html, same, svg } from "./dom.js";
import { regionsOf } from "./glide.js";
import { paced } from "./pace.js";
import { followInk, tints } from "./palette.js";
import { crossPath, shapePath, tenth } from "./shapes.js";

const USUAL_SIDE = 470; // pixels; on a plot of this size, points are as large as they say
const FITS = [0.66, 1.2]; // how much smaller or larger they get on others
const FAR = 1e5; // pixels; browsers misdraw paths that reach much further than this

/** How large marks are drawn: more in projector mode, say. */
const zoomOf = (element) => Number(getComputedStyle(element).getPropertyValue("--mark-scale")) || 1;

/** `shape(x, y, size, grown)` gives the path of one. */
function markers(mark, scale, shape) {
  let d = "";
  for (let i = 0; i < mark.x.length; i++) {
    const [x, y] = [scale.x(mark.x[i]), scale.y(mark.y[i])];
    const inside = x > -30 && x < scale.width + 30 && y > -30 && y < scale.height + 30;
    if (inside) d += shape(x, y, (mark.size[i] ?? mark.size[0]) * scale.points, mark.grown?.[i] ?? 1);
  }
  return d;
}

const DRAW = {
  /** An image's borders. Its cells are on the canvas. */
  image(mark, scale) {
    if (!mark.edges) return svg("g");
    const { cells, width, box } = mark;
    const [left, bottom] = [scale.x(box[0]), scale.y(box[2])];
    const [across, up] = [
      (scale.x(box[1]) - left) / width,
      ((scale.y(box[3]) - bottom) * width) / cells.length,
    ];
    let d = "";
    for (const line of borders(cells, width, regionsOf(mark), mark.square)) {
      d += `M${line.map(([x, y]) => `${tenth(left + x * across)} ${tenth(bottom + y * up)}`).join(" ")}`;
    }
    const pen = `stroke-width:${tenth(1.6 * scale.points)};stroke-linecap:square;stroke-miterlimit:2`;
    return svg("path", { d, "data-mark": "border", style: `fill:none;stroke:var(--border);${pen}` });
  },

  points(mark, scale) {
    const d = markers(mark, scale, (x, y, size) => shapePath(mark.shape, x, y, size));
    const paint = mark.hollow
      ? `fill:var(--paper);fill-opacity:.75;stroke:${mark.colour};stroke-width:${tenth(Math.max(1.4 * scale.points, 1.1))}`
      : `fill:${mark.colour};stroke:${mark.outline};stroke-width:.6`;
    return svg("path", { d, style: paint });
  },

  rings(mark, scale) {
    const d = markers(mark, scale, (x, y, size, grown) => shapePath("circle", x, y, size * grown));
    const style = `fill:none;stroke:${mark.colour};stroke-width:${mark.width * scale.points}`;
    return svg("path", { d, style });
  },

  /** Each sits on its point's shoulder, and leaves its colour and shape in sight. */
  crosses(mark, scale) {
    const d = markers(mark, scale, (x, y, size, grown) => {
      const arm = clamp(0.3 * size, 1.5, 3.4 * scale.points);
      const [off, reach] = [0.32 * size + 0.85 * arm, arm * grown];
      if (!mark.tick) return crossPath(x + off, y - off, reach);
      return `M${tenth(x + off - reach)} ${tenth(y - off)}l${reach} ${reach}l${1.6 * reach} ${-2.4 * reach}`;
    });
    const style = `fill:none;stroke:${mark.colour};stroke-width:${tenth(1.3 * scale.points)}`;
    return svg("path", { d, "data-mark": mark.tick ? "ticks" : "crosses", style });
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

const images = new WeakMap(); // what each canvas shows

/** Fills the canvas a cell to a pixel; the compositor stretches it. In a glide, cells are `fading` from others. */
function paintCells(canvas, mark) {
  const { cells, width, palette, fading, share } = mark;
  const height = cells.length / width;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const colours = tints(palette);
  const blend = (from, to) => to.map((level, i) => from[i] + (level - from[i]) * share);
  const table = fading ? colours.flatMap((from) => colours.map((to) => blend(from, to))) : colours;
  const fills = new Uint32Array(Uint8ClampedArray.from(table.flat()).buffer);
  const kept = images.get(canvas)?.image;
  const image = kept?.width === width && kept.height === height ? kept : new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const count = colours.length;
  for (let row = 0, cell = 0; row < height; row++) {
    let pixel = (height - 1 - row) * width;
    const end = cell + width;
    if (fading) for (; cell < end; cell++) pixels[pixel++] = fills[fading[cell] * count + cells[cell]];
    else for (; cell < end; cell++) pixels[pixel++] = fills[cells[cell]];
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  images.set(canvas, { mark, image });
}

/** Call it with the colour of a view's text. Vectors follow a new theme by themselves, but canvases do not. */
export function followTheme(ink) {
  if (!followInk(ink)) return;
  for (const canvas of document.querySelectorAll(".lab-marks canvas")) {
    if (images.has(canvas)) paintCells(canvas, images.get(canvas).mark);
  }
}

/**
 * A box of marks. `draw` takes the ranges that the box spans, and redraws only the marks that changed.
 * In a plot, as against a thumbnail, points are sized to suit the box, and steps glide.
 */
export function markLayer({ isPlot = false } = {}) {
  const canvas = html("canvas", { hidden: "" });
  const drawing = svg("svg", { "aria-hidden": "true" });
  const element = html("div", { class: "lab-marks" }, canvas, drawing);
  const show = paced(paint);
  let drawn = [];
  let frame, scale;

  function paint(marks) {
    const { x, y, width, height } = scale;
    const vectors = marks.filter((mark) => mark.kind in DRAW);
    const image = vectors.find((mark) => mark.kind === "image");
    canvas.hidden = !image;
    for (const [index, mark] of vectors.entries()) {
      if (same(mark, drawn[index])) continue;
      if (mark === image) {
        paintCells(canvas, image);
        const [x0, x1, y0, y1] = image.box;
        const place = {
          left: x(x0) / width,
          top: y(y1) / height,
          width: (x(x1) - x(x0)) / width,
          height: (y(y0) - y(y1)) / height,
        };
        for (const [side, share] of Object.entries(place)) canvas.style[side] = `${share * 100}%`;
      }
      const [fresh, stale] = [DRAW[mark.kind](mark, scale), drawing.children[index]];
      if (stale) stale.replaceWith(fresh);
      else drawing.append(fresh);
    }
    while (drawing.children.length > vectors.length) drawing.lastChild.remove();
    drawn = vectors;
  }

  function draw(marks, [left, right, bottom, top], width, height) {
    const moved = !same(frame, [left, right, bottom, top, width, height]);
    if (moved) {
      frame = [left, right, bottom, top, width, height];
      const zoom = zoomOf(element);
      const fit = isPlot ? clamp(Math.sqrt(width * height) / (USUAL_SIDE * zoom), ...FITS) : 1;
      const x = (value) => ((value - left) / (right - left)) * width;
      const y = (value) => ((top - value) / (top - bottom)) * height;
      scale = { x, y, width, height, zoom, points: zoom * fit };
      drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
      drawn = [];
    }
    show(marks, isPlot && !moved);
    return scale;
  }

  return { element, draw };
}
