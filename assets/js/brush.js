// Painting, moving and erasing a plot's points. It edits the `drawn` setting, and frames follow as they do a
// slider. ui/views/canvas.py is the other half, and core/data/drawing.py describes a drawing.

import { clamp } from "./basics.js";
import { button, entitle, html, same, setText, svg } from "./dom.js";
import { followPointer } from "./gestures.js";
import { rounded } from "./handles.js";
import * as settings from "./settings.js";
import { shapePath } from "./shapes.js";
import { track } from "./track.js";

const SPACING = 16; // pixels between the points of a stroke
const REACH = 14; // pixels within which a point is picked up or erased
const MOST_UNDOS = 100;
const MOST_SWATCHES = 6; // more classes than this go in a menu

// These outlive a plot, which Streamlit may replace between two strokes.
const hand = { tool: "brush", label: 0, share: 1 };
const undos = [];
let begun; // the last drawing that was begun from a picture: { from, id }

const randomId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

const markOf = ([, colour, shape]) =>
  svg(
    "svg",
    { viewBox: "0 0 16 16" },
    svg("path", { d: shapePath(shape, 8, 8, 12), style: `fill:${colour}` }),
  );

function undo() {
  if (canUndo()) settings.set(undos.pop().before);
}

function canUndo() {
  const { data, drawn } = settings.chosen();
  if (undos.at(-1)?.after !== drawn) undos.length = 0; // forgotten, or replaced from elsewhere
  return undos.length > 0 && data === "drawn";
}

/** An edit of the drawing. The first one to other data makes a drawing of the points on screen. */
function beginEdit({ start }) {
  const chosen = settings.chosen();
  const spent = ([name, text]) => name === "q" || (chosen[name] ?? null) === text;
  // A second stroke may come before the first one's frame.
  const underway = start && begun?.from === start.drawing && begun.id === chosen.sketch;
  const fresh = start && !(underway && Object.entries(start.changes).every(spent));
  if (!fresh && !(chosen.data === "drawn" && chosen.drawn)) return null;
  const drawing = JSON.parse(fresh ? start.drawing : chosen.drawn);
  if (fresh) drawing.id = randomId();
  const changes = fresh ? { ...start.changes, sketch: drawing.id } : {};
  const step = { before: settings.valuesOf(["drawn", ...Object.keys(changes)]) };
  return {
    drawing,
    show() {
      if (!step.after) {
        canUndo();
        if (undos.push(step) > MOST_UNDOS) undos.shift();
        if (fresh) begun = { from: start.drawing, id: drawing.id };
      }
      step.after = JSON.stringify(drawing);
      settings.move({ ...changes, drawn: step.after });
    },
    takeBack: () => step.after && undo(),
  };
}

/** While `holds()`, scrolls by as much as the element is moved: what stands above it may grow with a stroke. */
function holdStill(element, holds) {
  const { top } = element.getBoundingClientRect();
  requestAnimationFrame(function correct() {
    if (!holds() || !element.isConnected) return;
    for (let box = element.parentElement; box; box = box.parentElement) {
      const shift = element.getBoundingClientRect().top - top;
      if (Math.abs(shift) < 1) break;
      if (/auto|scroll/.test(getComputedStyle(box).overflowY)) box.scrollTop += shift;
    }
    requestAnimationFrame(correct);
  });
}

