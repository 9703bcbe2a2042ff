// Stands in for server.js in an exported page, where frames and libraries come out of the file itself.

import { html } from "./dom.js";
import { state } from "./settings.js";
import { unpack } from "./wire.js";

let unwrap, main, held;

/** `notches` are the values of the slider `name` that the file has frames for, in order. */
export function stock(unwrapper, name, notches) {
  [unwrap, main] = [unwrapper, name];
  held = unwrap("frames")
    .arrayBuffer()
    .then((buffer) => new Map(unpack(buffer).map((frame, index) => [notches[index], frame])));
}

export async function frames({ query, ahead }) {
  const all = await held;
  return (ahead ?? [query[main] ?? state().main.default]).map((value) => all.get(value));
}

export const linkIsSlow = () => false;

export const withProgress = (work) => work("");

export async function loadPlotly() {
  document.head.append(html("script", {}, await unwrap("plotly").text()));
}

/** Runs in the worker. A page opened from a file may start no module worker, but a plain one may import. */
function boot() {
  const early = [];
  const address = (source) => `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`;
  self.onmessage = async (event) => {
    const { viz, worker } = event.data;
    if (!viz) return early.push(event);
    self.viz = await import(address(viz));
    await import(address(worker.replace(/import (\{.*\}) from ".*viz.js"/, "const $1 = self.viz")));
    early.forEach(self.onmessage);
  };
}

export function graphWorker() {
  const started = new Worker(URL.createObjectURL(new Blob([`(${boot})()`], { type: "text/javascript" })));
  Promise.all([unwrap("viz").text(), unwrap("worker").text()]).then(([viz, worker]) =>
    started.postMessage({ viz, worker }),
  );
  return started;
}
