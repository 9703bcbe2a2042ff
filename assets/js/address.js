// Keeps the address bar and the browser's history in step with the settings.

import { FIRST_PAGE } from "./page-link.js";
import * as settings from "./settings.js";
import { followAddress } from "./streamlit-internals.js";

let turned = ""; // the last of the server's headings that was followed

const here = () => location.pathname.split("/").pop() || FIRST_PAGE;

function search() {
  const hidden = settings.state().private;
  const shown = Object.entries(settings.chosen()).filter(([name]) => !hidden.includes(name));
  const query = new URLSearchParams(shown).toString().replaceAll("%2C", ",").replaceAll("%7E", "~");
  return query && `?${query}`;
}

function write() {
  if (here() !== settings.state().page || search() === location.search) return;
  try {
    // Replaced, not pushed: Back should leave the page, not replay a drag.
    history.replaceState(history.state, "", location.pathname + search());
  } catch {
    // Safari limits how often. The next run's news writes it.
  }
}

/** One entry in the history, where Streamlit's own switch of page would make two and wipe the first. */
function turn() {
  const { heading, visitor } = settings.state();
  if (!heading || turned === `${visitor}/${heading.serial}`) return;
  turned = `${visitor}/${heading.serial}`;
  if (here() !== heading.page)
    history[heading.replaces ? "replaceState" : "pushState"]({}, "", heading.page + search());
  followAddress({ ours: true });
}

settings.listen((event) => {
  if (event === "received") turn();
  if (event === "released" || (event === "received" && !settings.isMoving())) write();
});

// Ahead of Streamlit's listener, so that its rerun carries the action.
addEventListener(
  "popstate",
  ({ state }) => state?.ours || settings.act("back", { page: here(), search: location.search.slice(1) }),
  true,
);