/** Calls `lifted` at the end of each stroke. */
export function brushLayer(lifted) {
  const toggle = html("button", { type: "button", class: "lab-button", hidden: "" });
  const toolbar = html("div", { class: "lab-tools", hidden: "" });
  const element = html("div", { class: "lab-canvas", hidden: "" });
  let canvas, box, stroke, built;

  // The pointer

  const extent = (side) => box[2 * side + 1] - box[2 * side];

  /** The data coordinates under a pointer, kept inside the plot. */
  function spotOf(event) {
    // Where the stroke began: an event may come between a shift of the page and its correction.
    const { left, top, width, height } = stroke.place;
    return [(event.clientX - left) / width, 1 - (event.clientY - top) / height].map((share, side) => {
      const value = box[2 * side] + clamp(share, 0.002, 0.998) * extent(side);
      if (!canvas.whole[side]) return rounded(value, extent(side));
      const { categories, classes } = stroke.drawing;
      return clamp(Math.round(value), 0, (categories[side] ?? classes).length - 1);
    });
  }

  function pixelsBetween(a, b) {
    const along = (side, pixels) => (((a[side] ?? Infinity) - b[side]) / extent(side)) * pixels;
    return Math.hypot(along(0, element.clientWidth), along(1, element.clientHeight));
  }

  /** From a point to the nearest spot on the way from `from` to `to`. A point with no place is far from all. */
  function pixelsFromPath(point, from, to) {
    const [toFrom, toTo] = [pixelsBetween(point, from), pixelsBetween(point, to)];
    const length = pixelsBetween(from, to);
    if (!length || toFrom === Infinity) return toTo;
    const along = (toFrom ** 2 - toTo ** 2 + length ** 2) / (2 * length);
    if (along <= 0 || along >= length) return Math.min(toFrom, toTo);
    return Math.sqrt(Math.max(toFrom ** 2 - along ** 2, 0));
  }

  function value() {
    const [low, high] = canvas.values.span;
    return rounded(low + hand.share * (high - low), high - low);
  }

  const TOOLS = {
    brush(spot) {
      const { drawing, last } = stroke;
      if (last && pixelsBetween(last, spot) < SPACING) return false;
      if (drawing.points.length >= canvas.most) {
        toolbar.lastChild.textContent = settings.word("canvas_full").replace("{most}", canvas.most);
        return false;
      }
      const target = canvas.inks ? [Math.min(hand.label, drawing.classes.length - 1)] : [];
      if (canvas.values) target.push(value());
      // A stroke's first point is a training point, so that every click reaches the model.
      const floor = last ? 0 : canvas.test;
      const lot = Math.ceil((floor + Math.random() * (0.999 - floor)) * 1000) / 1000;
      drawing.points.push([...spot, ...target, lot]);
      stroke.last = spot;
      return true;
    },
    move_points(spot) {
      if (stroke.point === undefined) {
        const gaps = stroke.drawing.points.map((point) => pixelsBetween(point, spot));
        const nearest = Math.min(...gaps);
        stroke.point = nearest <= REACH ? stroke.drawing.points[gaps.indexOf(nearest)] : null;
        return false;
      }
      return stroke.point?.splice(0, 2, ...spot);
    },
    erase(spot) {
      const { points } = stroke.drawing;
      const from = stroke.last ?? spot; // a fast hand is heard from only now and then
      stroke.drawing.points = points.filter((point) => pixelsFromPath(point, from, spot) > REACH);
      stroke.last = spot;
      return stroke.drawing.points.length < points.length;
    },
  };

  function follow(event) {
    if (!stroke) return;
    const merged = event.getCoalescedEvents?.() ?? []; // the bends of a fast stroke
    const changes = (merged.length ? merged : [event]).map((each) => TOOLS[hand.tool](spotOf(each)));
    if (changes.some(Boolean)) stroke.show();
  }

  function start(down) {
    stroke = beginEdit(canvas);
    const underway = stroke;
    if (!underway) return;
    underway.place = element.getBoundingClientRect();
    holdStill(element, () => stroke === underway);
    follow(down);
  }

  function end() {
    stroke = null;
    settings.release();
    lifted();
  }

  followPointer(element, {
    eager: true,
    claims: () => true,
    start,
    move: follow,
    end,
    cancel() {
      stroke?.takeBack();
      end();
    },
    tap(event) {
      start(event);
      end();
    },
  });

  function onKey(event) {
    if (!canvas?.on || event.key !== "z" || !(event.ctrlKey || event.metaKey) || stroke) return;
    if (!event.target.matches("textarea, input:not([type=range])")) undo();
  }
  document.addEventListener("keydown", onKey);

  // The tools

  function edit(change) {
    const underway = beginEdit(canvas);
    if (!underway) return;
    change(underway.drawing);
    underway.show();
    settings.release();
  }

  function addClass({ classes }) {
    let name = classes.length;
    while (classes.includes(`${name}`)) name += 1;
    Object.assign(hand, { tool: "brush", label: classes.push(`${name}`) - 1 });
  }

  const action = (name, onclick, face = settings.word(name)) =>
    button(settings.word(name) || name, face, onclick);

  function tool(name, choice, face) {
    const control = action(name, () => take(choice), face);
    control.choice = choice;
    return control;
  }

  function take(choice) {
    Object.assign(hand, choice);
    showHand();
  }

  function inks() {
    const add = canvas.inks.length < canvas.mostInks && action("new_class", () => edit(addClass), "+");
    if (canvas.inks.length > MOST_SWATCHES) {
      const onchange = (event) => take({ tool: "brush", label: event.target.selectedIndex });
      const options = canvas.inks.map(([name], label) =>
        html("option", { selected: label === hand.label }, name),
      );
      const menu = html("select", { onchange, "aria-label": settings.word("brush") }, ...options);
      return [Object.assign(tool("brush", { tool: "brush" }), { showsInk: true }), menu, add];
    }
    const swatch = (ink, label) => {
      const control = tool("brush", { tool: "brush", label }, markOf(ink));
      entitle(control, ink[0]);
      return control;
    };
    return [...canvas.inks.map(swatch), add];
  }

  function values() {
    const { name, colours } = canvas.values;
    const reading = html("output");
    const range = html("input", { type: "range", min: 0, max: 1, step: 0.05, "aria-label": name });
    const show = () => {
      reading.textContent = `${name} = ${value()}`;
      range.style.accentColor = colours[Math.round(hand.share * (colours.length - 1))];
    };
    range.value = hand.share;
    range.oninput = () => {
      take({ tool: "brush", share: range.valueAsNumber });
      show();
    };
    show();
    return [track(range), reading];
  }

  function buildTools() {
    const brushes = canvas.inks ? inks() : [tool("brush", { tool: "brush" })];
    const controls = [
      ...brushes,
      ...(canvas.values ? values() : []),
      tool("move_points", { tool: "move_points" }),
      tool("erase", { tool: "erase" }),
      Object.assign(action("undo", undo), { undoes: true }),
      action("clear", () => edit((drawing) => drawing.points.splice(0))),
      html("span", { class: "lab-hint", role: "status" }),
    ];
    toolbar.replaceChildren(...controls.filter(Boolean));
  }

  function showHand() {
    element.dataset.tool = hand.tool;
    for (const control of toolbar.children) {
      if (control.undoes) control.disabled = !canUndo();
      const ink = control.showsInk && canvas.inks[hand.label];
      if (ink && !same(ink, control.ink)) control.replaceChildren(markOf(ink));
      control.ink = ink;
      if (!control.choice) continue;
      const held = Object.entries(control.choice).every(([name, wanted]) => hand[name] === wanted);
      control.setAttribute("aria-pressed", held);
    }
  }

  toggle.onclick = () => settings.set({ draw: canvas.on ? "0" : "1" });

  /** Before the plot is laid out, since the tools take some of its height. */
  function offer(next) {
    canvas = next;
    toggle.hidden = !canvas;
    toolbar.hidden = element.hidden = !canvas?.on;
    const face = settings.word(canvas?.on ? "draw_done" : "draw");
    setText(toggle, face);
    if (!canvas?.on) return;
    const tools = [canvas.inks, canvas.values, face];
    if (!same(tools, built)) {
      if (hand.label >= canvas.inks?.length) hand.label = 0;
      buildTools();
    }
    built = tools;
    showHand();
  }

  return {
    element,
    toggle,
    toolbar,
    offer,
    inStroke: () => Boolean(stroke),
    fit: (ranges) => (box = ranges),
    remove: () => document.removeEventListener("keydown", onKey),
  };
}
