// All that our modules know of Plotly's private state. Check it on replacing vendor/plotly.js.

export const AXES = ["xaxis", "yaxis"];

export const isDrawn = (chart) => Boolean(chart._fullLayout);

/** An axis's range as drawn. */
export const rangeOf = (chart, axis) => [...chart._fullLayout[axis].range];

/** The rectangle inside the axes, in pixels from the chart's corner. */
export function plotArea(chart) {
  const { xaxis, yaxis } = chart._fullLayout;
  return { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
}

/** With equal scales, Plotly would otherwise widen a new range to the one that it was first given. */
export function forgetFirstRanges(chart) {
  for (const axis of AXES) delete chart._fullLayout?.[axis]._inputRange;
}

/** Whether a press on `target` would start one of Plotly's own drags. */
export const startsDrag = (target) => Boolean(target.closest(".draglayer"));
