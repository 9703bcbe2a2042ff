// Paints the bootstrap with cards: the training rows, then each tree's draws, the tree and its vote, then the tally.
// A wide pane gives each tree a row, and a narrow one a column.

import {
  arrow,
  CARD,
  cardOf,
  chip,
  chipWidth,
  handOf,
  keyOf,
  moved,
  tallyOf,
  words,
} from "./bagging-parts.js";
import { clamp } from "./basics.js";
import { html, setText, svg } from "./dom.js";
import { heightAt, spaceOut, treeDrawing } from "./tree-drawing.js";
import { layOut, sum, textWidth } from "./tree-layout.js";

const NARROW = 560; // pixels
const GAP = 22; // between a tree's levels
const PER_LINE = 10; // cards
const SMALLEST = 0.6; // a taller picture scrolls
const SCROLLING = 0.9; // the scale of one that does
const LARGEST = 2.6;
const LARGEST_TREE = 1.6; // against the cards
const TALLY = 42; // the height of its band
const MORE = 22; // and that of the line about further trees

function treeOf(hand, layout, [x, y, width, height]) {
  if (!layout) return "";
  const drawing = treeDrawing(layout);
  spaceOut(layout, { gap: GAP, spread: clamp(width / layout.least / LARGEST_TREE, 1, 1.8) });
  drawing.place();
  drawing.light(hand.tree.lit);
  const tall = layout.height;
  const scale = Math.min(width / layout.width, height / tall, LARGEST_TREE);
  return moved(
    x + (width - layout.width * scale) / 2,
    y + (height - tall * scale) / 2,
    [drawing.element],
    scale,
  );
}

function deckOf(cards, perLine) {
  const at = (index) => [(index % perLine) * CARD.across, Math.floor(index / perLine) * CARD.down];
  const parts = cards.map((card, index) => moved(...at(index), [cardOf(card)]));
  return { parts, height: at(cards.length - 1)[1] + CARD.height };
}

const largest = (layouts, size) => Math.max(0, ...layouts.map((layout) => (layout ? size(layout) : 0)));
const widest = (layouts) => largest(layouts, ({ least }) => least);
const tallest = (layouts) => largest(layouts, (layout) => heightAt(layout, GAP));
const panel = (x, y, width, height) => svg("rect", { class: "lab-panel", x, y, width, height, rx: 10 });
const group = (hand, ...parts) =>
  svg("g", { class: "lab-hand", role: "group", "aria-label": hand.spoken }, ...parts);

/** `shape` is the pane's height over its width: the trees grow into the height that is left. */
function inRows(picture, layouts, shape) {
  const { cards, hands, tally } = picture;
  const perLine = cards.length > 14 ? PER_LINE : cards.length;
  const left = 22 + Math.max(...hands.map(({ name }) => textWidth(name, 16, 600)));
  const treeLeft = left + perLine * CARD.across + 30;
  const treeWidth = hands[0].tree ? clamp(widest(layouts) * 1.4, 190, 460) : 0;
  const voteLeft = treeLeft + treeWidth + 34;
  const voteWidth = tally ? Math.max(...hands.map(({ vote }) => chipWidth(vote))) : 0;
  const width = tally ? voteLeft + voteWidth + 12 : treeWidth ? treeLeft + treeWidth + 10 : treeLeft - 22;
  const deck = deckOf(cards, perLine);
  const heading = words(picture.words.rows, left, 14, "lab-name");
  const key = keyOf(picture.classes, left + textWidth(picture.words.rows, 16, 600) + 20, 14, width);
  const parts = [heading, key, moved(left, 23, deck.parts)];
  let y = deck.height + 35;
  const spare = shape * width - y - (tally ? TALLY : 0) - (picture.more ? MORE : 0);
  const share = Math.min(spare / hands.length - 6, tallest(layouts) * LARGEST_TREE + 4);
  for (const [index, hand] of hands.entries()) {
    const drawn = handOf(picture, hand, perLine);
    const height = Math.max(drawn.height + 14, tallest([layouts[index]]) + 4, share);
    const middle = y + height / 2;
    parts.push(
      group(
        hand,
        panel(0, y, width, height),
        words(hand.name, 10, middle + 5, "lab-name"),
        moved(left, middle - drawn.height / 2, drawn.parts),
        hand.tree && arrow(treeLeft - 26, middle),
        treeOf(hand, layouts[index], [treeLeft, y + 2, treeWidth, height - 4]),
        hand.vote && arrow(voteLeft - 28, middle),
        hand.vote && moved(voteLeft, middle, [chip(hand.vote)]),
      ),
    );
    y += height + 6;
  }
  return finished(picture, parts, width, y);
}

