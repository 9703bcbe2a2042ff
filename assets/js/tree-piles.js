// The markers that pile up in a tree's leaves, and their way down the edges when the tree changes.

import { clamp } from "./basics.js";
import { svg } from "./dom.js";
import { shapePath } from "./shapes.js";
import { alongEdge, filled } from "./tree-drawing.js";
import { PITCH } from "./tree-layout.js";

const SIZE = 6.4;
const SMALLEST = 0.4; // of that, for a marker that stands for only a part of its rows
const TRAVEL = 650; // milliseconds for one marker
const STAGGER = 450; // between the first to leave and the last
const GOLDEN = 0.618034; // its multiples spread evenly, so every class leaves from first to last

function markersOf(box) {
  const markers = box.node.pile.flatMap(({ colour, shape, markers: count }) =>
    Array.from({ length: Math.ceil(count) }, (_, index) => ({
      box,
      colour,
      shape,
      size: SIZE * clamp(Math.sqrt(count - index), SMALLEST, 1),
    })),
  );
  for (const [index, marker] of markers.entries()) {
    const column = index % box.columns;
    const abreast = Math.min(markers.length - (index - column), box.columns);
    marker.x = (column - (abreast - 1) / 2) * PITCH;
    marker.y = box.height - 3 - (Math.floor(index / box.columns) + 0.5) * PITCH;
  }
  return markers;
}

/** Names each box by the tests on the way to it, since numbers shift when a tree changes. */
function routesOf(boxes) {
  const routes = new Map();
  for (const box of boxes) {
    const { parent, node } = box;
    routes.set(box, parent ? `${routes.get(parent)}\n${parent.node.lines[0]}\n${node.edge}` : "");
  }
  return routes;
}

/** The boxes that a leaf's rows enter, after the last one that held them before too. None if they stay. */
function journeyTo(leaf, routes, before) {
  const held = (box) => before.get(routes.get(box));
  const same = (box) => held(box)?.node.share === box.node.share;
  if (same(leaf) && !held(leaf).children.length) return [];
  const journey = [];
  for (let box = leaf; box.parent && (box === leaf || !same(box)); box = box.parent) journey.unshift(box);
  return journey;
}

function spotOf({ box, x, y, journey }, progress) {
  const home = [box.x + x, box.y + y];
  if (progress >= 1 || !journey?.length) return home;
  const legs = progress * (journey.length + 0.5); // the last half is the drop onto the pile
  const leg = Math.floor(legs);
  if (leg < journey.length) {
    const [across, down] = alongEdge(journey[leg], legs - leg);
    return [across + x / 5, down];
  }
  const fallen = (legs - leg) * 2;
  return [box.x + x * (0.2 + 0.8 * fallen), box.y + y * fallen];
}

export function treePiles({ boxes }) {
  const markers = boxes.flatMap(markersOf);
  const paths = new Map();
  for (const { colour } of markers) {
    if (!paths.has(colour)) paths.set(colour, svg("path", { style: filled(colour) }));
  }
  const element = svg("g", { class: "lab-piles" }, ...paths.values());
  let started, request;

  function place() {
    const elapsed = started === undefined ? Infinity : performance.now() - started;
    const outlines = new Map([...paths.keys()].map((colour) => [colour, []]));
    for (const [index, marker] of markers.entries()) {
      const progress = Math.max((elapsed - STAGGER * ((index * GOLDEN) % 1)) / TRAVEL, 0);
      outlines.get(marker.colour).push(shapePath(marker.shape, ...spotOf(marker, progress), marker.size));
    }
    for (const [colour, path] of paths) path.setAttribute("d", outlines.get(colour).join(""));
  }

  function stop() {
    cancelAnimationFrame(request);
    started = undefined;
    element.removeAttribute("data-flowing");
  }

  function advance() {
    if (performance.now() - started >= TRAVEL + STAGGER) stop();
    else request = requestAnimationFrame(advance);
    place();
  }

  /** Sends down the rows that lay elsewhere in the `earlier` layout. */
  function flow(earlier) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const routes = routesOf(boxes);
    const before = new Map([...routesOf(earlier.boxes)].map(([box, route]) => [route, box]));
    for (const marker of markers) marker.journey = journeyTo(marker.box, routes, before);
    if (!markers.some(({ journey }) => journey.length)) return;
    started = performance.now();
    element.setAttribute("data-flowing", "");
    request = requestAnimationFrame(advance);
  }

  return { element, place, flow, stop };
}
