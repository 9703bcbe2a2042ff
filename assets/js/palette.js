// Chooses between the light and the dark colours of views.css, and gives them as numbers to a canvas.

const page = document.documentElement;
const known = new Map();
const DARK_TINT = 0.72; // the dark theme's classes are brighter, so less of them makes a tint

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

/** A region's red, green, blue and alpha, from 0 to 255. */
export function tint(colour, opacity) {
  const share = colour[0] !== "#" && page.hasAttribute("data-dark") ? DARK_TINT : 1;
  return [...channels(colour), 255 * opacity * share];
}
