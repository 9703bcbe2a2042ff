// Source code in a card: the blocks of ui/views/code.py.

import { copyButton } from "./clipboard.js";
import { html } from "./dom.js";
import { typeset } from "./typeset.js";

const KEYWORDS =
  /(#.*|\b(?:def|for|in|if|elif|else|while|return|yield|break|continue|and|or|not|from|import)\b)/;

function highlighted(line) {
  const token = (text, index) => (index % 2 ? html(text.startsWith("#") ? "i" : "b", {}, text) : text);
  return line.split(KEYWORDS).map(token);
}

/** A line that wraps goes on further in than it began, so that the indentation still reads. */
const indented = (line) =>
  html("code", { style: `--indent:${line.search(/\S/) + 4}ch` }, ...highlighted(line));

export function listing({ steps }) {
  const line = ([code, numbers]) =>
    html("div", {}, indented(code), numbers && html("mark", {}, typeset(numbers)));
  const step = ({ words, lines }) =>
    html("div", { class: "lab-step" }, html("p", {}, typeset(words)), html("div", {}, ...lines.map(line)));
  return html("div", { class: "lab-listing" }, ...steps.map(step));
}

export function snippet({ label, text, notes = [] }) {
  const code = html("pre", { tabindex: 0 }, ...highlighted(text));
  const copy = copyButton(() => getSelection().selectAllChildren(code));
  return html(
    "div",
    { class: "lab-step lab-snippet" },
    html("p", {}, label, " ", copy),
    html("div", {}, code, ...notes.map((note) => html("p", { class: "lab-hint" }, note))),
  );
}
