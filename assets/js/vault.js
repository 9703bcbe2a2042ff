// Keeps the visitor's own data for this tab, and gives it back to a server that has lost it.
//
// Private settings go in sessionStorage. A file is too large for that, and IndexedDB outlives the tab; so
// IndexedDB gets the file sealed, and the key stays in sessionStorage.

import { html } from "./dom.js";
import { sendOwn } from "./server.js";
import * as settings from "./settings.js";

const NAME = "boundary-lab";
const AWAY = 10 * 60e3; // browsers bring sessionStorage back with a reopened tab, so it expires
const ABANDONED = 24 * 3600e3; // a sealed file this old is cleared away; a tab that is still open makes another
const RETRY = 3000;
const otherTabs = new BroadcastChannel(NAME); // a duplicated tab shares its sealed file with the original

let kept = recall(); // { values, of, file: { id, key, record }, runs, left }
let served = ""; // the server's session that has been given what was kept
let busy = false;
let warned = false;

function recall() {
  try {
    const found = JSON.parse(sessionStorage.getItem(NAME)) ?? {};
    return Date.now() - found.left > AWAY ? {} : { ...found, left: undefined };
  } catch {
    return {}; // storage is switched off
  }
}

function keep(changes) {
  kept = { ...kept, ...changes };
  try {
    if (kept.file || kept.runs || Object.keys(kept.values ?? {}).length)
      sessionStorage.setItem(NAME, JSON.stringify(kept));
    else sessionStorage.removeItem(NAME);
  } catch {
    if (kept.values?.recipe || kept.values?.drawn || kept.runs) warn();
  }
}

export const keptRuns = () => kept.runs;
export const keepRuns = (runs) => keep({ runs });

/** Runs one request on the store of sealed files, whose keys are [time, id]. */
function files(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", mode);
      const request = ask(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

function panel(...parts) {
  const element = html("div", { class: "lab lab-progress", role: "status" }, ...parts);
  document.querySelector(".lab-bridge")?.append(element);
  return element;
}

function warn() {
  if (warned) return;
  warned = true;
  const close = { type: "button", class: "lab-button", onclick: () => note.remove() };
  const note = panel(settings.word("not_kept"), html("button", close, settings.word("dismiss")));
}

const privateValues = () =>
  Object.fromEntries(
    Object.entries(settings.chosen()).filter(([name]) => settings.state().private.includes(name)),
  );

function dataShown() {
  const { data, own, sketch } = settings.chosen();
  return [data, own, sketch].join("/");
}

async function restore() {
  const { visitor, holding } = settings.state();
  const { file } = kept;
  const sealed =
    file && !holding && (await files("readonly", (all) => all.get(file.record)).catch(() => null));
  if (sealed) {
    const note = panel(settings.word("restoring"));
    try {
      const response = await sendOwn("unseal", { "x-id": file.id, "x-key": file.key }, sealed);
      if (response.status === 422) note.textContent = (await response.json()).text;
      if (!response.ok && response.status !== 400) throw new Error(`The server answered ${response.status}`);
    } catch {
      await new Promise((resume) => setTimeout(resume, RETRY));
      return;
    } finally {
      note.remove();
    }
  }
  if (!holdsOwnData()) return;
  // A query point and a zoom belong to the data that they were set on.
  const { recipe, drawn } = kept.values ?? {};
  const values = kept.of === dataShown() ? kept.values : JSON.parse(JSON.stringify({ recipe, drawn }));
  served = visitor;
  if (!Object.keys(values ?? {}).length) return;
  settings.set({ ...values, ...privateValues() });
  settings.commit();
}

async function keepFile() {
  const { holding } = settings.state();
  const before = kept.file;
  if (holding) {
    if (before?.id === holding && (await files("readonly", (all) => all.count(before.record)))) return;
    const response = await sendOwn("seal", { "x-id": holding }).catch(() => null);
    // Bytes, since WebKit stores no Blob in a private session.
    const sealed = response?.ok && (await response.arrayBuffer().catch(() => null));
    if (!sealed) return;
    const record = [Date.now(), holding];
    await files("readwrite", (all) => all.put(sealed, record));
    keep({ file: { id: holding, key: response.headers.get("x-key"), record } });
  } else if (settings.chosen().recipe) return;
  else keep({ file: undefined });
  if (!before) return;
  await files("readwrite", (all) => all.delete(before.record));
  otherTabs.postMessage("deleted");
}

const holdsOwnData = () => settings.state().private.includes("recipe");

async function sync() {
  if (!holdsOwnData()) return;
  const before = settings.state();
  const restoring = served !== before.visitor;
  if (!restoring) keep({ values: privateValues(), of: dataShown() });
  if (busy) return;
  busy = true;
  await (restoring ? restore() : keepFile().catch(warn));
  busy = false;
  if (restoring || before !== settings.state()) sync();
}

export function startVault() {
  if (startVault.started) return;
  startVault.started = true;
  keep({});
  files("readwrite", (all) => all.delete(IDBKeyRange.upperBound([Date.now() - ABANDONED]))).catch(() => {});
  settings.listen((event) => {
    if (event === "moved") return;
    // Until the data is back, the server takes it for missing.
    const { visitor, acknowledged } = settings.state();
    const awaited = served !== visitor || (!acknowledged && event === "released");
    document.documentElement.classList.toggle("lab-restoring", awaited && kept.of === dataShown());
    sync();
  });
  document.addEventListener("visibilitychange", () => document.hidden || sync());
  otherTabs.onmessage = sync;
  addEventListener("pagehide", () => keep({ left: Date.now() }));
  addEventListener("pageshow", () => keep({ left: undefined }));
}
