// The app's server as a source of frames, with a progress bar for those that take a while.

import { checkAdmission } from "./connection.js";
import { html, statusPanel, textButton } from "./dom.js";
import { state, word } from "./settings.js";
import { unpack } from "./wire.js";

export { linkIsSlow } from "./network.js";

const POLL = 300;
const SLOW = 300; // work that takes longer shows its progress

export const address = (path) => new URL(`../${path}`, import.meta.url);

export async function frames(order, signal) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(address("frames"), {
    method: "POST",
    headers,
    body: JSON.stringify(order),
    signal,
  });
  if (response.status === 403) checkAdmission();
  if (response.status !== 200) throw new Error(`The server answered ${response.status}`);
  return unpack(await response.arrayBuffer());
}

/** A request to a `receiver` of ui/toolkit/receiver.py, whose work stops when the request is dropped. */
export const sendOwn = (route, headers, body, signal, id = "") =>
  fetch(address(`own/${route}`), {
    method: "POST",
    headers: { "x-visitor": state().visitor, "x-lang": state().lang, "x-work": id, ...headers },
    body,
    signal,
  });

/** Shows how far the request `id` has come, until the returned function is called. */
export function watch(id, cancel) {
  const text = html("span", {}, word("working"));
  const bar = html("progress", { max: 1, "aria-label": word("working") });
  const panel = statusPanel(text, bar, textButton(word("cancel"), cancel));

  const timer = setInterval(async () => {
    try {
      const { compiled, done } = await (await fetch(address(`progress?id=${id}`))).json();
      text.textContent = word(compiled < 1 ? "compiling" : "working");
      const share = compiled < 1 ? compiled : done;
      if (share) bar.value = share;
      else bar.removeAttribute("value");
    } catch {
      text.textContent = word("offline");
    }
  }, POLL);

  return () => {
    clearInterval(timer);
    panel.remove();
  };
}

/** Runs `work(id)`, and shows the progress of the request `id` if that is slow. */
export async function withProgress(work, cancel) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  let unwatch;
  const timer = setTimeout(() => (unwatch = watch(id, cancel)), SLOW);
  try {
    return await work(id);
  } finally {
    clearTimeout(timer);
    unwatch?.();
  }
}

export function loadPlotly() {
  return new Promise((onload, onerror) => {
    document.head.append(html("script", { src: address("vendor/plotly.js"), onload, onerror }));
  });
}

export const graphWorker = () => new Worker(address("js/graph-worker.js"), { type: "module" });
