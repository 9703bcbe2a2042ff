// A link to copy, and its QR code, which a click enlarges for the back of the room.

import { html } from "./dom.js";
import { word } from "./settings.js";

export default function link(parent) {
  let words;
  const box = html("input", { type: "text", readonly: "", onfocus: () => box.select() });
  const copy = html("button", {
    type: "button",
    class: "lab-button",
    "aria-live": "polite",
    onclick: copyIt,
  });
  const [small, large] = [html("img"), html("img")];
  const caption = html("p");
  const poster = html("dialog", { class: "lab-poster", onclick: () => poster.close() }, large, caption);
  const code = html("button", { type: "button", class: "lab-qr", onclick: () => poster.showModal() }, small);
  const root = html(
    "div",
    { class: "lab lab-link" },
    html("div", { class: "lab-line" }, box, copy),
    code,
    poster,
  );
  parent.append(root);

  // navigator.clipboard exists only on HTTPS and localhost, and a classroom is neither.
  function copyIt() {
    box.focus();
    box.setSelectionRange(0, box.value.length); // iOS ignores select()
    const copied = document.execCommand("copy");
    copy.textContent = copied ? word("copied") : word("not_copied");
    if (copied) copy.focus();
  }

  return {
    update(next) {
      words = next.words;
      if (box.value !== next.address) copy.textContent = word("copy");
      box.value = caption.textContent = next.address;
      for (const named of [box, poster]) named.setAttribute("aria-label", words.link);
      small.alt = large.alt = code.title = words.qr;
      code.hidden = !next.qr;
      if (next.qr) small.src = large.src = next.qr;
    },
    remove: () => root.remove(),
  };
}
