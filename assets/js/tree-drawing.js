// A laid-out tree as SVG: its nodes with their bars and counts, and edges as thick as the rows that take them.

import { svg } from "./dom.js";
import { shapePath, tenth } from "./shapes.js";
import { asideOf, BAR, countWidth, FONT, LINE, PAD, SIGN, SPACE, standsBeside, sum } from "./tree-layout.js";

const TOP = 2; // room for the root's outline
const LABEL = 11; // how far above its node an edge's label lies
const CORNERS = { rounded: 9, solid: 3, dashed: 3 };

export const filled = (colour) => `fill:${colour}`;

/** Each count stands under its segment, or as near as its neighbours allow. */
function countsUnder(counts, middles, inner) {
  const sizes = counts.map(countWidth);
  const lefts = [];
  let free = -inner / 2;
  for (const [index, size] of sizes.entries()) {
    const latest = inner / 2 - sum(sizes.slice(index)) - SPACE * (sizes.length - index - 1);
    lefts.push(Math.min(Math.max((middles[counts[index].segment] ?? inner) - size / 2, free), latest));
    free = lefts[index] + size + SPACE;
  }
  return lefts;
}

function barOf({ node: { bar, counts }, width }, y) {
  const inner = width - 2 * PAD;
  const middles = [];
  let x = -inner / 2;
  const segments = bar.map(({ colour, share }) => {
    const segment = svg("rect", {
      x: tenth(x),
      y,
      width: tenth(share * inner),
      height: BAR,
      style: filled(colour),
    });
    middles.push(x + (share * inner) / 2);
    x += share * inner;
    return segment;
  });
  const numbers = countsUnder(counts, middles, inner).flatMap((left, index) => {
    const { text, shape, colour } = counts[index];
    return [
      shape && svg("path", { d: shapePath(shape, left + 4, y + BAR + 9, 7), style: filled(colour) }),
      svg("text", { class: "lab-count", x: tenth(left + (shape ? SIGN : 0)), y: y + BAR + 13 }, text),
    ];
  });
  return [...segments, ...numbers];
}

function nodeOf(box) {
  const { node, width, height } = box;
  const outline = { x: -width / 2, width, height, rx: CORNERS[node.shape] };
  const tint = `${filled(node.colour)};fill-opacity:${node.tint}`;
  const lines = node.lines.map((line, index) =>
    svg("text", { y: LINE * (index + 1) - 0.5, class: !index && "lab-first" }, line),
  );
  return svg(
    "g",
    { class: `node lab-${node.shape}`, "data-node": node.id, role: "img", "aria-label": node.name },
    svg("title", {}, node.name),
    svg("rect", { ...outline, class: "lab-box", style: tint }),
    ...lines,
    ...barOf(box, LINE * node.lines.length + 4),
  );
}

/** The way into a box: out of its parent, straight down past that level, then a curve. */
function wayInto({ parent, x, y, fork }) {
  return { from: parent.x, to: x, start: parent.y + parent.height, fork, end: y };
}

/** The point at `share` of the edge into a box. */
export function alongEdge(box, share) {
  const { from, to, start, fork, end } = wayInto(box);
  const stem = (fork - start) / (end - start);
  if (share < stem) return [from, start + share * (end - start)];
  const t = (share - stem) / (1 - stem);
  return [
    from + (to - from) * t * t * (3 - 2 * t),
    fork + (end - fork) * (1.5 * t * (1 - t) * (1 - 0.8 * t) + t ** 3),
  ];
}

function edgePath(box) {
  const { from, to, start, fork, end } = wayInto(box);
  const [early, late] = [0.5, 0.1].map((share) => fork + share * (end - fork));
  return `M${from} ${start}V${fork}C${from} ${early} ${to} ${late} ${to} ${end}`;
}

function labelSpot(box) {
  const { parent, x, y } = box;
  if (!standsBeside(box)) return `${x} ${y - LABEL}`;
  const side = Math.abs(x - parent.x) > 25 ? Math.sign(x - parent.x) : parent.children[0] === box ? -1 : 1;
  return `${x + side * asideOf(box)} ${y - LABEL + 2}`;
}

function labelOf(box) {
  const { node, label } = box;
  const backing =
    !standsBeside(box) && svg("rect", { x: -label / 2, y: -7, width: label, height: 14, rx: 5 });
  return node.edge && svg("g", { class: "lab-answer" }, backing, svg("text", { y: 4 }, node.edge));
}

export const heightAt = ({ levels }, gap) => sum(levels) + gap * (levels.length - 1) + 2 * TOP;

/** Gives each box its `x` and `y`, for this gap between levels, and `spread` times Graphviz's distances across. */
export function spaceOut(layout, { gap, spread }) {
  const { boxes, levels, least } = layout;
  Object.assign(layout, { width: least * spread, height: heightAt(layout, gap) });
  for (const box of boxes) {
    box.x = tenth(box.middle * spread);
    box.fork = box.parent ? box.parent.y + levels[box.parent.level] : 0;
    box.y = box.parent ? box.fork + gap : TOP;
  }
}

/** `place()` puts the parts where `spaceOut` said. */
export function treeDrawing({ boxes }) {
  for (const box of boxes) {
    box.element = nodeOf(box);
    if (!box.parent) continue;
    box.edge = svg("path", { class: "edge", "stroke-width": tenth(1.5 + 7 * box.node.share) });
    box.answer = labelOf(box);
  }
  const parts = ["edge", "answer", "element"].flatMap((part) => boxes.map((box) => box[part]));
  return {
    element: svg("g", { class: "lab-tree", "font-size": FONT.detail }, ...parts),
    place() {
      for (const box of boxes) {
        box.element.setAttribute("transform", `translate(${box.x} ${box.y})`);
        box.edge?.setAttribute("d", edgePath(box));
        if (box.answer) box.answer.setAttribute("transform", `translate(${labelSpot(box)})`);
      }
    },
    light(lit, chosen) {
      for (const { node, element, edge } of boxes) {
        for (const part of [element, edge]) part?.classList.toggle("lab-lit", lit.includes(node.id));
        element.classList.toggle("lab-chosen", node.id === chosen);
      }
    },
  };
}
