// Paints a tree that pans and zooms. Lighting a path needs no new layout.

import { clamp } from "./basics.js";
import { button, html, same, setText, svg } from "./dom.js";
import { followPinch, followPointer, sideways } from "./gestures.js";
import * as settings from "./settings.js";
import { shapePath } from "./shapes.js";
import { filled, spaceOut, treeDrawing } from "./tree-drawing.js";
import { framing } from "./tree-framing.js";
import { layOut } from "./tree-layout.js";
import { treePiles } from "./tree-piles.js";

const SCALE = [0.03, 4];
const HINT_TIME = 1500;
const HURRIED = 200; // trees that follow each other within this many milliseconds are a drag, and nothing flows

function keyOf({ classes, note }) {
  const entry = ({ name, colour, shape }) => {
    const marker = svg("path", { d: shapePath(shape, 6, 6, 9), style: filled(colour) });
    return html("span", {}, svg("svg", { viewBox: "0 0 12 12" }, marker), name);
  };
  return [...classes.map(entry), html("span", {}, note)];
}

export function graphPainter(root) {
  const title = html("span", { class: "lab-title" });
  const canvas = svg("svg");
  const sheet = html("div", { class: "lab-sheet" }, canvas);
  const hint = html("div", { class: "lab-nudge", hidden: "" });
  const pane = html("div", { class: "lab-graph" }, sheet, hint);
  const key = html("div", { class: "lab-tree-key" });
  const tools = [
    button(settings.word("zoom_out"), "−", () => zoom(1 / 1.3)),
    button(settings.word("zoom_in"), "+", () => zoom(1.3)),
    button(settings.word("fit"), "⤢", () => frame(true)),
  ];
  root.append(html("div", { class: "lab-head" }, title, ...tools), pane, key);
  let picture, layout, drawing, piles, spacing, room, grab, pressed, hintTimer, installed, pinched;
  let view = { x: 0, y: 0, scale: 1 };
  let steered = false; // once the visitor has panned or zoomed, new layouts keep their view
  let anchor = "n0"; // the node that stays put through a new layout

  const boxOf = (id) => layout?.boxes.find(({ node }) => node.id === id);
  const litPath = () => layout.boxes.filter(({ node }, index) => !index || picture.lit.includes(node.id));

  function measure() {
    const text = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    room = { width: pane.clientWidth, height: pane.clientHeight, text: Math.max(text, 1) };
  }

  function look(next, byHand = true) {
    view = next;
    steered ||= byHand;
    sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
  }

  /** Magnifies the view `first`, and brings what it had at `from` to `to`, in the pane's pixels. */
  function zoom(factor, from = [pane.clientWidth / 2, pane.clientHeight / 3], to = from, first = view) {
    const scale = clamp(first.scale * factor, ...SCALE);
    const ratio = scale / first.scale;
    look({ x: to[0] - (from[0] - first.x) * ratio, y: to[1] - (from[1] - first.y) * ratio, scale });
  }

  function place() {
    canvas.setAttribute("width", layout.width);
    canvas.setAttribute("height", layout.height);
    drawing.place();
    piles.place();
  }

  function frame(whole = false) {
    if (!layout) return;
    if (!room?.width) measure();
    const opening = framing(layout, litPath(), room, whole);
    spacing = opening.spacing;
    place();
    look(opening.view, whole);
    if (!whole) reveal(boxOf(picture.chosen));
  }

  /** Pan just far enough to bring a node, and the top of what hangs from it, into the pane. */
  function reveal(box) {
    if (!box) return;
    const { x, y, scale } = view;
    const [left, right] = [-1, 1].map((side) => x + (box.x + side * (box.width / 2 + 2)) * scale);
    const last = box.children[0] ?? box;
    const [top, bottom] = [box.y - 2, last.y + last.height + 2].map((down) => y + down * scale);
    const shift = (low, high, size) => Math.max(-low, Math.min(size - high, 0));
    look({ x: x + shift(left, right, room.width), y: y + shift(top, bottom, room.height), scale }, false);
  }

  function pick(element) {
    const changes = picture.picks[element?.dataset.node];
    if (!changes) return;
    anchor = element.dataset.node;
    if (changes.open) steered = true;
    settings.set(changes);
  }

  function install(next) {
    const [earlier, before] = [layout, boxOf(anchor)];
    const focused = sheet.contains(document.activeElement) && document.activeElement.dataset.node;
    piles?.stop();
    layout = next;
    if (!layout) {
      canvas.replaceChildren();
      title.textContent = settings.word("failed");
      return;
    }
    [drawing, piles] = [treeDrawing(layout), treePiles(layout)];
    if (earlier && performance.now() - installed > HURRIED) piles.flow(earlier);
    installed = performance.now();
    const after = boxOf(anchor);
    if (steered && before && after) {
      spaceOut(layout, spacing);
      place();
      const [dx, dy] = ["x", "y"].map((side) => (before[side] - after[side]) * view.scale);
      look({ ...view, x: view.x + dx, y: view.y + dy });
    } else {
      [steered, anchor] = [false, "n0"];
      frame();
    }
    light();
    canvas.replaceChildren(drawing.element, piles.element);
    if (focused) boxOf(focused)?.element.focus({ preventScroll: true });
  }

  function light() {
    drawing.light(picture.lit, picture.chosen);
    for (const { node, element } of layout.boxes) {
      const picks = node.id in picture.picks;
      element.setAttribute("role", picks ? "button" : "img");
      if (picks) element.setAttribute("tabindex", 0);
      else element.removeAttribute("tabindex");
    }
  }

  /** One finger, or the wheel, scrolls the page. Where it may have been meant for the tree, say what does that. */
  function nudge(word) {
    if (!layout || (view.y >= 0 && view.y + layout.height * view.scale <= room.height)) return;
    hint.textContent = settings.word(word);
    hint.hidden = false;
    clearTimeout(hintTimer);
    hintTimer = setTimeout(() => (hint.hidden = true), HINT_TIME);
  }

  function zoomAt(event, factor) {
    event.preventDefault();
    const { x, y } = pane.getBoundingClientRect();
    zoom(factor, [event.clientX - x, event.clientY - y]);
  }

  // A pinch on a touchpad comes as Ctrl and a small turn of the wheel.
  function wheeled(event) {
    if (!event.ctrlKey && !event.metaKey) return nudge("wheel_zooms");
    zoomAt(event, Math.exp(-clamp(event.deltaY * (event.deltaMode ? 16 : 1), -25, 25) / 100));
  }

  pane.addEventListener("pointerdown", (event) => (pressed = event.target.closest(".node")));
  followPointer(pane, {
    claims: sideways,
    start: (down) => (grab = { x: down.clientX - view.x, y: down.clientY - view.y }),
    move: (event) => look({ ...view, x: event.clientX - grab.x, y: event.clientY - grab.y }),
    tap: () => pick(pressed),
    scrolled: () => nudge("two_fingers"),
  });
  followPinch(pane, () => {
    const [first, { x: left, y: top }] = [view, pane.getBoundingClientRect()];
    const inPane = ([x, y]) => [x - left, y - top];
    return { move: (from, to, factor) => zoom(factor, inPane(from), inPane(to), first) };
  });
  // Safari on a Mac has events of its own for that pinch.
  if (!navigator.maxTouchPoints) {
    pane.addEventListener("gesturestart", () => (pinched = view.scale));
    pane.addEventListener("gesturechange", (event) => zoomAt(event, (pinched * event.scale) / view.scale));
  }
  pane.addEventListener("keydown", (event) => event.key === "Enter" && pick(event.target.closest(".node")));
  pane.addEventListener("focusin", ({ target }) => target === pressed || reveal(boxOf(target.dataset.node)));
  pane.addEventListener("focusout", ({ target }) => target === pressed && (pressed = null));
  pane.addEventListener("wheel", wheeled, { passive: false });
  const resizes = new ResizeObserver(() => {
    measure();
    if (steered) reveal(boxOf(anchor));
    else frame();
  });
  resizes.observe(pane);

  return {
    prepare: (next) => layOut(next.nodes),
    paint(next) {
      setText(title, next.title);
      if (!same(next.key, picture?.key)) key.replaceChildren(...keyOf(next.key));
      const show = (fresh) => {
        const last = picture;
        picture = next;
        if (fresh !== layout || !fresh) install(fresh);
        else {
          light();
          if (!steered && !same(next.lit, last.lit)) frame();
        }
        if (next.chosen !== last?.chosen) reveal(boxOf(next.chosen));
      };
      const fresh = layout && same(next.nodes, picture.nodes) ? layout : layOut(next.nodes);
      return fresh instanceof Promise ? fresh.then(show) : show(fresh);
    },
    remove() {
      resizes.disconnect();
      piles?.stop();
    },
  };
}
