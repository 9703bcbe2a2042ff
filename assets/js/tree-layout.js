// Measures a tree's nodes, and has Graphviz say where each stands from left to right. No label goes to it.

import { graphWorker } from "./server.js";

export const FONT = { head: 14, detail: 12.5 }; // pixels
export const LINE = 16;
export const PAD = 5;
export const BAR = 7;
export const SIGN = 10; // the room for a class's marker before its count
export const SPACE = 6; // between two counts
export const PITCH = 8; // from one marker of a pile to the next
const PILE_COLUMNS = 5; // at least
const PILE_ROWS = 6; // a larger pile widens its leaf
const WIDTHS_KEPT = 5000;
const LAYOUTS_KEPT = 1000;

let worker, ruler, family;
const widths = new Map();
const measured = new WeakMap();
const layouts = new Map(); // by DOT source: the nodes' middles, or the promise of them

/** What Graphviz makes of DOT source, or nothing if it fails. */
export function render(inWorker, dot, format) {
  const { port1, port2 } = new MessageChannel();
  inWorker.postMessage({ dot, format }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

export function textWidth(text, size, weight = 400) {
  const key = `${weight} ${size} ${text}`;
  if (!widths.has(key)) {
    if (widths.size > WIDTHS_KEPT) widths.clear();
    ruler ??= document.createElement("canvas").getContext("2d");
    family ??= getComputedStyle(document.querySelector(".lab-view")).fontFamily;
    ruler.font = `${weight} ${size}px ${family}`;
    widths.set(key, ruler.measureText(text.replace(/\d/g, "0")).width); // on the page, digits are equally wide
  }
  return widths.get(key);
}
document.fonts.addEventListener("loadingdone", () => widths.clear());

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const countWidth = ({ text, shape }) => (shape ? SIGN : 0) + textWidth(text, FONT.detail);

function boxOf(node) {
  const { lines, counts, pile } = node;
  const markers = sum(pile.map(({ markers }) => Math.ceil(markers)));
  const inner = Math.max(
    ...lines.map((line, index) => (index ? textWidth(line, FONT.detail) : textWidth(line, FONT.head, 600))),
    sum(counts.map(countWidth)) + SPACE * (counts.length - 1),
    markers && PITCH * Math.max(PILE_COLUMNS, Math.ceil(markers / PILE_ROWS)),
  );
  const width = Math.ceil(inner) + 2 * PAD;
  const columns = Math.max(Math.floor(inner / PITCH), 1);
  const words = 6 + LINE * lines.length + (node.bar.length ? BAR + LINE : 0);
  const height = words + (markers && PITCH * Math.ceil(markers / columns) + 2);
  return { node, width, height, columns, label: textWidth(node.edge, FONT.detail) + 6 };
}

function measure(nodes) {
  if (!measured.has(nodes)) {
    const boxes = nodes.map(boxOf);
    const places = new Map(nodes.map(({ id }, index) => [id, index]));
    const statements = boxes.map(({ node, width, label }, index) => {
      const edge = node.parent ? `${places.get(node.parent)}->${index};` : "";
      return `${index}[width=${(Math.max(width, label) / 72).toFixed(2)}];${edge}`;
    });
    const dot = `digraph{nodesep=0.07;ordering=out;splines=false;node[shape=box,fixedsize=true,label=""];${statements.join("")}}`;
    measured.set(nodes, { boxes, places, dot });
  }
  return measured.get(nodes);
}

function middlesIn(plain) {
  const middles = [];
  for (const [, index, x] of plain.matchAll(/^node (\d+) (\S+)/gm)) middles[index] = 72 * x;
  return middles;
}

/** A short label of a two-way test stands beside its edge, on the outer side. Any other lies on it. */
export const standsBeside = ({ parent, label, width }) =>
  parent?.children.length === 2 && label <= width / 2 + 14;

/** From a box's middle to its label's. */
export const asideOf = (box) => (standsBeside(box) ? box.label / 2 + 1 + 4 * box.node.share : 0);

/** How far a box and its label may reach to either side of its middle. */
export const reachOf = (box) => Math.max(box.width / 2, asideOf(box) + box.label / 2);

function arranged({ boxes: sizes, places }, middles) {
  const boxes = sizes.map((box, index) => ({ ...box, middle: middles[index], children: [] }));
  const levels = []; // the height of each one's tallest node
  for (const box of boxes) {
    box.parent = boxes[places.get(box.node.parent)];
    box.parent?.children.push(box);
    box.level = box.parent ? box.parent.level + 1 : 0;
    levels[box.level] = Math.max(levels[box.level] ?? 0, box.height);
  }
  const left = Math.min(...boxes.map((box) => box.middle - reachOf(box))) - 2;
  for (const box of boxes) box.middle -= left;
  const width = Math.max(...boxes.map((box) => box.middle + reachOf(box))) + 2;
  return { boxes, levels, least: width };
}

/** { boxes, levels, least }, the last being its least width: at once if Graphviz has seen this shape, or else a promise. Nothing if it fails. */
export function layOut(nodes) {
  const sizes = measure(nodes);
  if (!layouts.has(sizes.dot)) {
    worker ??= graphWorker();
    const answer = render(worker, sizes.dot, "plain").then((plain) => {
      if (!plain) return void layouts.delete(sizes.dot);
      const middles = middlesIn(plain);
      layouts.set(sizes.dot, middles);
      return middles;
    });
    layouts.set(sizes.dot, answer);
    if (layouts.size > LAYOUTS_KEPT) layouts.delete(layouts.keys().next().value);
  }
  const known = layouts.get(sizes.dot);
  if (known instanceof Promise) return known.then((middles) => middles && arranged(sizes, middles));
  return arranged(sizes, known);
}
