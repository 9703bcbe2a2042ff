// Every page's settings, as URL text. One home holds those that follow the visitor, and each page has another.

export const SHARED = "shared";

export const homes = {};
const touched = new Map(); // by "home.name": the sequence of the visitor's last change

function put(home, name, text) {
  homes[home] ??= {};
  if (text === null) delete homes[home][name];
  else homes[home][name] = String(text);
}

/** The visitor's own change; null returns a setting to its default. */
export function change(home, name, text, sequence) {
  put(home, name, text);
  touched.set(`${home}.${name}`, sequence);
}

/** On every page, or on one where it is named, as in "knn.k". */
export function forget(names, sequence) {
  for (const [name, page] of names.map((name) => name.split(".").reverse())) {
    for (const home of Object.keys(homes)) if (!page || page === home) change(home, name, null, sequence);
  }
}

/** The server's changes, but for those that the visitor has overtaken. Gives whether it took them all. */
export function patch({ changes, sequence }) {
  let whole = true;
  for (const [home, changed] of Object.entries(changes)) {
    for (const [name, text] of Object.entries(changed)) {
      if (touched.get(`${home}.${name}`) > sequence) whole &&= (homes[home][name] ?? null) === text;
      else put(home, name, text);
    }
  }
  return whole;
}
