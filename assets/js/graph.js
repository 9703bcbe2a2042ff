// Paints a Graphviz tree that pans and zooms. Lighting a path needs no new layout.

import { clamp } from "./basics.js";
import { button, html } from "./dom.js";
import { followPinch, followPointer, sideways } from "./gestures.js";
import { graphWorker } from "./server.js";
import * as settings from "./settings.js";

const OPENING_SCALE = [0.8, 1.5]; // below the first, labels are too small to read
const SCALE = [0.03, 4];
const MARGIN = 6; // pixels around the tree
const HINT_TIME = 1500;
const LAYOUTS_KEPT = 64;

let worker;
const layouts = new Map();

/** SVG markup for DOT source, or nothing if Graphviz fails. It escapes every label. */
export function render(inWorker, dot) {
  const { port1, port2 } = new MessageChannel();
  inWorker.postMessage(dot, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

function layOut(dot) {
  if (!layouts.has(dot)) {
    worker ??= graphWorker();
    layouts.set(dot, render(worker, dot));
    if (layouts.size > LAYOUTS_KEPT) layouts.delete(layouts.keys().next().value);
  }
  return layouts.get(dot);
}

export function graphPainter(root) {
  const title = html("span", { class: "lab-title" });
  const sheet = html("div", { class: "lab-sheet" });
  const hint = html("div", { class: "lab-nudge", hidden: "" });
  const pane = html("div", { class: "lab-graph" }, sheet, hint);
  const tools = [
    button(settings.word("zoom_out"), "−", () => zoom(1 / 1.3)),
    button(settings.word("zoom_in"), "+", () => zoom(1.3)),
    button(settings.word("fit"), "⤢", () => frame(SCALE[0], true)),
  ];
  root.append(html("div", { class: "lab-head" }, title, ...tools), pane);
  let picture, dot, chosen, grab, pressed, hintTimer;
  let view = { x: 0, y: 0, scale: 1 };
  let steered = false; // once the visitor has panned or zoomed, new layouts keep their view
  let anchor = "n0"; // the node that stays put through a new layout

  const node = (id) => sheet.querySelector(`[data-node="${id}"]`);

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

  /** The middle of a node, in the sheet's own pixels. */
  function middleOf(id) {
    const [box, origin] = [node(id)?.getBoundingClientRect(), sheet.getBoundingClientRect()];
    if (!box) return;
    const onScreen = [box.x + box.width / 2 - origin.x, box.y + box.height / 2 - origin.y];
    return onScreen.map((pixels) => pixels / view.scale);
  }

  /** Show the whole tree if it fits at `smallest` or more; otherwise its top, around the lit path. */
  function frame(smallest = OPENING_SCALE[0], byHand = false) {
    if (!sheet.firstChild) return;
    const [width, height] = [sheet.offsetWidth, sheet.offsetHeight];
    const fits = Math.min(pane.clientWidth / width, (pane.clientHeight - 2 * MARGIN) / height);
    const scale = clamp(fits, smallest, OPENING_SCALE[1]);
    const spare = pane.clientWidth - width * scale;
    const xs = ["n0", ...picture.lit].filter(node).map((id) => middleOf(id)[0]);
    const middle = (Math.min(...xs) + Math.max(...xs)) / 2;
    const x = spare >= 0 ? spare / 2 : clamp(pane.clientWidth / 2 - middle * scale, spare, 0);
    look({ x, y: MARGIN, scale }, byHand);
    if (!byHand) reveal(node(picture.chosen) ?? node("n0"));
  }

  /** Pan just far enough to bring a node, and the top of what hangs from it, into the pane. */
  function reveal(element) {
    if (!element) return;
    const [box, room] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
    const bottom = Math.min(box.bottom + 2 * box.height, sheet.getBoundingClientRect().bottom);
    const x = view.x + Math.max(room.left - box.left, Math.min(room.right - box.right, 0));
    const y = view.y + Math.max(room.top - box.top, Math.min(room.bottom - bottom, 0));
    look({ ...view, x, y }, false);
  }

  function pick(element) {
    const changes = picture.picks[element?.dataset.node];
    if (!changes) return;
    anchor = element.dataset.node;
    if (changes.open) steered = true;
    settings.set(changes);
  }

  function install(markup) {
    const before = middleOf(anchor);
    const focused = sheet.contains(document.activeElement) && document.activeElement.dataset.node;
    sheet.innerHTML = markup ?? "";
    const drawing = sheet.querySelector("svg");
    if (!drawing) {
      title.textContent = settings.word("failed");
      return;
    }
    sheet.replaceChildren(drawing);
    drawing.setAttribute("width", drawing.viewBox.baseVal.width);
    drawing.setAttribute("height", drawing.viewBox.baseVal.height);
    for (const tooltip of drawing.querySelectorAll("title")) tooltip.remove();
    for (const element of drawing.querySelectorAll("[id]")) {
      element.dataset.node = element.id;
      element.removeAttribute("id"); // a page may hold two trees
      if (!(element.dataset.node in picture.picks)) continue;
      element.setAttribute("tabindex", 0);
      element.setAttribute("role", "button");
    }
    if (focused) node(focused)?.focus({ preventScroll: true });
    const after = middleOf(anchor);
    if (steered && before && after) {
      const [dx, dy] = [0, 1].map((side) => (before[side] - after[side]) * view.scale);
      look({ ...view, x: view.x + dx, y: view.y + dy });
    } else {
      [steered, anchor] = [false, "n0"];
      frame();
    }
  }

  function light() {
    for (const element of sheet.querySelectorAll("[data-node]")) {
      element.classList.toggle("lab-lit", picture.lit.includes(element.dataset.node));
      element.classList.toggle("lab-chosen", picture.chosen === element.dataset.node);
    }
    if (picture.chosen !== chosen) reveal(node(picture.chosen));
    chosen = picture.chosen;
  }

  /** One finger up or down scrolls the page. Where it may have been meant for the tree, say what does that. */
  function nudge() {
    if (view.y >= 0 && view.y + sheet.offsetHeight * view.scale <= pane.clientHeight) return;
    hint.textContent = settings.word("two_fingers");
    hint.hidden = false;
    clearTimeout(hintTimer);
    hintTimer = setTimeout(() => (hint.hidden = true), HINT_TIME);
  }

  function wheeled(event) {
    event.preventDefault();
    const { x, y } = pane.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 500), [event.clientX - x, event.clientY - y]);
  }

  pane.addEventListener("pointerdown", (event) => (pressed = event.target.closest(".node")));
  followPointer(pane, {
    claims: sideways,
    start: (down) => (grab = { x: down.clientX - view.x, y: down.clientY - view.y }),
    move: (event) => look({ ...view, x: event.clientX - grab.x, y: event.clientY - grab.y }),
    tap: () => pick(pressed),
    scrolled: nudge,
  });
  followPinch(pane, () => {
    const [first, { x: left, y: top }] = [view, pane.getBoundingClientRect()];
    const inPane = ([x, y]) => [x - left, y - top];
    return { move: (from, to, factor) => zoom(factor, inPane(from), inPane(to), first) };
  });
  pane.addEventListener("keydown", (event) => event.key === "Enter" && pick(event.target.closest(".node")));
  pane.addEventListener("focusin", ({ target }) => target === pressed || reveal(target.closest(".node")));
  pane.addEventListener("focusout", ({ target }) => target === pressed && (pressed = null));
  pane.addEventListener("wheel", wheeled, { passive: false });
  const resizes = new ResizeObserver(() => (steered ? reveal(node(anchor)) : frame()));
  resizes.observe(pane);

  return {
    paint(next) {
      picture = next;
      title.textContent = next.title;
      if (next.dot === dot) return light();
      dot = next.dot;
      return layOut(dot).then((markup) => {
        install(markup);
        light();
      });
    },
    remove: () => resizes.disconnect(),
  };
}
