// Scrolls what a click has opened into view. What a link opens stays where it is.

import { controlClass } from "./streamlit-internals.js";

const RECENT = 10000; // ms since the click; a busy server may take that long

let pressedAt = -Infinity;
addEventListener("click", () => (pressedAt = performance.now()), true);

export default function reveal(parent) {
  let shown;
  return {
    update({ key, content }) {
      if (content === shown) return;
      shown = content;
      const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "auto" : "smooth";
      const opened = parent.closest(`.${controlClass(key)}`);
      // Of a fold, only its heading and that heading's scroll margin.
      const target = opened?.querySelector("summary") ?? opened;
      if (performance.now() - pressedAt < RECENT) target?.scrollIntoView({ behavior, block: "nearest" });
    },
  };
}
