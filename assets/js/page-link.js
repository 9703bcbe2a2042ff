// A link to another of the app's pages, which keeps the tab's settings and its session.

import { html } from "./dom.js";
import { freeze } from "./settings.js";
import { followAddress, isConnected, scrollToTop } from "./streamlit-internals.js";

export const FIRST_PAGE = "start";

export function pageLink(page, attributes, ...children) {
  const href = page === FIRST_PAGE ? "./" : page;
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || !isConnected()) return;
    event.preventDefault();
    if (event.currentTarget.pathname === location.pathname) return;
    freeze();
    history.pushState({}, "", href);
    followAddress({ ours: true });
    scrollToTop();
  }
  return html("a", { href, onclick, ...attributes }, ...children);
}

export default function link(parent) {
  const root = parent.appendChild(html("div", { class: "lab lab-line lab-act" }));
  return {
    update({ page, label, look }) {
      if (root.textContent !== label)
        root.replaceChildren(pageLink(page, { class: `lab-button lab-${look}-look` }, label));
    },
  };
}
