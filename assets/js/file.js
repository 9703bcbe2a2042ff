// A button that has the server make a file, and then saves it. ui/toolkit/downloads.py is the other half.

import { sleep } from "./basics.js";
import { html } from "./dom.js";
import { address, sendOwn } from "./server.js";
import * as settings from "./settings.js";
import { watched } from "./waiting.js";

const RETRY = 100;
const NOT_OFFERED = 409; // a rerun has yet to reach the button

/** The reason why the server gave no file, in the visitor's words. */
export class Refusal extends Error {}

async function ticketIn(response) {
  const { ticket, text } = await response.json();
  if (!ticket) throw new Refusal(text);
  return address(`own/file/${ticket}`);
}

const save = (href) => html("a", { href, download: "" }).click();

/** An address for a file that was made in the browser, since some WebViews cannot save a blob. */
export const addressOf = async (content, name, signal) =>
  ticketIn(await sendOwn("send-back", { "x-name": encodeURIComponent(name) }, content, signal));

/** `finish(href, spec, signal)` may turn the server's file into another, and gives that one's address. */
export default function file(parent, finish = (href) => href) {
  let spec;
  const button = html("button", { type: "button", class: "lab-button lab-download", onclick: download });
  const status = html("div", { class: "lab-outcome", role: "status", hidden: "" });
  const root = parent.appendChild(html("div", { class: "lab" }, button, status));

  /** The file is that of the settings on screen, so the server must have heard of the last drag. */
  async function made(signal, id) {
    settings.freeze();
    while (root.isConnected) {
      signal.throwIfAborted();
      if (settings.isMirrored()) {
        const response = await sendOwn("download", { "x-download": spec.key }, null, signal, id);
        if (response.status !== NOT_OFFERED) return finish(await ticketIn(response), spec, signal);
      }
      await sleep(RETRY);
    }
  }

  async function download() {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", true);
    status.hidden = true;
    try {
      const href = await watched(made);
      if (href) save(href);
    } catch (error) {
      status.textContent = error instanceof Refusal ? error.message : settings.word("download_failed");
      status.hidden = false;
    }
    button.removeAttribute("aria-busy");
  }

  return {
    update(next) {
      spec = next;
      button.textContent = spec.label;
      button.style.width = spec.wide ? "100%" : "";
    },
  };
}
