// The picture area: columns of live views, and perhaps a low row under them. stage.css lays it out.

import { html, same } from "./dom.js";
import { controlClass } from "./streamlit-internals.js";
import view from "./view.js";

export default function stage(parent) {
  const root = parent.appendChild(html("div", { class: "lab-stage" }));
  const views = new Map(); // by name; one that the next layout has too keeps its picture
  let layout;

  function hostOf(name) {
    if (!views.has(name)) {
      const host = html("div", { class: controlClass(`view-${name}`) });
      views.set(name, { host, ...view(host) });
    }
    return views.get(name).host;
  }

  function drop(name) {
    views.get(name).remove();
    views.delete(name);
  }

  function arrange(columns, footer) {
    const wanted = [...columns.flatMap(([, names]) => names), ...footer];
    for (const name of views.keys()) if (!wanted.includes(name)) drop(name);
    const group = (kind, names) => html("div", { class: kind }, ...names.map(hostOf));
    root.style.setProperty("--columns", columns.map(([width]) => `minmax(0, ${width}fr)`).join(" "));
    root.replaceChildren(
      ...columns.map(([, names]) => group("lab-column", names)),
      ...(footer.length ? [group("lab-footer", footer)] : []),
    );
  }

  return {
    update({ page, columns, footer, lead }) {
      if (!same(layout, [columns, footer])) arrange(columns, footer);
      layout = [columns, footer];
      root.dataset.page = page;
      root.classList.toggle("lab-paired", lead.length > 1);
      root.classList.toggle("lab-several", views.size > 1);
      for (const [name, each] of views) {
        each.host.classList.toggle("lab-lead", lead.includes(name));
        each.host.style.setProperty("--place", lead.indexOf(name) + 1);
        each.update({ page, view: name, height: "100%" });
      }
    },
    remove() {
      for (const name of views.keys()) drop(name);
    },
  };
}
