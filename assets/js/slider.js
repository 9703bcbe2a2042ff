// A slider that reports while it is dragged, with a box for typing its value. The main one also plays.

import { clamp } from "./basics.js";
import { button, entitle, html } from "./dom.js";
import { caughtUp } from "./frames.js";
import { withHelp } from "./help.js";
import { windowsOnScreen } from "./plot.js";
import * as settings from "./settings.js";
import { track } from "./track.js";
import { typedNumber } from "./typing.js";

const PLAY_TIME = 9000; // for the whole range, within the bounds on one step
const STEP_TIME = [16, 700];

const toNumber = (text) => (text === "inf" ? Infinity : Number(text));

export default function slider(parent) {
  let spec;
  let playing = null;
  let edited = false; // the box holds text that has not been taken up

  const label = html("span", { class: "lab-label" });
  const setHelp = withHelp(label);
  const box = html("input", { type: "text", class: "lab-value", autocomplete: "off", onchange: typed });
  const range = html("input", { type: "range", oninput: dragged, onchange: settings.releaseSlider });
  const play = button("", "", () => (playing ? stop() : start()));
  const back = button("", "‹", () => step(-1));
  const forward = button("", "›", () => step(1));
  const root = html(
    "div",
    { class: "lab lab-slider" },
    html("div", { class: "lab-line" }, label, box),
    html("div", { class: "lab-line" }, play, back, track(range), forward),
  );
  // No change event comes when a drag ends where it began.
  range.addEventListener("pointerup", settings.releaseSlider);
  play.classList.add("lab-play");
  parent.append(root);

  const text = () => settings.chosen()[spec.name] ?? spec.default;
  const moveTo = (value, hold) =>
    settings.move({ ...spec.also, [spec.name]: value }, { stale: spec.resets, hold });

  /** The nearest notch; a finite value past the end rests on the last finite one. */
  function place() {
    const value = toNumber(text());
    const gaps = spec.notches.map((notch) =>
      toNumber(notch) === value ? 0 : Math.abs(toNumber(notch) - value),
    );
    return gaps.indexOf(Math.min(...gaps));
  }

  function show() {
    if (!spec) return;
    const shown = text() === "inf" ? "∞" : text();
    range.value = spec.low + place() * spec.step;
    range.setAttribute("aria-valuetext", shown);
    if (!edited && box.value !== shown) box.value = shown;
    play.textContent = playing ? "❚❚" : "▶\ufe0e"; // the selector keeps iOS from drawing an emoji
    play.toggleAttribute("data-playing", Boolean(playing));
    entitle(play, settings.word(playing ? "pause" : "play"));
    entitle(back, settings.word("back"));
    entitle(forward, settings.word("forward"));
  }

  function jumpTo(value) {
    moveTo(value);
    settings.releaseSlider();
  }

  function dragged() {
    const notch = spec.notches[Math.round((range.valueAsNumber - spec.low) / spec.step)];
    stop(false);
    box.blur();
    moveTo(notch, spec.holdsAxes ? windowsOnScreen() : {});
  }

  function typed() {
    if (!edited) return;
    const value = typedNumber(box.value);
    const { low, most, whole } = spec.typed;
    const endless = value === Infinity && spec.notches.at(-1) === "inf";
    if (endless || (value >= low && value <= most && (!whole || Number.isInteger(value)))) {
      edited = false;
      settings.halt();
      jumpTo(endless ? "inf" : String(value));
      return;
    }
    const complaint = settings.word(whole ? "whole_range" : "range");
    box.setCustomValidity(complaint.replace("{low}", low).replace("{most}", most));
    box.reportValidity();
  }
  box.addEventListener("input", () => {
    edited = true;
    box.setCustomValidity("");
  });
  box.addEventListener("focus", () => stop());
  box.addEventListener("blur", () => {
    edited = false;
    show();
  });

  function step(by) {
    const notch = spec.notches[place() + by];
    stop(false);
    if (notch !== undefined) jumpTo(notch);
  }

  function start() {
    const pause = clamp(PLAY_TIME / spec.notches.length, ...STEP_TIME);
    playing = setInterval(() => {
      if (!caughtUp()) return;
      const notch = spec.notches[place() + 1];
      if (notch === undefined) stop();
      else moveTo(notch);
    }, pause);
    if (place() === spec.notches.length - 1) moveTo(spec.notches[0]);
    else settings.move({});
  }

  function stop(release = true) {
    if (!playing) return;
    clearInterval(playing);
    playing = null;
    if (release) settings.releaseSlider();
  }

  function freeze() {
    stop();
    typed(); // a tap on iOS leaves the box its focus, so no change event has come
  }

  const unlisten = settings.listen((event) => (event === "frozen" ? freeze() : show()));
  return {
    update(next) {
      if (next.page !== spec?.page) stop();
      spec = next;
      const max = spec.low + (spec.notches.length - 1) * spec.step;
      Object.assign(range, { min: spec.low, max: Number(max.toFixed(10)), step: spec.step });
      label.textContent = spec.label;
      for (const input of [range, box]) input.setAttribute("aria-label", spec.label);
      box.inputMode = spec.typed.low < 0 ? "text" : "decimal"; // iOS's keypads for numbers have no minus
      setHelp(spec.help ?? "");
      play.hidden = back.hidden = forward.hidden = !spec.plays;
      show();
    },
    remove() {
      stop();
      unlisten();
    },
  };
}