function inColumns(picture, layouts) {
  const { cards, hands } = picture;
  const width = PER_LINE * CARD.across - 4;
  // Draws alone have the room to lie under the training rows.
  const count = hands[0].tree
    ? clamp(Math.floor(width / (0.8 * widest(layouts))), 1, Math.min(hands.length, 3))
    : 1;
  const each = (width + 5) / count - 5;
  const perLine = count > 1 ? PER_LINE / 2 : PER_LINE;
  const scale = (each - 8) / (perLine * CARD.across - 4);
  const treeHeight = hands[0].tree ? tallest(layouts) * Math.min((each - 4) / widest(layouts), 1) : 0;
  const deck = deckOf(cards, PER_LINE);
  const key = keyOf(picture.classes, textWidth(picture.words.rows, 16, 600) + 20, 14, width);
  const parts = [words(picture.words.rows, 0, 14, "lab-name"), key, moved(0, 21, deck.parts)];
  const draws = hands.map((hand) =>
    handOf(
      picture,
      hand,
      perLine,
      count > 1 ? { small: true } : { spare: width - textWidth(hand.name, 16, 600) - 20 },
    ),
  );
  const drawsEnd = 26 + scale * Math.max(...draws.map(({ height }) => height));
  const height = drawsEnd + treeHeight + (picture.tally ? 42 : 6);
  const top = (index) => deck.height + 29 + Math.floor(index / count) * (height + 5);
  for (const [index, hand] of hands.entries()) {
    const inside = group(
      hand,
      panel(0, 0, each, height),
      words(hand.name, 6, 18, "lab-name"),
      moved(4, 25, draws[index].parts, scale),
      treeOf(hand, layouts[index], [2, drawsEnd + 2, each - 4, treeHeight]),
      hand.vote && moved((each - chipWidth(hand.vote)) / 2, height - 20, [chip(hand.vote)]),
    );
    parts.push(moved((index % count) * (each + 5), top(index), [inside]));
  }
  return finished(picture, parts, width, top(hands.length - 1) + height + 5);
}

/** Adds the trees that only vote, and the tally, in a band of its own that stays in view. */
function finished(picture, parts, width, top) {
  let y = top;
  if (picture.more) {
    parts.push(words(picture.more, width / 2, y + 14, "lab-aside lab-centred"));
    y += MORE;
  }
  const bands = [{ parts, height: y }];
  if (picture.tally) {
    const tally = tallyOf(picture);
    const scale = Math.min(width / tally.width, 1.15);
    const centred = moved((width - tally.width * scale) / 2, 21, tally.parts, scale);
    bands.push({ parts: [centred], height: TALLY, kind: "lab-pinned" });
  }
  return { bands, width, height: sum(bands.map(({ height }) => height)) };
}

export function baggingPainter(root) {
  const title = html("span", { class: "lab-title" });
  const pane = html("div", { class: "lab-bagging", tabindex: 0 });
  root.append(html("div", { class: "lab-head" }, title), pane);
  let shown;

  function draw() {
    if (!shown || !pane.clientWidth) return;
    const arrange = root.clientWidth < NARROW ? inColumns : inRows;
    // A pane that takes the picture's height has none to spare.
    const shape = pane.closest(".lab-whole") ? 0 : pane.clientHeight / pane.clientWidth;
    const { bands, width, height } = arrange(...shown, shape);
    const [across, down] = [(pane.clientWidth - 1) / (width + 4), (pane.clientHeight - 1) / (height + 2)];
    const scale = Math.min(across, down < SMALLEST ? SCROLLING : down, LARGEST);
    const band = ({ parts, height, kind }) =>
      svg(
        "svg",
        { width: (width + 4) * scale, height: height * scale, class: kind },
        moved(2 * scale, 0, parts, scale),
      );
    pane.replaceChildren(...bands.map(band));
  }

  const resizes = new ResizeObserver(draw);
  resizes.observe(root); // not the pane, which its own scroll bar resizes
  const prepare = ({ hands }) => Promise.all(hands.map(({ tree }) => tree && layOut(tree.nodes)));

  return {
    prepare,
    async paint(picture) {
      shown = [picture, await prepare(picture)];
      setText(title, picture.title);
      draw();
    },
    remove: () => resizes.disconnect(),
  };
}
