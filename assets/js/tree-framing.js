// How a tree opens in its pane: its scale, the gap between its levels, and which part shows.

import { clamp } from "./basics.js";
import { heightAt, spaceOut } from "./tree-drawing.js";
import { reachOf } from "./tree-layout.js";

const MARGIN = 4; // pixels around the tree
const GAP = [26, 84]; // between levels; the pane's spare height widens it
const WIDEST = 1.5; // spare width spreads the nodes, up to this much
const READABLE = 0.75; // the whole tree shows if it fits at this scale
const SMALLEST = 0.4; // for the sake of a whole path, or of a tree that has none or is in a narrow pane
const NARROW = 290; // pixels; so slim a pane is one of several, whose trees are there to be compared whole
const LARGEST = 1.7; // at the usual size of text

export function bounds(boxes) {
  const [left, right] = [-1, 1].map((side) => boxes.map((box) => box.x + side * reachOf(box)));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { left: Math.min(...left) - 2, right: Math.max(...right) + 2, bottom: bottom + 2 };
}

// A slide's words speak of the whole tree.
const onSlide = () => document.documentElement.classList.contains("lab-slide");

/** All of the tree if that can be read or `whole` asks for it, or else the `path`. Spaces the layout out. */
export function framing(layout, path, pane, whole = false) {
  const [width, height] = [pane.width - 2 * MARGIN, pane.height - 2 * MARGIN];
  const fitting = ({ left, right, bottom }) => Math.min(width / (right - left), height / bottom);
  spaceOut(layout, { gap: GAP[0], spread: 1 });
  const [all, own] = [layout.boxes, path].map((boxes) => fitting(bounds(boxes)));
  let scale = Math.min(all, LARGEST * pane.text);
  const least = path.length > 1 && pane.width >= NARROW ? READABLE : SMALLEST;
  if (!whole && !onSlide() && all < least) scale = own < SMALLEST ? READABLE : Math.min(own, 0.9 * pane.text);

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
