// A link to copy, and its QR code, which a click enlarges for the back of the room.

import { copyButton } from "./clipboard.js";
import { html } from "./dom.js";
import { word } from "./settings.js";

export default function link(parent) {
  const box = html("input", { type: "text", readonly: "", onfocus: () => box.select() });
  const copy = copyButton(() => {
    box.focus();
    box.setSelectionRange(0, box.value.length); // iOS ignores select()
  });
  const [small, large] = [html("img"), html("img")];
  const caption = html("p");
  const poster = html("dialog", { class: "lab-poster", onclick: () => poster.close() }, large, caption);
  const code = html("button", { type: "button", class: "lab-qr", onclick: () => poster.showModal() }, small);
  const line = html("div", { class: "lab-line" }, box, copy);
  parent.append(html("div", { class: "lab lab-link" }, line, code, poster));

  return {
    update({ words, address, qr }) {
      if (box.value !== address) copy.textContent = word("copy");
      box.value = caption.textContent = address;
      for (const named of [box, poster]) named.setAttribute("aria-label", words.link);
      small.alt = large.alt = code.title = words.qr;
      code.hidden = !qr;
      if (qr) small.src = large.src = qr;
    },
  };
}
