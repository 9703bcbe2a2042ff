// Light or dark. Streamlit reads its theme only as it starts, so this reloads; the tab keeps its settings.

import { button, entitle, html, svg } from "./dom.js";
import { freeze } from "./settings.js";

const KEY = "boundary-lab-theme"; // theme.js hands it to Streamlit

export default function themeSwitch(parent) {
  function flip() {
    const [systemIsDark, isDark] = [
      matchMedia("(prefers-color-scheme: dark)").matches,
      getComputedStyle(opener).colorScheme === "dark",
    ];
    freeze();
    localStorage.setItem(KEY, JSON.stringify(isDark !== systemIsDark ? "System" : isDark ? "Light" : "Dark"));
    location.reload();
  }
  const icon = svg(
    "svg",
    { viewBox: "0 0 16 16" },
    svg("circle", { cx: 8, cy: 8, r: 6.5, fill: "none" }),
    svg("path", { d: "M8 1.5a6.5 6.5 0 0 1 0 13z" }),
  );
  const opener = button("", icon, flip);
  parent.append(html("div", { class: "lab lab-theme" }, opener));
  return { update: ({ label }) => entitle(opener, label) };
}
