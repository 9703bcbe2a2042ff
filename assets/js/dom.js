// Elements from plain values. Children that are strings become text, so nothing here parses markup.

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const textButton = (text, onclick) =>
  html("button", { type: "button", class: "lab-button", onclick }, text);

/** A button whose face is a sign, which `label` names. */
export const button = (label, face, onclick) =>
  html("button", { type: "button", class: "lab-button", title: label, "aria-label": label, onclick }, face);

/** Names a control that shows only a sign. By attribute: Firefox 115, the last for Windows 7, has no `ariaLabel`. */
export function entitle(element, label) {
  element.title = label;
  element.setAttribute("aria-label", label);
}

/** Leaves the same text alone, since a screen reader repeats any change. */
export function setText(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows a panel over the page, until it is removed. */
export function statusPanel(...children) {
  const panel = html("div", { class: "lab lab-progress", role: "status" }, ...children);
  document.querySelector(".lab-bridge")?.append(panel);
  return panel;
}

export const isPressKey = (key) => key === "Enter" || key === " ";

/** Streamlit sets its theme's variables on each component, so an element outside them copies `source`'s. */
export function wearTheme(element, source) {
  const style = getComputedStyle(source);
  for (const name of ["--st-text-color", "--st-background-color", "--st-primary-color", "--st-font"]) {
    element.style.setProperty(name, style.getPropertyValue(name));
  }
  return element;
}

/** Deep equality of pictures. Parts that a frame shares with the one before are the same object. */
export function same(a, b) {
  if (Object.is(a, b)) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  if (ArrayBuffer.isView(a)) {
    if (a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
    return true;
  }
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** The colour that a `var(--name)` stands for at this element, in the present theme. */
export function resolveColour(colour, element) {
  if (!colour.startsWith("var(")) return colour;
  const probe = element.appendChild(html("span", { style: `color:${colour}`, hidden: "" }));
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}
