// The list of pages. On a narrow screen it folds under the present page's name.

import { html, same, textButton } from "./dom.js";
import { pageLink } from "./page-link.js";

export default function navigation(parent) {
  let pages;
  const show = (open) => opener.setAttribute("aria-expanded", open);
  const opener = textButton("", () => show(opener.getAttribute("aria-expanded") !== "true"));
  const list = html("div", { onclick: () => show(false) });
  const onkeydown = ({ key }) => key === "Escape" && show(false);
  const root = parent.appendChild(html("nav", { class: "lab lab-navigation", onkeydown }, opener, list));
  const closeIfElsewhere = ({ target }) => root.contains(target) || show(false);
  document.addEventListener("pointerdown", closeIfElsewhere);
  show(false);
  return {
    update(next) {
      if (!same(pages, next.pages))
        list.replaceChildren(...next.pages.map(([page, name]) => pageLink(page, {}, name)));
      pages = next.pages;
      root.setAttribute("aria-label", next.label);
      for (const [index, [page, name]] of pages.entries()) {
        list.children[index].setAttribute("aria-current", page === next.present && "page");
        if (page === next.present) opener.textContent = name;
      }
    },
    remove: () => document.removeEventListener("pointerdown", closeIfElsewhere),
  };
}
