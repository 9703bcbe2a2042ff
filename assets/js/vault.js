// Keeps this tab's settings and own data through a reload, and gives its file back to a server that has lost it.
//
// Settings go in sessionStorage. A file is too large for that, and IndexedDB outlives the tab; so
// IndexedDB gets the file sealed, and the key stays in sessionStorage.

import { sleep } from "./basics.js";
import { statusPanel, textButton } from "./dom.js";
import { homes, SHARED } from "./homes.js";
import { sendOwn } from "./server.js";
import * as settings from "./settings.js";

const NAME = "boundary-lab";
const AWAY = 10 * 60e3; // browsers bring sessionStorage back with a reopened tab, so it expires
const ABANDONED = 24 * 3600e3; // a sealed file this old is cleared away; a tab that is still open makes another
const RETRY = 3000;
const otherTabs = new BroadcastChannel(NAME); // a duplicated tab shares its sealed file with the original

let kept = recall(); // { homes, address, file: { id, key, record }, runs, left }
let served = ""; // the server's session that has been given what was kept
let returned = false; // the file has been given back, and the server has yet to say so
let busy = false;
let warned = false;

const own = () => homes[SHARED] ?? {};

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
    sessionStorage.setItem(NAME, JSON.stringify(kept));
  } catch {
    if (own().recipe || own().drawn || kept.runs) warn();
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

function warn() {
  if (warned) return;
  warned = true;
  const note = statusPanel(
    settings.word("not_kept"),
    textButton(settings.word("dismiss"), () => note.remove()),
  );
}

async function restore() {
  const { visitor, holding } = settings.state();
  const { file } = kept;
  const sealed =
    file && !holding && (await files("readonly", (all) => all.get(file.record)).catch(() => null));
  if (sealed) {
    const note = statusPanel(settings.word("restoring"));
    try {
      const response = await sendOwn("unseal", { "x-id": file.id, "x-key": file.key }, sealed);
      returned = response.ok;
      if (response.status === 422) note.textContent = (await response.json()).text;
      if (!response.ok && response.status !== 400) throw new Error(`The server answered ${response.status}`);
    } catch {
      await sleep(RETRY);
      return;
    } finally {
      note.remove();
    }
  }
  served = visitor;
  if (kept.file && !holding) settings.commit(true);
  settings.resumeActions(visitor);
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
  } else if (own().recipe) return;
  else keep({ file: undefined });
  if (!before) return;
  await files("readwrite", (all) => all.delete(before.record));
  otherTabs.postMessage("deleted");
}

async function sync() {
  const before = settings.state();
  const restoring = served !== before.visitor;
  if (busy) return;
  busy = true;
  await (restoring ? restore() : keepFile().catch(warn));
  busy = false;
  if (restoring || before !== settings.state()) sync();
}

export function startVault() {
  if (startVault.started) return;
  startVault.started = true;
  // Another address is a link, which brings its own settings.
  const { recipe, drawn, pinned } = kept.homes?.[SHARED] ?? {};
  const documents = JSON.parse(JSON.stringify({ [SHARED]: { recipe, drawn, pinned } }));
  settings.adopt(kept.address === location.href ? kept.homes : documents);
  files("readwrite", (all) => all.delete(IDBKeyRange.upperBound([Date.now() - ABANDONED]))).catch(() => {});
  settings.listen((event) => {
    if (event === "moved" || event === "frozen") return;
    keep({ homes, address: location.href });
    // Until the data is back, the server takes it for missing.
    const { visitor, acknowledged, holding } = settings.state();
    const awaited = served !== visitor || !acknowledged || (returned && !holding);
    if (holding) returned = false;
    const hasOwnData = Boolean(own().recipe || own().drawn);
    document.documentElement.classList.toggle("lab-restoring", awaited && hasOwnData);
    sync();
  });
  document.addEventListener("visibilitychange", () => document.hidden || sync());
  otherTabs.onmessage = sync;
  addEventListener("pagehide", () => keep({ left: Date.now() }));
  addEventListener("pageshow", () => keep({ left: undefined }));
}
