// Marker shapes as SVG path data.

const PLUS = [
  -0.4, -1.2, 0.4, -1.2, 0.4, -0.4, 1.2, -0.4, 1.2, 0.4, 0.4, 0.4, 0.4, 1.2, -0.4, 1.2, -0.4, 0.4, -1.2, 0.4,
  -1.2, -0.4, -0.4, -0.4,
];
const TRIANGLE = [0, -1.25, 1.2, 0.85, -1.2, 0.85];
const SQUARE = [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9];
const HOURGLASS = [-1, -1, 1, -1, -1, 1, 1, 1];

function turned(corners, degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return corners.map((value, i) =>
    i % 2 ? corners[i - 1] * sin + value * cos : value * cos - corners[i + 1] * sin,
  );
}

const STAR = Array.from({ length: 10 }, (_, i) => turned([0, i % 2 ? -0.6 : -1.45], 36 * i)).flat();

const POLYGONS = {
  square: SQUARE,
  diamond: turned(SQUARE, 45),
  cross: PLUS,
  x: turned(PLUS, 45),
  "triangle-up": TRIANGLE,
  "triangle-right": turned(TRIANGLE, 90),
  "triangle-down": turned(TRIANGLE, 180),
  "triangle-left": turned(TRIANGLE, 270),
  star: STAR,
  hourglass: HOURGLASS,
  bowtie: turned(HOURGLASS, 90),
};

export const tenth = (value) => Math.round(value * 10) / 10;

export const crossPath = (x, y, arm) =>
  `M${tenth(x - arm)} ${tenth(y - arm)}l${tenth(2 * arm)} ${tenth(2 * arm)}m0 ${tenth(-2 * arm)}l${tenth(-2 * arm)} ${tenth(2 * arm)}`;

export function shapePath(shape, x, y, size) {
  const r = tenth(size / 2);
  const corners = POLYGONS[shape];
  if (!corners) return `M${tenth(x - r)} ${tenth(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  return `M${corners.map((value, i) => tenth((i % 2 ? y : x) + value * r)).join(" ")}z`;
}
