// Lays out DOT with Graphviz, off the page's thread.

import { instance } from "../vendor/viz.js";

let graphviz = instance();

self.onmessage = async ({ data: { dot, format }, ports: [port] }) => {
  try {
    port.postMessage((await graphviz).render(dot, { format }).output);
  } catch {
    graphviz = instance(); // one that ran out of stack or memory cannot be used again
    port.postMessage(undefined);
  }
};
