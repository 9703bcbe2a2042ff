// A button that lays out a whole tree and saves it as SVG. It has a worker of its own, so that the
// diagrams on screen need not wait for a large tree.

import { button, html } from "./dom.js";
import { render } from "./graph.js";
import { graphWorker } from "./server.js";

export default function graphDownload(parent) {
  let spec, worker;
  const save = button("", "", download);
  save.classList.add("lab-download");
  const root = parent.appendChild(html("div", { class: "lab" }, save));

  function say(text) {
    save.textContent = save.ariaLabel = text;
    save.disabled = Boolean(worker);
  }

  async function download() {
    worker = graphWorker();
    say(spec.busy);
    const markup = await render(worker, spec.dot);
    worker.terminate();
    worker = null;
    say(markup ? spec.svg : spec.failed);
    if (!markup) return;
    const href = URL.createObjectURL(new Blob([markup], { type: "image/svg+xml" }));
    html("a", { href, download: spec.file }).click();
    URL.revokeObjectURL(href);
  }

  return {
    update(next) {
      spec = next;
      if (!worker) say(spec.svg);
    },
    remove() {
      worker?.terminate();
      root.remove();
    },
  };
}
