// Says why a tab is not connected: the server is away, it refuses the tab, or a proxy drops the WebSocket.

import { html } from "./dom.js";
import { hasStarted, isConnected } from "./streamlit-internals.js";

const EVERY = 2000;
const PATIENCE = 6; // checks that a first connection may take

let refusal;
let everConnected = false;
let answered = 0;

function show(reason) {
  for (const id of ["lab-no-server", "lab-no-socket"]) {
    document.getElementById(id).style.display = id === reason ? "" : "none";
  }
}

/** Asks for this page again, and shows the server's refusal over it, if that is the answer. */
export async function checkAdmission() {
  const response = await fetch(location.href, { method: "POST" }); // a POST tells the server the tab's origin
  if (response.status === 403) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    refusal ??= document.body.appendChild(html("dialog", { class: "lab-alert" }, page.querySelector("main")));
    if (!refusal.open) refusal.showModal();
  } else if (response.ok) refusal?.close();
  return response.status;
}

async function watch() {
  if (isConnected()) {
    everConnected = true;
    show(null);
  } else if (hasStarted()) {
    const status = await checkAdmission().catch(() => 0);
    if (status === 204) show(!everConnected && ++answered > PATIENCE ? "lab-no-socket" : null);
    else show(status === 403 ? null : "lab-no-server");
  }
  setTimeout(watch, EVERY);
}

setTimeout(watch, EVERY);
