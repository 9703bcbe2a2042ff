// Long work that is no frame: its progress shows, and Cancel stops it.

import { sendOwn, watch, withProgress } from "./server.js";
import { state } from "./settings.js";
import { scriptIsRunning } from "./streamlit-internals.js";

const POLL = 300;
const SLOW_RUN = 1000;

/** Runs `work(signal, id)` under the progress panel. It gives undefined if the visitor cancels. */
export async function watched(work) {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  try {
    return await withProgress((id) => work(controller.signal, id), cancel);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  }
}

/** Sends a file under the progress panel, and gives the server's answer; {} if the visitor cancels. */
export const sendWatched = async (route, headers, file) =>
  (await watched(async (signal, id) => (await sendOwn(route, headers, file, signal, id)).json())) ?? {};

/** Shows the progress of Streamlit's slow runs (ui/web/reruns.py), until the returned function is called. */
export function watchRuns() {
  let since, unwatch;
  const timer = setInterval(() => {
    since = scriptIsRunning() ? (since ?? performance.now()) : undefined;
    const slow = performance.now() - since > SLOW_RUN;
    if (slow && !document.querySelector(".lab-progress progress")) unwatch = watch(state().run, () => {});
    else if (!slow || document.querySelectorAll(".lab-progress progress").length > 1) {
      unwatch?.();
      unwatch = undefined;
    }
  }, POLL);
  // Any panel's Cancel: a slow run and a slow frame mostly wait for one fit, which either would keep going.
  const cancel = ({ target }) => {
    if (target.matches?.(".lab-progress progress ~ button") && scriptIsRunning())
      sendOwn("cancel").catch(() => {});
  };
  document.addEventListener("click", cancel, true);
  return () => {
    clearInterval(timer);
    unwatch?.();
    document.removeEventListener("click", cancel, true);
  };
}
