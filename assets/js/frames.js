// Keeps the views showing the frame for the present settings. A frame comes from those fetched ahead of the
// hand if it is there, and otherwise from the server, one request at a time with the latest settings winning.

import { sleep } from "./basics.js";
import * as server from "./server.js";
import * as settings from "./settings.js";
import { isInControl, scriptIsRunning } from "./streamlit-internals.js";

const BLOCK = 20; // frames fetched ahead at once; fixed blocks let the server share them between visitors
const IDLE = 350; // how long the hand rests before we fetch ahead
const SLOW = 300; // a request older than this is dropped once it is superseded
const SLOWEST_BLOCK = 5000;
const RETRY = 1000;

const views = new Set();
let sweep = { key: "", frames: new Map() }; // every frame held, all for one set of the other settings
let request = null;
let abandoned = ""; // the sweep whose work the visitor cancelled, until they touch a setting
let scheduled = null;

/** `view` is { page, name, paint(picture, shows), prepare(picture), wait() }. What takes time gives a promise. */
export function addView(view) {
  views.add(view);
  schedule();
  return () => views.delete(view);
}

const present = () => [...views].filter((view) => view.page === settings.state().page);

/** The request for the present frame, its sweep's key, and its place in the sweep. */
export function wanted() {
  const { page, main, visitor, holding } = settings.state();
  const query = settings.inForce();
  const value = query[main?.name] ?? ""; // not the default's value, which may be changing with the rest
  const others = Object.entries(query).filter(([name]) => name !== main?.name);
  const names = [...new Set(present().map((view) => view.name))].sort();
  const key = JSON.stringify([page, visitor, holding, others.sort(), names]);
  return { key, value, order: { page, visitor, query, views: names } };
}

/** Whether the present settings have been painted, which is what Play waits for. */
export function caughtUp() {
  const { key, value } = wanted();
  return sweep.key === key && sweep.frames.has(value);
}

function paint(frame, page) {
  const shown = present().filter((view) => view.page === page && view.name in frame.views);
  return Promise.all(shown.map((view) => view.paint(frame.views[view.name], frame.shows)));
}

// A rerun adds views one by one and removes the old ones last, so ask once it is over; or soon, if they stay.
function schedule() {
  if (scheduled) return;
  const since = performance.now();
  scheduled = setInterval(() => {
    if (scriptIsRunning() && (performance.now() - since < SLOW || !settings.isLaidOut())) return;
    clearInterval(scheduled);
    scheduled = null;
    refresh();
  }, 8);
}

function refresh() {
  const { key, value, order } = wanted();
  if (!order.views.length) return;
  if (!settings.isLaidOut()) {
    for (const view of present()) view.wait();
    return;
  }
  if (key !== sweep.key) {
    sweep.ahead?.abort();
    sweep = { key, frames: new Map(), blocks: new Set() };
  }
  const frame = sweep.frames.get(value);
  if (frame) {
    const target = sweep;
    paint(frame, order.page).then(() => restThenFetchAhead(target));
    return;
  }
  for (const view of present()) view.wait();
  if (!request && key !== abandoned) fetchNow(sweep, value, order);
}

async function fetchNow(target, value, order) {
  const controller = new AbortController();
  request = { key: target.key, controller, started: performance.now() };
  abandoned = "";
  const answered = settings.timeFrame();
  async function fetchFrame(id) {
    try {
      return (await server.frames({ ...order, id }, controller.signal))[0];
    } catch {
      if (!controller.signal.aborted) await sleep(RETRY);
    }
  }
  const frame = await server.withProgress(fetchFrame, () => {
    abandoned = target.key;
    controller.abort();
  });
  answered();
  request = null;
  if (abandoned) return giveUp();
  if (frame) target.frames.set(value, frame);
  refresh(); // first, so that the server works on the next frame while this one is painted
  if (!frame || caughtUp()) return;
  // Behind the hand, but nearer to it than what is on screen.
  paint(frame, order.page);
  for (const view of present()) view.wait();
}

function giveUp() {
  const picture = { kind: "message", text: settings.word("cancelled") };
  for (const view of present()) view.paint(picture, {});
  for (const name of settings.state().slow) if (settings.chosen()[name]) settings.set({ [name]: null });
}

function restThenFetchAhead(target) {
  if (target.resting) return;
  target.resting = true;
  setTimeout(() => {
    target.rested = true;
    fetchAhead(target);
  }, IDLE);
}

/** Most of a lesson's steps are only looked at, and a slow link is better left to the first pictures. */
const worthFetching = (target) =>
  target.touched || (settings.state().main?.fetchesAhead && !server.linkIsSlow());

/** Lets the views lay out what they may soon paint, one at a time, so that the present picture never waits long. */
async function prepare(target, frames) {
  for (const frame of frames) {
    if (target !== sweep) return;
    for (const view of present()) await view.prepare?.(frame.views[view.name]);
  }
}

async function fetchAhead(target) {
  if (target !== sweep || !target.rested || target.ahead || !settings.state().main) return;
  target.ahead = new AbortController();
  const { name, notches, default: usual } = settings.state().main;
  while (target === sweep) {
    const { key, value, order } = wanted();
    // Other settings are waiting for their page, and these views may not be on it.
    if (key !== target.key) return;
    const place = Math.max(notches.indexOf(value || usual), 0);
    const [block] = Array.from({ length: Math.ceil(notches.length / BLOCK) }, (_, index) => index)
      .filter((index) => !target.blocks.has(index))
      .sort((a, b) => Math.abs((a + 0.5) * BLOCK - place) - Math.abs((b + 0.5) * BLOCK - place));
    if (block === undefined) {
      for (const view of present()) view.swept?.();
      return;
    }
    if (!worthFetching(target)) {
      target.ahead = null;
      return;
    }
    const ahead = notches.slice(block * BLOCK, (block + 1) * BLOCK);
    const started = performance.now();
    delete order.query[name];
    try {
      const frames = await server.frames({ ...order, ahead, id: "" }, target.ahead.signal);
      for (const [index, frame] of frames.entries()) target.frames.set(ahead[index], frame);
      prepare(target, frames);
    } catch {
      return; // the frames that are missing are fetched as the hand reaches them
    }
    target.blocks.add(block);
    if (performance.now() - started > SLOWEST_BLOCK) return;
  }
}

for (const type of ["pointerover", "pointerdown", "focusin", "keydown"]) {
  document.addEventListener(type, ({ target }) => {
    if (!isInControl(target, settings.state().main?.name)) return;
    sweep.touched = true;
    fetchAhead(sweep);
  });
}

settings.listen((event) => {
  if (event === "frozen") return;
  if (event === "moved") abandoned = "";
  if (event !== "moved" && request && performance.now() - request.started > SLOW) {
    if (request.key !== wanted().key) request.controller.abort();
  }
  if (event === "received") schedule();
  else refresh();
});
