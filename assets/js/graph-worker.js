// Lays out DOT with Graphviz, off the page's thread.

import { instance } from "../vendor/viz.js";

const graphviz = instance();

self.onmessage = async ({ data: dot, ports: [port] }) => {
  port.postMessage((await graphviz).render(dot, { format: "svg_inline" }).output);
};
