// Copies by selecting: navigator.clipboard exists only on HTTPS and localhost, and a classroom is neither.

import { textButton } from "./dom.js";
import { word } from "./settings.js";

/** A button that copies what `select()` selects, and says whether it could. */
export function copyButton(select) {
  const button = textButton(word("copy"), () => {
    select();
    const copied = document.execCommand("copy");
    button.textContent = word(copied ? "copied" : "not_copied");
    if (copied) button.focus();
  });
  button.setAttribute("aria-live", "polite");
  return button;
}
