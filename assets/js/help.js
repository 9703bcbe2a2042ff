// Help that needs no hover: a bubble that a tap, Enter or Space opens, and that anything else closes.

import { button, entitle, html, isPressKey, wearTheme } from "./dom.js";
import { listen, word } from "./settings.js";
import { typeset } from "./typeset.js";

const GAP = 6; // pixels from the element, and from the screen's edge

let shown; // { element, bubble }

function close() {
  shown?.bubble.remove();
  shown = null;
}

/** Shows `text` beside `element`, or hides it if it is there. */
export function toggleHelp(element, text) {
  const again = shown?.element === element;
  close();
  if (again || !text) return;
  // On the body, since the panel would cut it off.
  const bubble = wearTheme(
    html("div", { class: "lab lab-help", role: "alert", onclick: close }, typeset(text)),
    element,
  );
  document.body.append(bubble);
  const { left, top, bottom } = element.getBoundingClientRect();
  const above = top - GAP - bubble.offsetHeight;
  bubble.style.left = `${Math.max(Math.min(left, innerWidth - GAP - bubble.offsetWidth), GAP)}px`;
  bubble.style.top = `${above >= GAP ? above : bottom + GAP}px`;
  shown = { element, bubble };
}

/** Lets a piece of text open help. Gives a function that sets the help; with none, it is only text again. */
export function withHelp(element) {
  let help = "";
  element.addEventListener("click", () => toggleHelp(element, help));
  element.addEventListener("keydown", (event) => {
    if (!isPressKey(event.key)) return;
    event.preventDefault();
    toggleHelp(element, help);
  });
  return (text) => {
    if (text === help) return;
    help = text; // a screen reader reads the title, so this need not pass for a button
    for (const [name, value] of Object.entries({ tabindex: 0, title: text })) {
      if (text) element.setAttribute(name, value);
      else element.removeAttribute(name);
    }
  };
}

/** A "?" beside a control that has no label to tap. Gives { element, update(name, help), remove() }. */
export function helpButton() {
  let [name, help] = ["", ""];
  const opener = button("", "?", () => toggleHelp(opener, help));
  const element = html("span", { class: "lab-about" });
  const show = () => {
    entitle(opener, word("about").replace("{name}", name));
    if (!help) opener.remove();
    else if (!opener.parentNode) element.append(opener);
  };
  return {
    element,
    update(...given) {
      [name, help] = given;
      show();
    },
    remove: listen((event) => event === "received" && show()), // the words may arrive after the control
  };
}

const closeIfElsewhere = ({ target }) =>
  shown?.element.contains(target) || shown?.bubble === target || close();
document.addEventListener("pointerdown", closeIfElsewhere, true);
document.addEventListener("focusin", closeIfElsewhere, true);
document.addEventListener("keydown", ({ key }) => isPressKey(key) || close(), true);
document.addEventListener("scroll", ({ target }) => shown && target.contains(shown.element) && close(), true);
