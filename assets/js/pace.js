// Decides whether a new picture glides in or is painted at once, and runs the glide.

import { glide } from "./glide.js";
import { listen } from "./settings.js";

const GLIDE = 250; // ms
const QUICK = 130; // pictures that come closer together than this are a motion already

const underway = new Set();
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let pressed = false;
let hurried = false; // the settings are changing quickly, however slowly their pictures come
let lastMove = -Infinity;

for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
  const note = (event) => (pressed = type !== "pointercancel" && event.buttons > 0);
  window.addEventListener(type, note, { capture: true, passive: true });
}

listen((event) => {
  if (event !== "moved") return;
  hurried = performance.now() - lastMove < QUICK;
  lastMove = performance.now();
});
const busy = () => pressed || (hurried && performance.now() - lastMove < 2 * GLIDE);

/** Brings every plot to its true picture now. */
export function finishGlides() {
  for (const finish of underway) finish();
}

/** Gives `show(marks, mayGlide)`, which calls `paint` once, or once for each frame of a glide. */
export function paced(paint) {
  let target, request;
  let arrived = -Infinity;

  function finish() {
    cancelAnimationFrame(request);
    underway.delete(finish);
    paint(target);
  }

  return (marks, mayGlide) => {
    if (marks === target) return mayGlide || finish();
    const [before, start] = [target, performance.now()];
    const pause = start - arrived;
    [target, arrived] = [marks, start];
    const at =
      mayGlide && pause > QUICK && !busy() && !calm.matches && !document.hidden && glide(before, marks);
    if (!at) return finish();
    const time = Math.min(GLIDE, 0.85 * pause); // under Play, it is over before the next step
    function advance() {
      const share = (performance.now() - start + 16) / time;
      if (share >= 1 || busy()) return finish();
      paint(at(share * share * (3 - 2 * share)));
      request = requestAnimationFrame(advance);
    }
    cancelAnimationFrame(request);
    underway.add(finish);
    request = requestAnimationFrame(advance);
  };
}
