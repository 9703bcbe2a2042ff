// The points on a plot that can be dragged. Each moves at once, and the picture follows.

import { clamp } from "./basics.js";
import { entitle, html, setText } from "./dom.js";
import { followPointer, sideways } from "./gestures.js";
import { toggleHelp } from "./help.js";
import * as settings from "./settings.js";

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP = 0.01; // of an axis

/** To about a pixel, so that a student has short numbers to check with. */
export function rounded(value, span) {
  const places = Math.ceil(-Math.log10(span / 250));
  return places < 0
    ? Math.round(value / 10 ** -places) * 10 ** -places
    : Number(value.toFixed(Math.min(places, 100)));
}

export function handleLayer() {
  const element = html("div", { class: "lab-handles" });
  let marks = [];
  let box, dragged;

  function place(knob, spot) {
    const share = (side) => (spot[side] - box[2 * side]) / (box[2 * side + 1] - box[2 * side]);
    const [across, up] = [share(0), share(1)].map((value) => clamp(value, 0, 1));
    knob.style.left = `${across * 100}%`;
    knob.style.top = `${(1 - up) * 100}%`;
    knob.classList.toggle("lab-outside", across !== share(0) || up !== share(1));
  }

  function moveTo(index, target) {
    const mark = marks[index];
    const values = [...mark.values];
    const spot = [mark.x, mark.y];
    for (const side of [0, 1]) {
      if (mark.slots[side] === null) continue;
      const [low, high] = box.slice(2 * side, 2 * side + 2);
      const inset = mark.whole[side] ? 0.01 : 0;
      const value = clamp(target[side], low + inset, high - inset);
      spot[side] = mark.whole[side] ? Math.round(value) + 0 : rounded(value, high - low);
      values[mark.slots[side]] = mark.codes[side][spot[side]] ?? spot[side];
    }
    // Held here too, so that a second key press need not wait for the first one's frame.
    marks[index] = { ...mark, x: spot[0], y: spot[1], values };
    place(element.children[index], spot);
    const texts = values.map((value) => `${value ?? ""}`);
    const changes = Array.isArray(mark.sets)
      ? mark.sets.map((name, slot) => [name, texts[slot]])
      : [[mark.sets, texts.join(",")]];
    settings.move({ ...mark.also, ...Object.fromEntries(changes) });
  }

  /** The data coordinates under a pointer. */
  function spotOf(event) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const [across, up] = [(event.clientX - left) / width, 1 - (event.clientY - top) / height];
    return [box[0] + across * (box[1] - box[0]), box[2] + up * (box[3] - box[2])];
  }

  function makeKnob(index) {
    const knob = html("button", {
      type: "button",
      class: "lab-handle",
      onkeydown(event) {
        if (!KEYS[event.key]) return;
        event.preventDefault();
        event.stopPropagation();
        const mark = marks[index];
        const stride = (side) => (mark.whole[side] ? 1 : KEY_STEP * (box[2 * side + 1] - box[2 * side]));
        const spot = [mark.x, mark.y].map((value, side) => value + KEYS[event.key][side] * stride(side));
        moveTo(index, spot);
        settings.release();
      },
    });
    let before;
    const end = () => {
      dragged = undefined;
      settings.release();
    };
    followPointer(knob, {
      eager: true,
      claims: (dx, dy) => marks[index].slots[1] !== null || sideways(dx, dy),
      start() {
        before = settings.valuesOf([marks[index].sets, Object.keys(marks[index].also ?? {})].flat());
        dragged = index;
      },
      move: (event) => marks[index] && moveTo(index, spotOf(event)),
      end,
      cancel() {
        settings.move(before);
        end();
      },
      tap: () => toggleHelp(knob, knob.title),
    });
    return knob;
  }

  function draw(allMarks, nextBox) {
    box = nextBox;
    marks = allMarks.filter((mark) => mark.kind === "handle");
    while (element.children.length > marks.length) element.lastChild.remove();
    for (const [index, mark] of marks.entries()) {
      const knob = element.children[index] ?? element.appendChild(makeKnob(index));
      entitle(knob, mark.name);
      knob.classList.toggle("lab-sideways", mark.slots[1] === null);
      knob.style.background = mark.colour;
      setText(knob, mark.text);
      knob.hidden = mark.x === null || mark.y === null;
      if (dragged !== index || mark.slots.includes(null)) place(knob, [mark.x, mark.y]);
    }
  }

  /** A click on the plot brings the handle that follows clicks. */
  function clicked(event) {
    const index = marks.findIndex((mark) => mark.followsClicks);
    const spot = box && spotOf(event);
    if (index < 0 || spot[0] < box[0] || spot[0] > box[1] || spot[1] < box[2] || spot[1] > box[3]) return;
    moveTo(index, spot);
    settings.release();
  }

  return { element, draw, clicked, spotOf };
}
