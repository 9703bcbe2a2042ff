// Sends a saved experiment to the server. If it is refused, the reason shows and nothing else changes.

import { html, textButton } from "./dom.js";
import { act, word } from "./settings.js";
import { sendWatched } from "./waiting.js";

export default function open(parent) {
  let spec;
  const chooser = html("input", { type: "file", accept: ".json", hidden: "", onchange: send });
  const choose = textButton("", () => chooser.click());
  const status = html("div", { class: "lab-outcome", role: "status" });
  const line = html("div", { class: "lab-line" }, choose, chooser);
  parent.append(html("div", { class: "lab lab-upload" }, line, status));

  async function send() {
    const [file] = chooser.files;
    if (!file) return;
    chooser.value = "";
    status.textContent = file.size > spec.largest ? spec.tooLarge : word("reading");
    if (file.size > spec.largest) return;
    try {
      const { text, offered } = await sendWatched("experiment", {}, file);
      status.textContent = text ?? "";
      if (offered) act("open_experiment");
    } catch {
      status.textContent = word("upload_failed");
    }
  }

  return {
    update(next) {
      spec = next;
      choose.textContent = spec.label;
    },
  };
}
