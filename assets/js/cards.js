// Paints the pictures of ui/engine/figures/cards.py: sentences, tables, scores and thumbnails.

import { html, same, svg } from "./dom.js";
import { listing, snippet } from "./listing.js";
import { markLayer } from "./marks.js";
import { pageLink } from "./page-link.js";
import * as settings from "./settings.js";
import { shapePath } from "./shapes.js";
import { setTypeset, typeset } from "./typeset.js";

const PAIRED_BAR = "6rem";
// A thumbnail is drawn at this size, then scaled to its place.
const TILE = [240, 180];
const LINKED_TILE = [288, 162];

/** Sentences are joined by spaces, which Chinese does without. */
const closedUp = (text) => text.replaceAll("。 ", "。");

/** `full` is the length of a whole bar. */
function cell(tag, content, full = "100%") {
  const { text, colour, shape, bar, tint, strong, pick, chosen } =
    typeof content === "string" ? { text: content } : content;
  const marker = shape && svg("path", { d: shapePath(shape, 6, 6, 9), style: `fill:${colour}` });
  // An element of its own, since older browsers cannot make a theme's colour translucent.
  const looks = `background:${colour ?? "var(--accent)"};opacity:${bar ? 0.4 : tint};width:calc(${Math.min(bar || 1, 1)} * ${bar ? full : "100%"})`;
  return html(
    tag,
    {
      class: [strong && "lab-strong", (bar || tint) > 0 && "lab-washed"].filter(Boolean).join(" ") || null,
      "aria-current": chosen,
      style: bar && full !== "100%" ? `min-width:${full}` : null,
      ...picking(pick),
    },
    (bar || tint) > 0 && html("span", { class: "lab-wash", style: looks }),
    marker && svg("svg", { viewBox: "0 0 12 12" }, marker),
    typeset(text),
  );
}

const pickButton = (text, pick, classes) =>
  html("button", { type: "button", class: classes, onclick: () => settings.set(pick) }, text);

/** Attributes that make an element apply `pick` on a click or on Enter. */
function picking(pick) {
  if (!pick) return {};
  const onkeydown = (event) => event.key === "Enter" && settings.set(pick);
  return { "data-picks": "", tabindex: 0, onclick: () => settings.set(pick), onkeydown };
}

const layers = new WeakMap(); // by tile, for the next tile in its place: a new canvas is slow to make

const BLOCKS = {
  listing,
  snippet,
  sentence: ({ text }) => html("p", {}, typeset(closedUp(text))),
  formula: ({ text }) => html("p", { class: "lab-formula" }, typeset(text)),
  message: ({ text }) => html("p", { class: "lab-message", role: "status" }, text),

  action: ({ text, pick }) => pickButton(text, pick, "lab-button lab-action"),

  table({ head, rows, picks }) {
    // Columns differ in width, so bars that stand side by side take a length of their own.
    const full =
      head.filter((_, column) => rows.some((row) => row[column]?.bar)).length > 1 ? PAIRED_BAR : undefined;
    const lines = rows.map((row, index) =>
      html("tr", picking(picks[index]), ...row.map((item) => cell("td", item, full))),
    );
    const top = html("thead", {}, html("tr", {}, ...head.map((item) => cell(item ? "th" : "td", item))));
    const table = html("table", {}, top, html("tbody", {}, ...lines));
    return html("div", { class: "lab-table", tabindex: 0 }, table);
  },

  scoreboard({ figures, sentences, tags }) {
    const figure = ([label, value, detail]) =>
      html(
        "div",
        { class: "lab-figure" },
        html("span", {}, label),
        html("div", {}, html("b", {}, value), " ", html("span", {}, detail)),
      );
    const buttons = tags.map(([text, pick]) => pickButton(text, pick, "lab-tag"));
    const remarks = closedUp(sentences.filter(Boolean).join(" "));
    const notice = html("p", { class: "lab-notice" }, ...buttons, typeset(remarks));
    return html("div", { class: "lab-scoreboard" }, ...figures.map(figure), notice);
  },

  tile({ heading, caption, box, marks, pick, chosen, opens }, stale) {
    const layer = layers.get(stale) ?? markLayer();
    const size = opens ? LINKED_TILE : TILE;
    layer.draw(marks, box, ...size);
    layer.element.style.aspectRatio = size.join("/");
    const attributes = { class: `lab-tile${chosen ? " lab-chosen" : ""}`, ...picking(pick) };
    const words = caption && html("figcaption", {}, heading && html("b", {}, heading), caption);
    const figure = html("figure", attributes, layer.element, words);
    layers.set(figure, layer);
    return opens ? pageLink(opens, {}, figure) : figure;
  },

  tiles: ({ tiles }, stale) =>
    html(
      "div",
      { class: "lab-gallery" },
      ...tiles.map((tile, index) => BLOCKS.tile(tile, stale?.children[index])),
    ),
};

/** Brings a plain table up to date cell by cell, which costs far less than a new one. False if it cannot. */
function mendTable(element, before, { kind, head, rows, picks }) {
  if (kind !== "table" || before?.kind !== kind || !same(head, before.head)) return false;
  if (element.contains(document.activeElement)) return false;
  if ([...rows, ...before.rows].some((row) => row.length !== head.length || row.some((item) => item?.bar)))
    return false;
  const body = element.querySelector("tbody");
  const lines = [...body.children];
  for (const [index, row] of rows.entries()) {
    const line = lines[index];
    if (line && same(picks[index], before.picks[index])) {
      for (const [column, item] of row.entries()) {
        if (!same(item, before.rows[index][column])) line.children[column].replaceWith(cell("td", item));
      }
      continue;
    }
    const fresh = html("tr", picking(picks[index]), ...row.map((item) => cell("td", item)));
    if (line) line.replaceWith(fresh);
    else body.append(fresh);
  }
  for (const line of lines.slice(rows.length)) line.remove();
  return true;
}

function blocksOf(picture) {
  if (picture.kind === "card") return picture.blocks;
  return [picture.kind === "gallery" ? { kind: "tiles", tiles: picture.tiles } : picture];
}

export function cardPainter(root) {
  const title = html("span", { class: "lab-title" });
  const head = html("div", { class: "lab-head" }, title);
  const body = html("div", { class: "lab-card" });
  root.append(head, body);
  let drawn = [];

  return {
    paint(picture) {
      const blocks = blocksOf(picture);
      // An untitled thumbnail keeps its head in a corner, for the download button.
      head.hidden = !picture.title && (blocks[0]?.kind !== "tile" || "opens" in picture);
      head.classList.toggle("lab-corner", !picture.title);
      setTypeset(title, picture.title ?? "");
      for (const [index, block] of blocks.entries()) {
        if (same(block, drawn[index])) continue;
        const stale = body.children[index];
        if (mendTable(stale, drawn[index], block)) continue;
        const fresh = BLOCKS[block.kind](block, stale);
        const focused =
          stale?.contains(document.activeElement) &&
          [...stale.querySelectorAll("[tabindex]")].indexOf(document.activeElement);
        const scrolled = block.kind === "table" && stale?.dataset.scrolled;
        if (stale) stale.replaceWith(fresh);
        else body.append(fresh);
        // A redrawn table keeps its reader's place.
        fresh.onscroll = () => (fresh.dataset.scrolled = fresh.scrollTop);
        if (scrolled) fresh.scrollTop = fresh.dataset.scrolled = scrolled;
        if (Number.isInteger(focused))
          fresh.querySelectorAll("[tabindex]")[focused]?.focus({ preventScroll: true });
      }
      while (body.children.length > blocks.length) body.lastChild.remove();
      drawn = blocks;
    },
  };
}
