// All that our modules know of Streamlit's page. None of it is public, so check it on raising Streamlit's version.
// What must run before Streamlit is inline: shell.html sets `window.__streamlit`, and theme.js its stored theme.

const CONNECTION = "data-test-connection-state";
const GRID = "[data-testid=stDataFrame], .gdg-clip-region";

const app = () => document.querySelector(`[${CONNECTION}]`);
const page = () => document.querySelector("[data-testid=stMain]");

export const hasStarted = () => Boolean(app());
export const isConnected = () => app()?.getAttribute(CONNECTION) === "CONNECTED";
export const scriptIsRunning = () => Boolean(document.querySelector("[data-test-script-state=running]"));

/** Calls back each time that the connection returns, until the returned function is called. */
export function onReconnect(callback) {
  const changes = new MutationObserver(() => isConnected() && callback());
  if (hasStarted()) changes.observe(app(), { attributeFilter: [CONNECTION] });
  return () => changes.disconnect();
}

/** Has Streamlit's router open the page that the address names. */
export const followAddress = (state) => dispatchEvent(new PopStateEvent("popstate", { state }));

export const scrollToTop = () => page()?.scrollTo(0, 0);

/** The class of the box around a setting's control. */
export const controlClass = (name) => `st-key-${name}`;
export const isInControl = (target, name) => Boolean(target.closest?.(`.${controlClass(name)}`));

export const isInGrid = (target) => Boolean(target.closest?.(GRID));
export const cellEditorIsOpen = () => Boolean(document.querySelector(".gdg-input"));
