// Streamlit's grid reports an edit a moment after it is made, and not at all if it is taken away first.
// So a click that follows an edit waits for that.

import { cellEditorIsOpen, isInGrid } from "./streamlit-internals.js";
import { translateGrid } from "./streamlit-words.js";

const MOMENT = 300;
const TOUCHES = ["keydown", "paste", "pointerdown"];

export default function gridGuard() {
  let until = 0;
  const stopTranslating = translateGrid();

  function touched({ target }) {
    // A press elsewhere closes a cell's editor, and keeps its text.
    if (isInGrid(target) || cellEditorIsOpen()) until = performance.now() + MOMENT;
  }

  function clicked(event) {
    const control = event.target.closest?.("a, button, label");
    if (!control || isInGrid(control) || !event.isTrusted || performance.now() > until) return;
    event.preventDefault();
    event.stopPropagation();
    setTimeout(() => control.click(), MOMENT);
  }

  for (const type of TOUCHES) addEventListener(type, touched, true);
  addEventListener("click", clicked, true);
  return {
    remove() {
      stopTranslating();
      for (const type of TOUCHES) removeEventListener(type, touched, true);
      removeEventListener("click", clicked, true);
    },
  };
}
