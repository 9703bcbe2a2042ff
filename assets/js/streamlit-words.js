// Streamlit speaks only English. Its words are replaced in place, from `live.streamlit` in the locales.

import { listen, word } from "./settings.js";

const SKIP_LINK = '[data-testid="stSkipToContent"]';
// Not the cells or the columns' names, which hold a user's text.
const GRID_TEXTS = `[data-testid="stTooltipContent"], [data-testid="stDataFrameColumnMenu"] [role="menuitem"],
  [data-testid="stDataFrameColumnVisibilityMenu"] > div > :first-child, .gdg-search-status`;
const GRID_CONTROLS = `[data-testid="stDataFrame"] :is(button, input), [data-testid="stDataFrameColumnMenu"] button`;

const originals = new WeakMap(); // of text and attribute nodes: { english, shown }

function translate(node) {
  const known = originals.get(node);
  const english = known?.shown === node.nodeValue ? known.english : node.nodeValue;
  const shown = word(`streamlit.${english}`) || english;
  originals.set(node, { english, shown });
  if (node.nodeValue !== shown) node.nodeValue = shown;
}

function translateTexts(selector) {
  for (const element of document.querySelectorAll(selector)) {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) translate(texts.currentNode);
  }
}

listen((event) => event === "received" && translateTexts(SKIP_LINK));

/** The grid's menus and tips come and go, so the page is watched while it is there. Gives a function that stops. */
export function translateGrid() {
  function all() {
    translateTexts(GRID_TEXTS);
    for (const { attributes } of document.querySelectorAll(GRID_CONTROLS)) {
      [attributes["aria-label"], attributes.title, attributes.placeholder].filter(Boolean).forEach(translate);
    }
  }
  const observer = new MutationObserver(all);
  observer.observe(document.body, { childList: true, subtree: true });
  all();
  return () => observer.disconnect();
}
