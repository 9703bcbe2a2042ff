// The settings as the browser knows them: the server's, overlaid with changes that it has yet to acknowledge.
// Values are URL text; null stands for a default. ui/session.py is the other half.

const COMMIT_DELAY = 250; // so that a held arrow key or a quick second drag costs one rerun

let server = { page: "", query: {}, private: [], main: null, words: {} };
let send = () => {};
let sequence = 0;
let commitTimer;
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

export function release() {
  held = {};
  writeAddress();
  clearTimeout(commitTimer);
  commitTimer = setTimeout(commit, COMMIT_DELAY);
  tell("released");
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
  send({ page: server.page, sequence, changes });
}

export function receive(next, sender) {
  const samePage = next.page === server.page;
  const restarted = samePage && next.visitor !== server.visitor;
  const before = chosen();
  [server, send] = [next, sender];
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
