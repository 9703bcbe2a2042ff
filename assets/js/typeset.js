// Sets the powers, indices and fractions that ui/engine/typeset.py has marked. All else stays text.

import { html } from "./dom.js";

const MARK = /([\u206a-\u206f])/;
const SPANS = ["raised", "lowered", "fraction", "part", "spoken"]; // the mark after these closes a span

/** A child for `html`: the text itself, unless it holds a formula. */
export function typeset(text) {
  if (!MARK.test(text)) return text;
  const open = [html("span")];
  for (const [index, piece] of text.split(MARK).entries()) {
    const name = SPANS[piece.charCodeAt(0) - 0x206a];
    if (index % 2 === 0) open[0].append(piece);
    else if (name) open.unshift(open[0].appendChild(html("span", { class: `lab-${name}` })));
    else if (open.length > 1) open.shift();
  }
  return open.pop();
}

const written = new WeakMap();

/** Leaves the same text alone, since a screen reader repeats any change. */
export function setTypeset(element, text = "") {
  if (written.get(element) === text) return;
  written.set(element, text);
  element.replaceChildren(typeset(text));
}
