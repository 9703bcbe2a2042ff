// The settings as the browser knows them: the server's, overlaid with changes that it has yet to acknowledge.
// Values are URL text; null stands for a default. ui/session.py is the other half.

const COMMIT_DELAY = 250; // so that a held arrow key or a quick second drag costs one rerun
const LONGEST_DELAY = 3000;

let server = { page: "", query: {}, private: [], main: null, words: {} };
let send = () => {};
let sequence = 0;
let commitTimer;
let frameAsked = null; // when, if its answer has yet to come
let lastCommit = null; // { sequence, sent }, until it is acknowledged
let [frameTime, rerunTime] = [0, 0];
let held = {}; // in force only until the hand lets go
const pending = new Map();
const listeners = new Set();

export const state = () => server;
export const word = (key) => server.words[key] ?? "";

/** Calls back with "moved" during a drag, "released" at its end, and "received" for news from the server. */
export function listen(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const tell = (event) => {
  for (const listener of listeners) listener(event);
};

/** What has been chosen, private values included. */
export function chosen() {
  const query = { ...server.query };
  for (const [name, { text }] of pending) {
    if (text === null) delete query[name];
    else query[name] = text;
  }
  return query;
}

/** What frames are drawn for. */
export const inForce = () => ({ lang: server.lang, ...held, ...chosen() });

export function move(changes, hold = {}) {
  clearTimeout(commitTimer);
  sequence += 1;
  for (const [name, text] of Object.entries(changes)) pending.set(name, { text, sequence });
  held = { ...hold, ...held };
  tell("moved");
}

function letGo(then, delay) {
  held = {};
  writeAddress();
  later(then, delay);
  tell("released");
}

function later(then, delay) {
  clearTimeout(commitTimer);
  commitTimer = setTimeout(then, delay);
}

export const release = () => letGo(commit, COMMIT_DELAY);

/** A slider's picture needs no rerun. So that follows the picture, and the later, the busier the server is. */
export const releaseSlider = () => letGo(commitAfterFrame, sliderDelay());

const sliderDelay = () => Math.min(Math.max(COMMIT_DELAY, 3 * frameTime, 2 * rerunTime), LONGEST_DELAY);

const commitAfterFrame = () => (frameAsked ? later(commitAfterFrame, sliderDelay()) : commit());

/** Call it on asking for a frame, and what it gives on the answer. */
export function timeFrame() {
  frameAsked = performance.now();
  return () => {
    frameTime = performance.now() - frameAsked;
    frameAsked = null;
  };
}

export function set(changes) {
  move(changes);
  release();
}

/** Tell the server now, without waiting for the hand to rest. */
export function commit(evenIfUnchanged = false) {
  clearTimeout(commitTimer);
  if (!pending.size && !evenIfUnchanged) return;
  sequence += 1;
  const changes = Object.fromEntries([...pending].map(([name, { text }]) => [name, text]));
  lastCommit = { sequence, sent: lastCommit?.sent ?? performance.now() };
  send({ page: server.page, sequence, changes });
}

export function receive(next, sender) {
  const samePage = next.page === server.page;
  const restarted = samePage && next.visitor !== server.visitor;
  const before = chosen();
  [server, send] = [next, sender];
  if (!samePage || restarted) lastCommit = null;
  if (lastCommit?.sequence <= next.acknowledged) {
    rerunTime = performance.now() - lastCommit.sent;
    lastCommit = null;
  }
  for (const [name, change] of pending) {
    if (!samePage || change.sequence <= next.acknowledged) pending.delete(name);
  }
  if (restarted) {
    // A new session knows only the link that this tab first opened.
    set({ ...Object.fromEntries(Object.keys(next.query).map((name) => [name, null])), ...before });
  }
  if (!pending.size) writeAddress();
  tell("received");
}

/** The part of a link after the question mark. */
export function search() {
  const shared = Object.entries(chosen()).filter(([name]) => !server.private.includes(name));
  return new URLSearchParams(shared).toString().replaceAll("%2C", ",");
}

function writeAddress() {
  const here = location.pathname.split("/").pop() || "start";
  const query = search();
  const wanted = query && `?${query}`;
  // Replaced, not pushed: Back should leave the page, not replay a drag.
  if (here === server.page && wanted !== location.search) {
    history.replaceState(history.state, "", location.pathname + wanted);
  }
}
