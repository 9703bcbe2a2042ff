// The tab owns the settings. It reports them whole to Python (ui/toolkit/mirror.py), which answers with patches.

import { clamp } from "./basics.js";
import { change, forget, homes, patch, SHARED } from "./homes.js";
import { scriptIsRunning } from "./streamlit-internals.js";

const COMMIT_DELAY = 250; // so that a held arrow key or a quick second drag costs one rerun
const LONGEST_DELAY = 3000;

let server = { page: "", names: [], following: [], private: [], slow: [], main: null, words: {} };
let send;
let sequence = 0; // counts the visitor's changes and actions
let reported = 0;
let awaited = 0; // the last change that may lay the page out anew
let relaying = false; // the run under way may be replacing the views
let applied = 0; // the serial of the server's last patch
let restarted = false;
let drawnFor = ""; // the session that has drawn the page, and so knows its buttons
let actions = []; // until they are answered
let held = null; // during a drag: what is in force only until the hand lets go
let commitTimer;
let frameAsked = null; // when, if its answer has yet to come
let commitSent = null; // when, until it is acknowledged
let [frameTime, rerunTime] = [0, 0];
const listeners = new Set();

export const state = () => server;
export const word = (key) => server.words[key] ?? "";

/**
 * Calls back with "moved" during a drag, "released" at its end, "frozen" when nothing may move any more by
 * itself, and "received" for news from the server.
 */
export function listen(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const tell = (event) => {
  for (const listener of listeners) listener(event);
};

/** Stops Play, and takes up whatever is half typed. */
export const halt = () => tell("frozen");

// Reading

const homeOf = (name) => (server.following.includes(name) ? SHARED : server.page);

/** What has been chosen on this page, private values included. */
export function chosen() {
  const entries = server.names.map((name) => [name, homes[homeOf(name)]?.[name]]);
  return Object.fromEntries(entries.filter(([, text]) => text !== undefined));
}

/** The changes that would bring these settings back to what they are now. */
export function valuesOf(names) {
  const present = chosen();
  return Object.fromEntries(names.map((name) => [name, present[name] ?? null]));
}

/** What frames are drawn for. */
export const inForce = () => ({ lang: server.lang, ...held, ...chosen() });

const OWN_DATA = ["own", "drawn"];

/** Whether something drawn from `data` could now write a visitor's own values into a link. */
export const wouldLeak = (data) => OWN_DATA.includes(data) && !OWN_DATA.includes(chosen().data);

export const isMoving = () => held !== null;

/** Whether the views on screen are those of the present settings. */
export function isLaidOut() {
  relaying &&= scriptIsRunning();
  return server.acknowledged >= awaited && !relaying;
}

/** Whether Python's last run was of the present settings. */
export const isMirrored = () => server.acknowledged === sequence && !actions.length;

// Changing. Values are URL text, and null stands for a default.

/** `stale` names settings that lose their meaning, on any page. `hold` is in force until the release. */
export function move(changes, { stale = [], hold = {} } = {}) {
  clearTimeout(commitTimer);
  sequence += 1;
  forget(stale, sequence);
  for (const [name, text] of Object.entries(changes)) change(homeOf(name), name, text, sequence);
  held = { ...hold, ...held };
  tell("moved");
}

function letGo(then, delay) {
  held = null;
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

const sliderDelay = () => clamp(Math.max(3 * frameTime, 2 * rerunTime), COMMIT_DELAY, LONGEST_DELAY);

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

/** A change that may call for other views, so that frames wait for the page. */
export function choose(changes, stale) {
  halt();
  awaited = sequence + 1;
  move(changes, { stale });
  release();
  commit();
}

/** Takes up what this tab held before it was reloaded. */
export function adopt(kept) {
  for (const [home, query] of Object.entries(kept)) {
    for (const [name, text] of Object.entries(query)) {
      sequence = 1;
      change(home, name, text, sequence);
    }
  }
}

// Talking to Python

/** Tells the server what is on screen. */
export function freeze() {
  halt();
  commit();
}

/** Has Python's handler of `key` act on the settings that are on screen now. Gives its sequence. */
export function act(key, value = null) {
  halt();
  sequence += 1;
  actions.push({ sequence, key, value, page: server.page, query: chosen() });
  commit();
  return sequence;
}

/** Tell the server now, without waiting for the hand to rest. */
export function commit(evenIfUnchanged = false) {
  clearTimeout(commitTimer);
  if (evenIfUnchanged) sequence += 1;
  if (reported === sequence || !send || !server.page) return;
  reported = sequence;
  commitSent ??= performance.now();
  send({
    sequence,
    visitor: server.visitor,
    applied,
    page: server.page,
    homes,
    actions: drawnFor === server.visitor ? actions : [],
  });
}

/** A new session is given the waiting actions once it has its data back, and has drawn the page. */
export function resumeActions(visitor) {
  if (server.acknowledged < reported || scriptIsRunning()) {
    setTimeout(resumeActions, COMMIT_DELAY, visitor);
  } else if (visitor === server.visitor && drawnFor !== visitor) {
    drawnFor = visitor;
    if (actions.length) commit(true);
  }
}

export function connect(sender) {
  send = sender;
  if (!isMoving()) commit();
}

export function receive(next) {
  const isFirst = !server.page;
  if (isFirst) drawnFor = next.visitor;
  let differs = !isFirst && next.visitor !== server.visitor;
  if (differs) [applied, restarted, commitSent] = [0, true, null];
  relaying ||= !isFirst && (server.acknowledged < awaited || next.patches.at(-1)?.serial > applied);
  server = next;
  for (const one of next.patches.filter(({ serial }) => serial > applied)) {
    applied = one.serial;
    // A new session that has had no report knows only the link that this tab first opened.
    if ((restarted && !one.sequence) || !patch(one)) differs = true;
  }
  applied = Math.max(applied, next.heading?.serial ?? 0);
  actions = actions.filter((action) => action.sequence > next.done);
  if (commitSent && next.acknowledged >= reported) {
    rerunTime = performance.now() - commitSent;
    commitSent = null;
  }
  tell("received");
  if (differs || isFirst) commit(differs);
}
