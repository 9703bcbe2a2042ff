// How a tree opens in its pane: its scale, the gap between its levels, and which part shows.

import { clamp } from "./basics.js";
import { heightAt, spaceOut } from "./tree-drawing.js";

const MARGIN = 4; // pixels around the tree
const GAP = [26, 84]; // between levels; the pane's spare height widens it
const WIDEST = 1.5; // spare width spreads the nodes, up to this much
const READABLE = 0.75; // the whole tree shows if it fits at this scale
const SMALLEST = 0.6; // for the sake of a whole path
const LARGEST = 1.7; // at the usual size of text

export function bounds(boxes) {
  const [left, right] = [-1, 1].map((side) =>
    boxes.map((box) => box.x + (side * Math.max(box.width, box.label)) / 2),
  );
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { left: Math.min(...left) - 2, right: Math.max(...right) + 2, bottom: bottom + 2 };
}

/** All of the tree if that can be read or `whole` asks for it, or else the `path`. Spaces the layout out. */
export function framing(layout, path, pane, whole = false) {
  const [width, height] = [pane.width - 2 * MARGIN, pane.height - 2 * MARGIN];
  const fitting = ({ left, right, bottom }) => Math.min(width / (right - left), height / bottom);
  spaceOut(layout, { gap: GAP[0], spread: 1 });
  const [all, own] = [layout.boxes, path].map((boxes) => fitting(bounds(boxes)));
  let scale = Math.min(all, LARGEST * pane.text);
  if (!whole && all < READABLE) scale = own < SMALLEST ? READABLE : Math.min(own, 0.9 * pane.text);

  const spare = height / scale - heightAt(layout, GAP[0]);
  const gap = clamp(GAP[0] + spare / Math.max(layout.levels.length - 1, 1), ...GAP);
  const spacing = { gap, spread: clamp(width / scale / layout.least, 1, WIDEST) };
  spaceOut(layout, spacing);

  // A path too long to fit shows from its top, as far down as it can.
  const fitted = path.filter(
    (_, index) => !index || fitting(bounds(path.slice(0, index + 1))) >= scale - 1e-6,
  );
  const { left, right } = bounds(own < SMALLEST ? fitted : path);
  const beside = width - layout.width * scale;
  const x = beside >= 0 ? beside / 2 : clamp(width / 2 - ((left + right) / 2) * scale, beside, 0);
  return {
    spacing,
    view: { x: MARGIN + x, y: MARGIN + Math.max(height - layout.height * scale, 0) / 2, scale },
  };
}
