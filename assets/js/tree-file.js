// A button that fetches a whole tree's DOT source, lays it out and saves it as SVG. It has a worker of its own,
// so that the diagrams on screen need not wait for a large tree.

import file, { addressOf, Refusal } from "./file.js";
import { graphWorker } from "./server.js";
import { render } from "./tree-layout.js";

async function asSvg(href, spec, signal) {
  const dot = await (await fetch(href, { signal })).text();
  const worker = graphWorker();
  const cancelled = new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
  const markup = await Promise.race([render(worker, dot, "svg"), cancelled]);
  worker.terminate();
  if (!markup) throw new Refusal(spec.failed);
  return addressOf(markup, spec.name, signal);
}

export default (parent) => file(parent, asSvg);
