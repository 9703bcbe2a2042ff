// Paints a plot. Plotly draws the axes and curves, and handles zoom; it is woken only when those
// change. The marks lie in a layer of their own, fitted to Plotly's plotting area.

import { brushLayer } from "./brush.js";
import { button, html, resolveColour, same } from "./dom.js";
import { followPointer } from "./gestures.js";
import { handleLayer } from "./handles.js";
import { withHelp } from "./help.js";
import { legendLine } from "./legend.js";
import { markLayer } from "./marks.js";
import { pinchToZoom } from "./pinch-zoom.js";
import { AXES, forgetFirstRanges, isDrawn, plotArea, rangeOf } from "./plotly-internals.js";
import { loadPlotly } from "./server.js";
import * as settings from "./settings.js";
import { setTypeset } from "./typeset.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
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
  if (typeof value === "string") return /^var\(--[\w-]+\)$/.test(value) ? colourOf(value) : value;
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => themed(item, colourOf));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, themed(item, colourOf)]));
}

function layoutOf(picture, chart, held) {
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
    margin: { l: 3.5 * size, r: 8, t: 0.5 * size, b: 2.7 * size },
    font: { family: fontFamily, size, color: "var(--ink)" },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    hoverlabel: { bgcolor: "var(--paper)", bordercolor: "var(--rule)", font: { color: "var(--ink)" } },
    dragmode: "zoom",
    // On equal scales a new range reshapes the frame, which Plotly redraws only for new data.
    datarevision: layout.yaxis.scaleanchor && `${[layout.xaxis.range, layout.yaxis.range]}`,
    ...layout,
    xaxis: dressed({ ...layout.xaxis, ...held.xaxis?.zoom }),
    yaxis: dressed({ ...layout.yaxis, ...held.yaxis?.zoom }),
  };
}

export function plotPainter(root) {
  const title = html("span", { class: "lab-title" });
  const unzoom = button(settings.word("unzoom"), "⤢", resetZoom);
  const chart = html("div", { class: "lab-chart" });
  const marks = markLayer({ isPlot: true });
  const legend = legendLine();
  const handles = handleLayer();
  const brush = brushLayer(() => (postponed ? drawFigure() : drawMarks()));
  marks.element.dataset.plot = "";
  const body = html("div", { class: "lab-plot" }, marks.element, chart, brush.element, handles.element);
  const head = html("div", { class: "lab-head" }, title, unzoom, brush.toggle);
  root.append(head, brush.toolbar, legend.element, body);
  unzoom.hidden = true;
  const setHelp = withHelp(title);
  let picture, figure, size, axesTimer, postponed;
  let pointScale = 1;
  let held = {}; // a zoom that is no setting: for each axis, { zoom, of }. It lasts while the axis is the same.

  const ranges = () => AXES.flatMap((name) => rangeOf(chart, name));

  const identity = (name) => [figure.layout[name].title.text, figure.layout[name].range];

  /** Without a title, the legend takes its place beside the buttons. */
  function drawLegend() {
    if (brush.inStroke()) return; // a longer legend would move the plot under the hand
    legend.draw(picture, pointScale);
    const inHead = !picture.title && !picture.canvas?.on;
    title.hidden = inHead;
    head.classList.toggle("lab-corner", inHead && legend.element.hidden);
    if (inHead === head.contains(legend.element)) return;
    if (inHead) title.after(legend.element);
    else body.before(legend.element);
  }

  function drawMarks() {
    if (!isDrawn(chart)) return;
    const { left, top, width, height } = plotArea(chart);
    const area = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    for (const layer of [marks.element, brush.element, handles.element]) {
      if (layer.dataset.area !== area) layer.style.cssText = layer.dataset.area = area;
    }
    pointScale = marks.draw(picture.marks, ranges(), width, height).points;
    drawLegend();
    handles.draw(picture.marks, ranges());
    brush.fit(ranges());
  }

  async function drawFigure() {
    clearTimeout(axesTimer);
    await plotlyReady();
    if (!chart.isConnected || !chart.clientWidth) return;
    postponed = brush.inStroke(); // new axes would move the plot under the hand
    if (postponed) return drawMarks();
    const first = !isDrawn(chart);
    const colours = {};
    const colourOf = (name) => (colours[name] ??= resolveColour(name, root));
    size = [chart.clientWidth, chart.clientHeight];
    figure = picture.figure;
    held = Object.fromEntries(Object.entries(held).filter(([name, { of }]) => same(of, identity(name))));
    if (!picture.zooms) unzoom.hidden = !Object.keys(held).length;
    forgetFirstRanges(chart);
    const [data, layout] = themed([figure.data, layoutOf(picture, chart, held)], colourOf);
    await Plotly.react(chart, data, layout, CONFIG);
    if (first) {
      chart.on("plotly_afterplot", drawMarks);
      chart.on("plotly_relayout", boxed);
    }
    drawMarks();
  }

  function zoomed(axes) {
    unzoom.hidden = false;
    if (picture.zooms) return;
    for (const name of axes) {
      held[name] = { zoom: { range: rangeOf(chart, name), autorange: false }, of: identity(name) };
    }
  }

  const keepZoom = () => picture.zooms && settings.set({ [picture.zooms]: shortWindow() });

  function boxed(change) {
    drawMarks();
    const axes = AXES.filter((name) => [0, 1].some((end) => `${name}.range[${end}]` in change));
    if (!axes.length) return;
    zoomed(axes);
    keepZoom();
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
      held = {};
      await drawFigure();
    }
  }

  followPointer(chart, { tap: handles.clicked });
  pinchToZoom(body, chart, { moved: zoomed, ended: keepZoom });

  const resizes = new ResizeObserver(() => {
    if (picture && !same(size, [chart.clientWidth, chart.clientHeight])) drawFigure();
  });
  resizes.observe(chart);

  return {
    paint(next) {
      picture = next;
      brush.offer(next.canvas);
      setTypeset(title, next.title);
      drawLegend();
      setHelp(next.canvas?.on ? next.title : ""); // beside the drawing tools it is cut to one line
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
      window.Plotly?.purge(chart);
    },
  };
}
