// Pinch to zoom, for a Plotly chart. Plotly has only a box to drag, which suits a mouse.

import { followPinch } from "./gestures.js";
import { AXES, isDrawn, plotArea, rangeOf, startsDrag } from "./plotly-internals.js";

const FINEST = 1e-9; // the narrowest range, as a share of its ends; floats tell no closer ticks apart

/** `range` after the point `from` of the way along it has moved to `to`, and it is magnified by `factor`. */
function pinched([low, high], from, to, factor) {
  const least = FINEST * Math.max(Math.abs(low), Math.abs(high));
  const span = (high - low) / Math.min(factor, Math.abs(high - low) / least);
  const start = low + from * (high - low) - to * span;
  return [start, start + span];
}

/** Two fingers on `body` zoom and pan `chart`. `moved(axes)` follows each step, and `ended()` the last. */
export function pinchToZoom(body, chart, { moved, ended }) {
  // Plotly would take one finger for a zoom box, and keep the page from scrolling.
  const keepFromPlotly = (event) => startsDrag(event.target) && event.stopPropagation();
  chart.addEventListener("touchstart", keepFromPlotly, { capture: true, passive: true });

  followPinch(body, () => {
    if (!isDrawn(chart)) return null;
    const [corner, area] = [chart.getBoundingClientRect(), plotArea(chart)];
    const shares = ([across, down]) => ({
      xaxis: (across - corner.left - area.left) / area.width,
      yaxis: 1 - (down - corner.top - area.top) / area.height,
    });
    const first = { xaxis: rangeOf(chart, "xaxis"), yaxis: rangeOf(chart, "yaxis") };
    let wanted, frame;

    function draw() {
      cancelAnimationFrame(frame);
      frame = null;
      if (!isDrawn(chart)) return;
      Plotly.relayout(chart, wanted);
      moved(AXES);
    }

    return {
      move(from, to, factor) {
        const range = (name) => pinched(first[name], shares(from)[name], shares(to)[name], factor);
        wanted = Object.fromEntries(AXES.map((name) => [`${name}.range`, range(name)]));
        frame ??= requestAnimationFrame(draw);
      },
      end() {
        if (!wanted || !isDrawn(chart)) return;
        draw();
        ended();
      },
    };
  });
}
