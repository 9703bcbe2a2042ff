// The words of a lesson's step or of a challenge: they come with each frame, and the moves go to Python.

import { button, entitle, html, setText } from "./dom.js";
import { addView } from "./frames.js";
import * as settings from "./settings.js";
import { scrollToTop } from "./streamlit-internals.js";
import { setTypeset } from "./typeset.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
const USES_ARROWS = `input:not([type=checkbox]), textarea, select, [contenteditable], .lab-handle, .lab-graph,
  .lab-table, [role=tab], [role=radio], [role=radiogroup], [role=slider], [role=menu], [role=grid]`;
const USES_PAGE_KEYS = "textarea, [role=listbox], [role=combobox][aria-expanded=true], [role=grid]";

export default function lesson(parent) {
  let spec, unregister;

  const [before, say, ask] = [html("b"), html("span"), html("p", { class: "lab-ask" })];
  const words = html(
    "div",
    { class: "lab-words", "aria-live": "polite" },
    html("p", {}, before, " ", say),
    ask,
  );
  const [title, source, count] = [
    html("h2"),
    html("span", { class: "lab-hint" }),
    html("span", { class: "lab-count" }),
  ];
  const buttons = {
    back: button("", "‹", () => go(-1)),
    next: button("", "›", () => go(1)),
    restore: button("", "↺", () => go(0)),
    leave: button("", "✕", () => settings.choose({ lesson: null, slide: null, challenge: null })),
  };
  for (const [name, element] of Object.entries(buttons)) element.dataset.move = name;
  const { back, next, restore, leave } = buttons;
  const line = html("div", { class: "lab-line" }, back, count, next, restore, leave);
  const root = parent.appendChild(
    html(
      "section",
      { class: "lab lab-lesson", "data-view": "lesson" },
      line,
      html("header", {}, title, source),
      words,
    ),
  );

  function go(by) {
    // A slider that kept the focus would keep the arrow keys, too.
    if (!root.contains(document.activeElement)) document.activeElement?.blur();
    settings.act("lesson-bar", by);
    scrollToTop();
  }

  function pressed(event) {
    if (!spec || spec.challenges || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const by = CLICKER[event.key] ?? ARROWS[event.key];
    if (!by || event.target.closest?.(event.key in CLICKER ? USES_PAGE_KEYS : USES_ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) go(by);
  }
  document.addEventListener("keydown", pressed, true);

  function paint(picture, shows) {
    setText(before, picture.before);
    setTypeset(say, picture.say ?? picture.text);
    setTypeset(ask, picture.ask);
    root.dataset.state = picture.state ?? "";
    root.dataset.shows = JSON.stringify(shows);
    words.classList.remove("lab-waiting");
  }

  return {
    update(data) {
      if (data.page !== spec?.page) {
        unregister?.();
        unregister = addView({
          page: data.page,
          name: "lesson",
          paint,
          wait: () => words.classList.add("lab-waiting"),
        });
      }
      spec = data;
      title.textContent = spec.title;
      root.setAttribute("aria-label", spec.title);
      count.textContent = spec.count;
      source.textContent = spec.source;
      document.documentElement.classList.toggle("lab-slide", !spec.challenges);
      document.documentElement.classList.toggle("lab-challenge", spec.challenges);
      for (const [name, element] of Object.entries(buttons)) entitle(element, spec.words[name]);
      next.textContent = spec.ends ? "»" : "›";
      back.disabled = spec.place === 0;
    },
    remove() {
      document.removeEventListener("keydown", pressed, true);
      document.documentElement.classList.remove("lab-slide", "lab-challenge");
      unregister?.();
    },
  };
}
