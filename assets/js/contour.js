// Traces the borders between regions of a grid. Lengths are in cells, from the grid's first corner.

import { clamp } from "./basics.js";

const [DX, DY] = [
  [1, 0, -1, 0],
  [0, 1, 0, -1],
];
const WAYS = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; // how many bits a number has
const STRAIGHT = 0.62; // a straight line's cells put it off by half a cell, and its fit by a little more
const ROUGHLY_STRAIGHT = 0.8; // for a line with only one step to place it by
const SHORTEST = 6; // less is too little to call straight
const SLACK = 0.2; // how far smoothing may move a point
const PASSES = 4;
const UNSEEN = 0.08;

/** For each corner of the grid, a bit for each direction in which a border leaves it. */
function linksOf(cells, width, regionOf) {
  const [height, stride] = [cells.length / width, width + 1];
  const links = new Uint8Array(stride * (height + 1));
  const corners = [];
  for (let row = 0, cell = 0; row < height; row++) {
    for (let column = 0; column < width; column++, cell++) {
      const own = regionOf[cells[cell]];
      if (column && own !== regionOf[cells[cell - 1]]) {
        links[cell + row] |= 2;
        links[cell + row + stride] |= 8;
        corners.push(cell + row, cell + row + stride);
      }
      if (row && own !== regionOf[cells[cell - width]]) {
        links[cell + row] |= 1;
        links[cell + row + 1] |= 4;
        corners.push(cell + row, cell + row + 1);
      }
    }
  }
  return { links, corners };
}

/** The borders as staircases: the turns from one junction or side to the next, or once round an island. */
function staircases(cells, width, regionOf) {
  const { links, corners } = linksOf(cells, width, regionOf);
  const stride = width + 1;
  const ends = new Set(corners.filter((corner) => WAYS[links[corner]] !== 2));
  const found = [];
  function walk(start) {
    const turns = [];
    let [corner, heading] = [start, -1];
    const note = () => turns.push([corner % stride, Math.floor(corner / stride)]);
    do {
      const way = 31 - Math.clz32(links[corner]);
      if (way !== heading) note();
      heading = way;
      links[corner] ^= 1 << way;
      corner += DX[way] + DY[way] * stride;
      links[corner] ^= 1 << (way ^ 2);
    } while (corner !== start && !ends.has(corner));
    note();
    found.push({ turns, island: !ends.has(start) });
  }
  for (const corner of ends) while (links[corner]) walk(corner);
  for (const corner of corners) if (links[corner]) walk(corner); // an island's first corner is a turn
  return found;
}

const gap = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** The one straight line that a staircase stands for, if there is one. */
function straightened(turns, size) {
  const [first, last] = [turns[0], turns.at(-1)];
  const along = Math.abs(last[0] - first[0]) >= Math.abs(last[1] - first[1]) ? 0 : 1;
  const across = 1 - along;
  // The line passes between the two cells on either side of each edge that runs along it.
  const passes = [];
  let length = 0;
  for (let i = 1; i < turns.length; i++) {
    length += gap(turns[i - 1], turns[i]);
    if (length > gap(first, last)) return null;
    const [from, to] = [turns[i - 1][along], turns[i][along]];
    for (let u = Math.min(from, to); u < Math.max(from, to); u++) passes.push([u + 0.5, turns[i][across]]);
  }
  if (passes.length < SHORTEST) return null;
  // It passes through the middle of every whole run, which places it better, if there are enough of those.
  const middles = turns.slice(2, -1).map((turn, i) => middle(turns[i + 1], turn));
  const known = middles.length < 3 ? passes : middles.map((point) => [point[along], point[across]]);
  const mean = (of) => known.reduce((sum, point) => sum + of(point), 0) / known.length;
  const [u0, v0] = [mean(([u]) => u), mean(([, v]) => v)];
  const slope = mean(([u, v]) => (u - u0) * (v - v0)) / mean(([u]) => (u - u0) ** 2);
  const height = (u) => v0 + slope * (u - u0);
  const room = (known === passes ? ROUGHLY_STRAIGHT : STRAIGHT) + Math.abs(slope) / 2;
  if (!turns.every((turn) => Math.abs(height(turn[along]) - turn[across]) <= room)) return null;
  const ends = [first, last].map((end) => {
    const moved = [...end];
    if (end[0] % size[0] === 0 || end[1] % size[1] === 0) moved[across] = height(end[along]);
    return moved;
  });
  // An end at a junction stays there, which may pull the line too far off.
  const [[ax, ay], [bx, by]] = ends;
  const reach = Math.hypot(bx - ax, by - ay);
  return turns.every(([x, y]) => Math.abs((x - ax) * (by - ay) - (y - ay) * (bx - ax)) < reach) ? ends : null;
}

/** Without the points that lie on the way between others. */
function thinned(points) {
  const kept = [points[0]];
  for (let i = 1; i < points.length - 1; i++) {
    const [[ax, ay], [x, y], [bx, by]] = [kept.at(-1), points[i], points[i + 1]];
    const area = Math.abs((x - ax) * (by - ay) - (y - ay) * (bx - ax));
    if (area > UNSEEN || (x - ax) * (bx - x) + (y - ay) * (by - y) < 0) kept.push(points[i]);
  }
  return [...kept, points.at(-1)];
}

/** A curve through the middles of the runs, which keeps true corners and the ends where they are. */
function smoothed(turns, island) {
  const runs = turns.slice(1).map((turn, i) => gap(turns[i], turn));
  // On a slope or a curve, one of any two runs is a single step.
  const isCorner = (a, b) => Math.min(a, b) > 1 && (a + b > 4 || !runs.includes(1));
  const spots = [];
  for (const [i, run] of runs.entries()) {
    const before = runs.at(i - 1);
    const [from, to] = [turns[i], turns[i + 1]];
    if ((!i && !island) || isCorner(before, run)) spots.push({ home: from, fixed: true });
    spots.push({ home: middle(from, to), fixed: false });
  }
  if (!island) spots.push({ home: turns.at(-1), fixed: true });
  const count = spots.length;
  let [xs, ys] = [0, 1].map((side) => spots.map(({ home }) => home[side]));
  for (let pass = 0; pass < PASSES; pass++) {
    const [nextXs, nextYs] = [xs.slice(), ys.slice()];
    for (let i = 0; i < count; i++) {
      const { home, fixed } = spots[i];
      if (fixed) continue;
      const [a, b] = [(i || count) - 1, (i + 1) % count];
      const toA = Math.abs(xs[i] - xs[a]) + Math.abs(ys[i] - ys[a]);
      const share = toA / (toA + Math.abs(xs[i] - xs[b]) + Math.abs(ys[i] - ys[b]) || 1);
      nextXs[i] = home[0] + clamp((xs[i] + xs[a] + share * (xs[b] - xs[a])) / 2 - home[0], -SLACK, SLACK);
      nextYs[i] = home[1] + clamp((ys[i] + ys[a] + share * (ys[b] - ys[a])) / 2 - home[1], -SLACK, SLACK);
    }
    [xs, ys] = [nextXs, nextYs];
  }
  const points = xs.map((x, i) => [x, ys[i]]);
  return thinned(island ? [...points, points[0]] : points);
}

/**
 * Lines of [x, y] points between the cells that `regionOf` puts in different regions.
 * `square` says that every true border is level or upright, so that even a step of one cell is a corner.
 */
export function borders(cells, width, regionOf, square) {
  const size = [width, cells.length / width];
  return staircases(cells, width, regionOf).map(({ turns, island }) =>
    square || turns.length === 2 ? turns : (straightened(turns, size) ?? smoothed(turns, island)),
  );
}
