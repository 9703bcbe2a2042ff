// The pieces of the bootstrap's picture: cards, a tree's hand of them, votes and the tally.

import { svg } from "./dom.js";
import { shapePath } from "./shapes.js";
import { filled } from "./tree-drawing.js";
import { textWidth } from "./tree-layout.js";

export const CARD = { width: 38, height: 44, across: 42, down: 48 };
const BRACE = 17; // the room under repeats for their "×3"
const GHOST = 23; // from one left-out card to the next

export const moved = (x, y, parts, scale = 1) =>
  svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, ...parts);

export const words = (text, x, y, kind) => svg("text", { x, y, class: kind }, text);

export const arrow = (x, y) => svg("path", { class: "lab-arrow", d: `M${x} ${y}h20m-7 -6l7 6l-7 6` });

const marker = ({ shape, colour }, x, y, size) =>
  svg("path", { d: shapePath(shape, x, y, size), style: filled(colour) });

const tinted = ({ colour }, box) =>
  svg("rect", { ...box, class: "lab-tinted", style: `${filled(colour)};stroke:${colour}` });

export function cardOf(card) {
  const middle = CARD.width / 2;
  const fit = Math.min((CARD.width - 6) / textWidth(card.number, 20, 700), 1);
  return svg(
    "g",
    { class: "lab-row-card", role: "img", "aria-label": `${card.number}: ${card.name}` },
    tinted(card, { width: CARD.width, height: CARD.height, rx: 6 }),
    moved(middle, 22, [words(card.number, 0, 0, "lab-number lab-centred")], fit),
    marker(card, middle, 33, 12),
  );
}

/** Under `span` of the `count` copies of a card. It is open at an end where they go on in another line. */
function braceOf(count, span, { opens, closes, size }) {
  const [width, y] = [span * CARD.across - 4, 9 * size];
  const arm = Math.max(width / 2 - 14 * size, 0);
  const d = `M2 ${opens ? 3 : y}V${y}h${arm}M${width - 2} ${closes ? 3 : y}V${y}h${-arm}`;
  const times = moved(width / 2, 15 * size, [words(`×${count}`, 0, 0, "lab-name lab-centred")], size);
  return [svg("path", { class: "lab-brace", d }), times];
}

function ghostsOf(missed, heading, width) {
  let [x, y] = [textWidth(heading, 15) + 6, 0];
  const parts = missed.map((card) => {
    const wide = Math.max(GHOST - 2, textWidth(card.number, 15) + 4);
    if (x + wide > width) [x, y] = [0, y + GHOST];
    const outline = svg("rect", { x, y, width: wide, height: 21, rx: 4, style: `stroke:${card.colour}` });
    const number = words(card.number, x + wide / 2, y + 15.5, "lab-aside lab-centred");
    x += wide + 2;
    return svg("g", { class: "lab-ghost" }, outline, number);
  });
  return {
    parts: [parts.length > 0 && words(heading, 0, 15.5, "lab-aside"), ...parts],
    width: y ? width : x,
    height: y + 22,
  };
}

/** The cards that a tree drew, in order of their numbers, with repeats braced; then those that it left out,
 * which go above the cards instead if they fit in the `spare` width there. */
export function handOf(picture, { times }, perLine, { small = false, spare = 0 } = {}) {
  const size = small ? 1.25 : 1; // the words of a hand that is drawn small shrink less than its cards
  const line = CARD.height + BRACE * size + 3;
  const parts = [];
  let place = 0;
  for (const [index, count] of times.entries()) {
    for (let copy = 0; copy < count; copy++, place++) {
      const column = place % perLine;
      const [x, y] = [column * CARD.across, Math.floor(place / perLine) * line];
      parts.push(moved(x, y, [cardOf(picture.cards[index])]));
      if (count === 1 || (copy && column)) continue;
      const span = Math.min(count - copy, perLine - column);
      parts.push(
        moved(
          x,
          y + CARD.height,
          braceOf(count, span, { opens: !copy, closes: copy + span === count, size }),
        ),
      );
    }
  }
  const missed = picture.cards.filter((_, index) => !times[index]);
  const ghosts = ghostsOf(missed, picture.words.left_out, (perLine * CARD.across) / size);
  const top = Math.ceil(place / perLine) * line;
  if (ghosts.width < spare) {
    const above = moved(perLine * CARD.across - ghosts.width - 2, -GHOST, ghosts.parts);
    return { parts: [...parts, above], height: top - 4 };
  }
  return { parts: [...parts, moved(0, top, ghosts.parts, size)], height: top + ghosts.height * size };
}

/** The classes in a line from `left`, if they fit. */
export function keyOf(classes, left, y, right) {
  let x = left;
  const parts = classes.flatMap((each) => {
    const entry = [marker(each, x + 5, y - 5, 11), words(each.name, x + 15, y, "lab-aside")];
    x += textWidth(each.name, 15) + 28;
    return entry;
  });
  return x - 13 <= right && svg("g", {}, ...parts);
}

export const chipWidth = ({ name }) => textWidth(name, 20, 700) + 42;

/** A class, about the line y = 0. */
export const chip = (each) =>
  svg(
    "g",
    { class: "lab-vote" },
    tinted(each, { y: -16, width: chipWidth(each), height: 32, rx: 16 }),
    marker(each, 17, 0, 13),
    words(each.name, 30, 7, "lab-number"),
  );

/** Each class's votes, as markers where they are few, and the winner. */
export function tallyOf({ tally, winner, words: { tally: heading } }) {
  const parts = [words(heading, 0, 6, "lab-name")];
  const few = tally.every(({ votes }) => votes <= 5);
  let x = textWidth(heading, 16, 600) + 16;
  for (const each of tally) {
    for (let vote = 0; vote < (few ? each.votes : 1); vote++, x += 19) parts.push(marker(each, x + 7, 0, 14));
    parts.push(words(String(each.votes), x + 1, 7, "lab-number"));
    x += textWidth(String(each.votes), 20, 700) + 20;
  }
  parts.push(arrow(x - 4, 0), moved(x + 28, 0, [chip(winner)]));
  return { parts: [svg("g", { class: "lab-tally" }, ...parts)], width: x + 28 + chipWidth(winner) };
}
