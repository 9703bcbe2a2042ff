// Tells taps, drags and pinches from a finger that scrolls the page. Nothing acts on a touch until that is known.

const SLOP = { mouse: 5, finger: 8 }; // pixels that a pointer may move and still have tapped
const COASTING = 100; // ms since the page last moved by itself, within which a touch only stops it
const NARROWEST = 20; // pixels between two fingers; any closer, and their ratio is noise

let press; // { hand, down, dragging, brakes }
let flung = false;
let coastedAt = -Infinity;

export const sideways = (dx, dy) => Math.abs(dx) > Math.abs(dy);

/**
 * Follows one pointer on `element`. Every part of `hand` is optional:
 * - `claims(dx, dy)`: whether a finger that sets off this way drags. If not it scrolls, which the element's
 *   `touch-action` must allow.
 * - `start(down)`, `move(event)`, then `end()`; or `cancel()`, if the drag turns out to be a scroll or a pinch.
 * - `tap(event)`, or `scrolled()`, where there was no drag.
 * - `eager`: a mouse starts its drag on the press.
 * - `ignores(down)`: whether a press is someone else's.
 */
export function followPointer(element, hand) {
  const pressed = (down) => {
    if (down.button !== 0 || (press && !down.isPrimary) || hand.ignores?.(down)) return;
    finish("end"); // one whose release went unheard
    press = { hand, down, brakes: down.timeStamp - coastedAt < COASTING };
    if (down.pointerType !== "mouse") return;
    if (hand.move) element.setPointerCapture(down.pointerId);
    if (hand.eager) begin();
  };
  element.addEventListener("pointerdown", pressed, true);
  // Safari would otherwise scroll once a drag that began sideways turns up or down.
  const hold = (event) =>
    press?.hand === hand && press.dragging && event.cancelable && event.preventDefault();
  element.addEventListener("touchmove", hold, { passive: false });
}

function begin() {
  press.dragging = true;
  press.hand.start?.(press.down);
}

function finish(how) {
  const last = press;
  press = null;
  if (last?.dragging) last.hand[how]?.();
}

function moved(event) {
  const { hand, down, dragging } = press;
  if (!dragging) {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    const mouse = down.pointerType === "mouse";
    if (Math.hypot(dx, dy) < SLOP[mouse ? "mouse" : "finger"]) return;
    if (!mouse && !hand.claims?.(dx, dy)) return scrolled();
    begin();
  }
  hand.move?.(event);
}

function lifted(event) {
  const { hand, dragging, brakes } = press;
  finish("end");
  if (!dragging && !brakes) hand.tap?.(event);
}

function scrolled() {
  const { hand } = press;
  finish("cancel");
  hand.scrolled?.();
}

// On the window, since an element may be replaced under the pointer, and Plotly covers the page during a drag.
const POINTER_EVENTS = { pointermove: moved, pointerup: lifted, pointercancel: scrolled };
for (const [name, act] of Object.entries(POINTER_EVENTS)) {
  addEventListener(name, (event) => event.pointerId === press?.down.pointerId && act(event), true);
}
addEventListener("pointerdown", () => (flung = false), true);
addEventListener("pointercancel", () => (flung = true), true);
addEventListener("scroll", (event) => flung && (coastedAt = event.timeStamp), true);

/**
 * Follows two fingers on `element`. `start()` gives `{ move, end }` for that pinch, or nothing to ignore it.
 * `move(from, to, factor)` is given their middle, at first and now, and how far they have spread.
 */
export function followPinch(element, start) {
  let pinch;

  function grip({ touches }) {
    const fingers = [...touches].filter(({ target }) => element.contains(target));
    if (fingers.length !== 2) return null;
    const [a, b] = fingers;
    return {
      middle: [(a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2],
      gap: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), NARROWEST),
    };
  }

  function counted(event) {
    const last = pinch;
    pinch = null;
    last?.hand.end?.();
    const first = grip(event);
    if (!first || !event.cancelable) return; // the page is already scrolling
    finish("cancel");
    const hand = start();
    if (!hand) return;
    pinch = { hand, first };
    event.preventDefault();
  }

  function spread(event) {
    const now = pinch && grip(event);
    if (!now) return;
    if (event.cancelable) event.preventDefault();
    pinch.hand.move(pinch.first.middle, now.middle, now.gap / pinch.first.gap);
  }

  const options = { capture: true, passive: false };
  for (const name of ["touchstart", "touchend", "touchcancel"])
    element.addEventListener(name, counted, options);
  element.addEventListener("touchmove", spread, options);
}
