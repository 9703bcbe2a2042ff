// Works a range input on a touch screen. Left to itself, one jumps to any finger that lands on it (Chromium) or
// keeps the page from scrolling (iOS). So there views.css lets pointers through it, to this track.

import { html } from "./dom.js";
import { followPointer, sideways } from "./gestures.js";

const THUMB = 18; // pixels, about; its middle stops half of this short of each end

export function track(range) {
  const element = html("div", { class: "lab-track" }, range);
  let before;

  function set(value) {
    const last = range.value;
    range.value = value; // which rounds it to a step
    if (range.value !== last) range.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function move({ clientX }) {
    const { left, width } = range.getBoundingClientRect();
    const share = (clientX - left - THUMB / 2) / (width - THUMB);
    set(Number(range.min) + share * (range.max - range.min));
  }

  const end = () => range.dispatchEvent(new Event("change", { bubbles: true }));

  followPointer(element, {
    ignores: (down) => down.target === range,
    eager: true,
    claims: sideways,
    start(down) {
      before = range.value;
      if (down.pointerType === "mouse") move(down);
    },
    move,
    end,
    cancel() {
      set(before);
      end();
    },
    tap(event) {
      move(event);
      end();
    },
  });
  element.addEventListener("mousedown", (event) => {
    if (event.target === range) return;
    event.preventDefault();
    range.focus({ preventScroll: true });
  });
  return element;
}
