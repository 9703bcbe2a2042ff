// Paints a plot. Plotly draws the axes, legend and curves, and handles zoom; it is woken only when those
// change. The marks lie in a layer of their own, fitted to Plotly's plotting area.

import { brushLayer } from "./brush.js";
import { button, html, resolveColour, same } from "./dom.js";
import { handleLayer } from "./handles.js";
import { markLayer } from "./marks.js";
import { loadPlotly } from "./server.js";
import * as settings from "./settings.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
const CLICK_SLOP = 5; // pixels that a pointer may move and still have clicked

const REST = 200; // ms that axes wait for the hand before they follow the data

let plotlyLoaded;
const zoomable = new Map();

/** The ranges of the plots on screen, as settings: a slider that changes the data holds these still. */
export const windowsOnScreen = () => Object.fromEntries([...zoomable.values()].map((window) => window()));

/** Plotly takes a while to load, so a page asks for it before its first frame arrives. */
export const plotlyReady = () => (plotlyLoaded ??= loadPlotly());

function withoutRanges({ data, layout }) {
  return [data, { ...layout, xaxis: { ...layout.xaxis, range: 0 }, yaxis: { ...layout.yaxis, range: 0 } }];
}

/** A copy for Plotly, which writes into what it is given, with theme colours resolved. */
function themed(value, colourOf) {
  if (typeof value === "string") return /^var\(--[a-z]+\)$/.test(value) ? colourOf(value) : value;
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => themed(item, colourOf));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, themed(item, colourOf)]));
}

function layoutOf(picture, chart) {
  const { layout } = picture.figure;
  const { fontFamily, fontSize } = getComputedStyle(chart);
  const line = {
    showline: true,
    mirror: true,
    linecolor: "var(--rule)",
    gridcolor: "var(--grid)",
    zeroline: false,
  };
  const size = Number.parseFloat(fontSize) * 0.85;
  const title = { standoff: 4, font: { size } };
  const dressed = (axis) => ({ ...line, automargin: true, ...axis, title: { ...title, ...axis.title } });
  return {
    width: chart.clientWidth,
    height: chart.clientHeight,
    margin: { l: Math.max(48, 3.5 * size), r: 8, t: 26, b: 34 },
    font: { family: fontFamily, size, color: "var(--ink)" },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: true,
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      itemclick: false,
      itemdoubleclick: false,
      maxheight: 60,
    },
    hoverlabel: { bgcolor: "var(--paper)", bordercolor: "var(--rule)", font: { color: "var(--ink)" } },
    // A finger on the plot should scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    // Plotly keeps a zoom while this stays the same. Where the zoom is a setting, the frame decides.
    uirevision: picture.zooms ? undefined : `${layout.xaxis.title.text}/${layout.yaxis.title.text}`,
    ...layout,
    xaxis: dressed(layout.xaxis),
    yaxis: dressed(layout.yaxis),
  };
}

export function plotPainter(root) {
  const title = html("span", { class: "lab-title" });
  const unzoom = button(settings.word("unzoom"), "⤢", resetZoom);
  const chart = html("div", { class: "lab-chart" });
  const marks = markLayer();
  const handles = handleLayer();
  const brush = brushLayer();
  const body = html("div", { class: "lab-plot" }, marks.element, chart, brush.element, handles.element);
  root.append(html("div", { class: "lab-head" }, title, unzoom, brush.toggle), brush.toolbar, body);
  unzoom.hidden = true;
  let picture, figure, size, pressed, axesTimer;

  const ranges = () => [...chart._fullLayout.xaxis.range, ...chart._fullLayout.yaxis.range];

  function drawMarks() {
    if (!chart._fullLayout) return;
    const { xaxis, yaxis } = chart._fullLayout;
    const area = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${xaxis._length}px;height:${yaxis._length}px`;
    for (const layer of [marks.element, brush.element, handles.element]) {
      if (layer.dataset.area !== area) layer.style.cssText = layer.dataset.area = area;
    }
    marks.draw(picture.marks, ranges(), xaxis._length, yaxis._length);
    handles.draw(picture.marks, ranges());
    brush.fit(ranges());
  }

  async function drawFigure() {
    clearTimeout(axesTimer);
    await plotlyReady();
    if (!chart.isConnected || !chart.clientWidth) return;
    const first = !chart._fullLayout;
    const colours = {};
    const colourOf = (name) => (colours[name] ??= resolveColour(name, root));
    size = [chart.clientWidth, chart.clientHeight];
    figure = picture.figure;
    await Plotly.react(
      chart,
      themed(figure.data, colourOf),
      themed(layoutOf(picture, chart), colourOf),
      CONFIG,
    );
    if (first) {
      chart.on("plotly_afterplot", drawMarks);
      chart.on("plotly_relayout", zoomed);
    }
    drawMarks();
  }

  function zoomed(change) {
    drawMarks();
    if (!Object.keys(change).some((key) => key.includes(".range["))) return;
    unzoom.hidden = false;
    if (picture.zooms) settings.set({ [picture.zooms]: shortWindow() });
  }

  function shortWindow() {
    const box = ranges();
    const digits = (i) => 4 + Math.max(Math.log10(Math.abs(box[i]) / (box[i | 1] - box[i & 2])), 0);
    return box.map((value, i) => Number(value.toPrecision(Math.min(Math.ceil(digits(i)), 17)))).join(",");
  }

  async function resetZoom() {
    unzoom.hidden = true;
    if (picture.zooms) settings.set({ [picture.zooms]: null });
    else {
      Plotly.purge(chart);
      await drawFigure();
    }
  }

  // Plotly covers the page once the pointer moves, so the release is heard on the window.
  chart.addEventListener("pointerdown", (event) => (pressed = event), true);
  const released = (event) => {
    const distance = pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
    if (pressed?.button === 0 && distance < CLICK_SLOP) handles.clicked(event);
    pressed = null;
  };
  window.addEventListener("pointerup", released, true);

  const resizes = new ResizeObserver(() => {
    if (picture && !same(size, [chart.clientWidth, chart.clientHeight])) drawFigure();
  });
  resizes.observe(chart);

  return {
    paint(next) {
      picture = next;
      brush.offer(next.canvas);
      if (title.textContent !== next.title) title.textContent = title.title = next.title;
      if (next.zooms) {
        unzoom.hidden = !(next.zooms in settings.chosen());
        zoomable.set(root, () => [
          next.zooms,
          [...next.figure.layout.xaxis.range, ...next.figure.layout.yaxis.range].join(","),
        ]);
      } else zoomable.delete(root);
      if (same(next.figure, figure)) return drawMarks();
      // Marks are as true on the old axes, so those stay put until the hand rests.
      if (!next.zooms && figure && same(withoutRanges(next.figure), withoutRanges(figure))) {
        clearTimeout(axesTimer);
        axesTimer = setTimeout(drawFigure, REST);
        return drawMarks();
      }
      return drawFigure();
    },
    retheme: drawFigure,
    remove() {
      clearTimeout(axesTimer);
      resizes.disconnect();
      brush.remove();
      zoomable.delete(root);
      window.removeEventListener("pointerup", released, true);
      window.Plotly?.purge(chart);
    },
  };
}
