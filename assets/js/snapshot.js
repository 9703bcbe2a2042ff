// A view as the markup of a standalone SVG drawing. It is traced from the page, so it serves every painter, and it uses
// only shapes, text and images, so that slide and drawing programs can read it.

import { svg } from "./dom.js";
import { finishGlides } from "./pace.js";

const MARGIN = 8;
const PAINTS = ["fill", "stroke"];
const STYLES = (
  "opacity stroke-width stroke-dasharray stroke-linejoin stroke-linecap paint-order shape-rendering " +
  "font-family font-size font-weight font-style text-anchor visibility"
).split(" ");

/** A computed colour as rgb() and an opacity, which older programs need apart. */
function paint(name, colour, opacity = 1) {
  if (!/^(rgb|color)/.test(colour)) return { [name]: colour };
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+(e-\d+)?/g).map(Number);
  const rgb = [red, green, blue].map((level) => Math.round(colour.startsWith("color") ? 255 * level : level));
  return { [name]: `rgb(${rgb})`, [`${name}-opacity`]: alpha * opacity };
}

const frameOf = ({ x, y, width, height }) => ({ x, y, width, height });

/** A copy of an SVG element that carries its looks as attributes. */
function styled(element) {
  const style = getComputedStyle(element);
  if (style.display === "none") return "";
  const copy = element.cloneNode(false);
  for (const name of copy.getAttributeNames()) {
    if (/^(style|class|tabindex|role|data-.*|aria-.*)$/.test(name)) copy.removeAttribute(name);
  }
  const looks = Object.assign(
    Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)])),
    ...PAINTS.map((name) => paint(name, style[name], style.getPropertyValue(`${name}-opacity`))),
    element.localName === "stop" && paint("stop-color", style.stopColor, style.stopOpacity),
  );
  for (const [name, value] of Object.entries(looks)) copy.setAttribute(name, value);
  copy.append(...[...element.childNodes].map((node) => (node instanceof Element ? styled(node) : node.data)));
  return copy;
}

function placed(drawing) {
  const copy = styled(drawing);
  for (const [name, value] of Object.entries(frameOf(drawing.getBoundingClientRect()))) {
    copy.setAttribute(name, value);
  }
  return copy;
}

/** A text node, line by line as the browser wrapped it. */
function lines(node, style) {
  const range = new Range();
  const found = [];
  let offset = 0;
  for (const letter of node.data) {
    range.setStart(node, offset);
    range.setEnd(node, (offset += letter.length));
    const box = range.getBoundingClientRect();
    if (!box.width) continue;
    const last = found.at(-1);
    if (last && box.y < last.box.y + last.box.height / 2) last.text += letter;
    else found.push({ box, text: letter });
  }
  const font = {
    "font-family": style.fontFamily,
    "font-size": style.fontSize,
    "font-weight": style.fontWeight,
    style: "white-space:pre;font-variant-numeric:tabular-nums",
    ...paint("fill", style.color),
  };
  return found.map(({ box, text }) => svg("text", { x: box.x, y: box.y + 0.73 * box.height, ...font }, text));
}

/** An element's background behind its `content`, and its border or outline over that. */
function boxed(box, style, content) {
  const shape = { ...frameOf(box), rx: Number.parseFloat(style.borderRadius) || 0 };
  const layers = [svg("rect", { ...shape, ...paint("fill", style.backgroundColor) }), ...content];
  const ring = style.boxShadow.match(/^(.+?\)) 0px 0px 0px (\d+)px$/);
  const edge = (colour, width) => ({ fill: "none", "stroke-width": width, ...paint("stroke", colour) });
  if (ring) layers.push(svg("rect", { ...shape, ...edge(ring[1], ring[2]) }));
  else if (style.outlineStyle !== "none") {
    layers.push(svg("rect", { ...shape, ...edge(style.outlineColor, style.outlineWidth) }));
  } else if (style.borderBottomStyle !== "none") {
    const d = `M${box.left} ${box.bottom}H${box.right}`;
    layers.push(svg("path", { d, ...edge(style.borderBottomColor, style.borderBottomWidth) }));
  }
  return layers.filter(
    (layer) => layer && !(layer.localName === "rect" && layer.getAttribute("fill-opacity") === "0"),
  );
}

function traced(element, canvases) {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  if (style.display === "none" || element.matches(".lab-absent")) return "";
  if (element instanceof SVGElement) return placed(element);
  if (element instanceof HTMLCanvasElement) {
    const href = canvases.get(element).toDataURL();
    return svg("image", { ...frameOf(box), href, preserveAspectRatio: "none" });
  }
  const inside = [...element.childNodes].flatMap((node) =>
    node instanceof Element ? traced(node, canvases) : node instanceof Text ? lines(node, style) : [],
  );
  // An inner <svg> cuts off what lies outside it, as a zoomed plot needs.
  const viewBox = Object.values(frameOf(box)).join(" ");
  const content =
    style.overflow === "hidden" ? [svg("svg", { ...frameOf(box), viewBox }, ...inside)] : inside;
  return svg("g", { opacity: style.opacity !== "1" && style.opacity }, ...boxed(box, style, content));
}

/** The page's upright web font, which a file cannot fetch. */
async function fontFaces(family) {
  const rules = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule && rule.style.fontStyle !== "italic")
    .filter((rule) => family.includes(rule.style.fontFamily.replaceAll('"', "")));
  const embedded = rules.map(async (rule) => {
    const [source, path] = rule.cssText.match(/url\("(.+?)"\)/);
    const response = await fetch(new URL(path, rule.parentStyleSheet.href ?? location.href));
    const reader = new FileReader();
    reader.readAsDataURL(await response.blob());
    await new Promise((resume) => (reader.onload = resume));
    return rule.cssText.replace(source, `url("${reader.result}")`);
  });
  return (await Promise.all(embedded)).join("");
}

export async function snapshot(view) {
  finishGlides();
  // A twin is traced, laid out so that all of a tree or a long table shows.
  const twin = view.cloneNode(true);
  const originals = view.querySelectorAll("canvas");
  const canvases = new Map([...twin.querySelectorAll("canvas")].map((copy, i) => [copy, originals[i]]));
  twin.className = "lab lab-view lab-whole";
  twin.style.setProperty("--width", `${view.offsetWidth}px`);
  twin.style.height = view.querySelector(".lab-plot") ? `${view.offsetHeight}px` : "";
  view.after(twin);
  const { backgroundColor, fontFamily } = getComputedStyle(twin);
  const box = twin.getBoundingClientRect();
  const figure = traced(twin, canvases);
  twin.remove();

  const [width, height] = [box.width, box.height].map((length) => Math.ceil(length) + 2 * MARGIN);
  const whole = { x: box.x - MARGIN, y: box.y - MARGIN, width, height };
  const drawing = svg(
    "svg",
    { width, height, viewBox: Object.values(whole).join(" ") },
    svg("style", {}, await fontFaces(fontFamily)),
    svg("rect", { ...whole, ...paint("fill", backgroundColor) }),
    figure,
  );
  // XML cannot hold control characters, though a column's name can.
  return new XMLSerializer().serializeToString(drawing).replace(/[^\t\n -\ufffd]/g, " ");
}
