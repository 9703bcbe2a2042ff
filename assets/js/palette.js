// Chooses between the light and the dark colours of views.css, and gives them as numbers to a canvas.

const page = document.documentElement;
const known = new Map();
const DARK_TINT = 0.72; // on a dark ground, less colour makes a tint

/** Takes the theme from the colour of its text, as rgb(). True if that changed it. */
export function followInk(ink) {
  const dark = Number(ink.match(/\d+/)) > 128;
  if (dark === page.hasAttribute("data-dark")) return false;
  page.toggleAttribute("data-dark", dark);
  known.clear();
  return true;
}

/** The red, green and blue of a `#rrggbb`, or of the tint of a class's `var(--name)`. */
function channels(colour) {
  if (!known.has(colour)) {
    const read = (suffix) => getComputedStyle(page).getPropertyValue(colour.slice(4, -1) + suffix);
    const hex = colour[0] === "#" ? colour : read("-tint") || read("");
    const rgb = Number.parseInt(hex.trim().slice(1), 16);
    if (Number.isNaN(rgb)) return [128, 128, 128];
    known.set(colour, [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff]);
  }
  return known.get(colour);
}

/** An image's palette as red, green, blue and alpha, from 0 to 255. One that gets opaque is no mere tint. */
export function tints(palette) {
  const dimmed = page.hasAttribute("data-dark") && palette.every(([, opacity]) => opacity < 1);
  return palette.map(([colour, opacity]) => [...channels(colour), 255 * opacity * (dimmed ? DARK_TINT : 1)]);
}
