// Sends a chosen, dropped or pasted table to the server. If it cannot be read, nothing else changes.

import { button, entitle, html, textButton } from "./dom.js";
import { toggleHelp } from "./help.js";
import { act, listen, word } from "./settings.js";
import { scrollToTop } from "./streamlit-internals.js";
import { sendWatched } from "./waiting.js";

export default function upload(parent) {
  let spec, sent;
  const chooser = html("input", { type: "file", hidden: "", onchange: () => send(chooser.files[0]) });
  const choose = textButton("", () => chooser.click());
  const kinds = html("span", { class: "lab-hint" });
  const about = button("", "?", () => toggleHelp(about, kinds.textContent));
  const text = html("textarea", {
    rows: 1,
    spellcheck: "false",
    autocomplete: "off",
    oninput: typed,
    onpaste,
  });
  const use = textButton("", sendText);
  const status = html("div", { class: "lab-outcome", role: "status" });
  const line = html("div", { class: "lab-line" }, choose, chooser, about, text, use);
  const ondragover = (event) => event.preventDefault();
  const root = html("div", { class: "lab lab-upload", ondragover, ondrop }, line, kinds, status);
  parent.append(root);
  // The words may arrive after this element does.
  const nameAbout = () => entitle(about, word("which_files"));
  const unlisten = listen((event) => event === "received" && nameAbout());
  nameAbout();

  function ondrop(event) {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    send(event.dataTransfer.files[0]);
  }

  function typed(event) {
    use.hidden = !text.value;
    if (event?.inputType === "insertFromPaste") sendText();
  }

  // Refused text stays, to be mended by hand. Until it is, a paste takes its place.
  function onpaste() {
    if (text.value === sent) text.select();
  }

  function sendText() {
    sent = text.value;
    // A last line break, so that a short last row is not taken for a file that was cut off.
    send(new File([text.value, "\n"], word("pasted_name")));
  }

  async function send(file, decimal = "") {
    if (!file) return;
    const say = status.replaceChildren.bind(status);
    const headers = { "x-decimal": decimal, "x-name": encodeURIComponent(file.name) };
    chooser.value = "";
    if (file.size > spec.largest) return say(spec.tooLarge);
    say(word("reading"));
    choose.disabled = use.disabled = true;
    try {
      const answer = await sendWatched("offer", headers, file);
      const retry = (name, mark) => textButton(word(name), () => send(file, mark));
      if (answer.recipe) {
        say();
        if (text.value === sent) text.value = "";
        typed();
        act("upload", answer.recipe);
        scrollToTop(); // where the table is about to appear
      } else if (answer.mark) {
        const [seen, other] = answer.mark === "." ? [".", ","] : [",", "."];
        say(answer.text, retry("decimal_mark", seen), retry("thousands_mark", other));
      } else say(answer.text ?? "");
    } catch {
      say(word("upload_failed"));
    }
    choose.disabled = use.disabled = false;
  }

  return {
    update(next) {
      spec = next;
      const { words } = spec;
      choose.textContent = words.upload;
      choose.title = kinds.textContent = words.upload_kinds;
      about.hidden = spec.paste;
      text.placeholder = words.paste_here;
      text.setAttribute("aria-label", words.paste_here);
      use.textContent = words.use_pasted;
      text.hidden = kinds.hidden = !spec.paste;
      root.classList.toggle("lab-wide", spec.paste);
      typed();
    },
    remove: unlisten,
  };
}
