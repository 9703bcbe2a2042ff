// A card that comes with the page, where a live view would ask for its own.

import { cardPainter } from "./cards.js";
import { html } from "./dom.js";

export default function card(parent) {
  const root = parent.appendChild(html("div", { class: "lab lab-view" }));
  const painter = cardPainter(root);
  return { update: ({ picture }) => painter.paint(picture) };
}
