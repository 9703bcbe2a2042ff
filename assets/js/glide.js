// The marks part of the way from one picture to the next. `glide(from, to)` gives a function of that share.

import { same } from "./dom.js";

const UNREACHED = -1;

const mix = (a, b, share) => (Number.isFinite(a) && Number.isFinite(b) ? a + (b - a) * share : b);
const mixed = (from, to, share) => to.map((value, i) => mix(from[i], value, share));
const sizesOf = (mark) => mark.x.map((_, i) => mark.size[i] ?? mark.size[0]);
const placeOf = (mark, i) => `${mark.x[i]} ${mark.y[i]}`;

/** For each entry of an image's palette, the first that has its colour. */
export const regionsOf = ({ palette }) =>
  Uint8Array.from(palette, ([colour]) => palette.findIndex(([other]) => other === colour));

/** When each cell that changes region does so, from 0 to 1: a region spreads from where it already was. */
function arrivals(from, to) {
  const { cells, width } = to;
  const regionOf = regionsOf(to);
  const steps = new Float32Array(cells.length); // 0 for a cell that stays
  const changed = [];
  for (let cell = 0; cell < cells.length; cell++) {
    if (regionOf[cells[cell]] === regionOf[from.cells[cell]]) continue;
    steps[cell] = UNREACHED;
    changed.push(cell);
  }
  /** Adds to `found` the cells around this one that are of its new region and have this step, and marks them. */
  function gather(cell, step, found, mark) {
    const column = cell % width;
    const region = regionOf[cells[cell]];
    const last = Math.min(cell + width, cells.length - 1);
    for (let row = cell < width ? cell : cell - width; row <= last; row += width) {
      for (let near = column ? row - 1 : row; near <= (column < width - 1 ? row + 1 : row); near++) {
        if (steps[near] !== step || regionOf[cells[near]] !== region) continue;
        steps[near] = mark;
        found.push(near);
      }
    }
  }
  function spread(queue) {
    for (const cell of queue) steps[cell] = 1;
    for (const cell of queue) gather(cell, UNREACHED, queue, steps[cell] + 1);
    const most = steps[queue.at(-1)] + 1;
    for (const cell of queue) steps[cell] /= most;
  }
  const isShore = (cell) => {
    const settled = [];
    gather(cell, 0, settled, 0);
    return settled.length > 0;
  };
  spread(changed.filter(isShore));
  for (const cell of changed) if (steps[cell] === UNREACHED) spread([cell]); // a new island
  return { changed, steps };
}

/** Points travel only if they are plainly the same rows. Otherwise one that stays put may change its size. */
function points(from, to, all) {
  const sizes = sizesOf(to);
  if (from?.x.length === to.x.length && (to.x.length === 1 || same(from.x, to.x) || same(from.y, to.y))) {
    const before = sizesOf(from);
    return (share) => ({
      x: mixed(from.x, to.x, share),
      y: mixed(from.y, to.y, share),
      size: mixed(before, sizes, share),
    });
  }
  const sizeAt = new Map();
  for (const mark of all) for (const [i, size] of sizesOf(mark).entries()) sizeAt.set(placeOf(mark, i), size);
  const before = sizes.map((size, i) => sizeAt.get(placeOf(to, i)) ?? size);
  return same(before, sizes) ? null : (share) => ({ size: mixed(before, sizes, share) });
}

/** A ring or a cross belongs to its row, so a new one grows there. */
function badges(from, to) {
  const old = new Set(Array.from(from?.x ?? [], (_, i) => placeOf(from, i)));
  const before = to.x.map((_, i) => old.has(placeOf(to, i)));
  return (share) => ({ grown: before.map((value) => mix(value, 1, share)) });
}

/** A line bends into one as long; and what is added to a line grows out of it. */
function line(from, to) {
  if (!from || from.x.length > to.x.length) return null;
  const length = from.x.length;
  const continues = ["x", "y"].every((side) => same(from[side], to[side].slice(0, length)));
  if (length < to.x.length && !continues) return null;
  const [x, y] = ["x", "y"].map((side) => {
    const start = to[side].slice();
    start.set(from[side]);
    for (let i = length; i < start.length; i++) {
      if (Number.isFinite(start[i - 1] + start[i])) start[i] = start[i - 1];
    }
    return start;
  });
  return (share) => ({ x: mixed(x, to.x, share), y: mixed(y, to.y, share) });
}

function image(from, to) {
  const grid = (mark) => [mark.box, mark.width, mark.cells.length, mark.palette];
  if (!from || !same(grid(from), grid(to))) return null;
  const { changed, steps } = to.edges || to.cells.length === to.width ? arrivals(from, to) : { changed: [] };
  return (share) => {
    const [cells, fading] = [to.cells.slice(), from.cells.slice()];
    for (const cell of changed) {
      if (steps[cell] > share) cells[cell] = fading[cell];
      else fading[cell] = cells[cell];
    }
    return { cells, fading, share };
  };
}

const spot = (from, to) =>
  from && ((share) => ({ x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) }));
const label = (from, to, all) => all.length === 1 && spot(from, to);

const PLANS = { points, line, image, label, rule: spot, rings: badges, crosses: badges };

export function glide(from, to) {
  const look = (mark) => `${[mark.kind, mark.colour, mark.shape, mark.hollow, mark.fill, mark.dashed]}`;
  const unpaired = [...from];
  const plans = to.map((mark) => {
    const index = unpaired.findIndex((other) => look(other) === look(mark));
    const [before] = index < 0 ? [] : unpaired.splice(index, 1);
    const kin = from.filter((other) => other.kind === mark.kind);
    return !same(before, mark) && PLANS[mark.kind]?.(before, mark, kin);
  });
  if (!plans.some(Boolean)) return null;
  return (share) => to.map((mark, i) => (plans[i] && share < 1 ? { ...mark, ...plans[i](share) } : mark));
}
