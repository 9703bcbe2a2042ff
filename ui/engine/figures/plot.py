"""Plots: a Plotly figure for what stands still (axes, curves), with marks over it for what moves.

Figures are plain dicts, because Plotly's own objects take longer to build than a frame may.
"""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ui.engine.figures import Picture
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import INK

Trace = dict[str, Any]
Axis = dict[str, Any]


def literal(text: str) -> str:
    """Plotly reads tags, entities and %{templates} in its labels; this shows them as typed."""
    return html.escape(text, quote=False).replace("%{", "%\u2060{").replace("$", "&#36;")


def axis(title: str, span: Sequence[float] | None = None, ticks: Sequence[str] = (), **options: Any) -> Axis:
    """`ticks` name the positions 0, 1, 2…"""
    result: Axis = {"title": {"text": literal(title)}, "type": "linear", **options}
    if span is not None:
        result["range"] = list(span)
    if ticks:
        every = math.ceil(len(ticks) / 30)
        result |= {
            "tickvals": list(range(0, len(ticks), every)),
            "ticktext": list(map(literal, ticks[::every])),
        }
    return result


def log_axis(title: str, most: int) -> Axis:
    """For counts from 1 to `most`, which are plotted at their log10."""
    counts = [count for count in (1, 3, 10, 30, 100, 300) if count <= most]
    ticks: Axis = {"tickvals": np.log10(counts).tolist(), "ticktext": list(map(str, counts))}
    return axis(title, (-0.05, math.log10(most) + 0.05), **ticks)


def span_of(values: ArrayLike, margin: float = 0.05) -> tuple[float, float]:
    """A range around the finite values, rounded outwards so that a small change seldom moves it."""
    finite = np.asarray(values, np.float64)
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    pad = max((high - low) * margin, 1e-13 * abs(low)) if high > low else max(abs(low) * 0.1, 0.5)
    unit = 10 ** math.floor(math.log10(high - low + 2 * pad)) / 5
    return math.floor((low - pad) / unit) * unit, math.ceil((high + pad) / unit) * unit


def curve(
    x: ArrayLike, y: ArrayLike, name: str, colour: str, *, dashed: bool = False, **options: Any
) -> Trace:
    style = {"color": colour, "width": 2.5, "dash": "dot" if dashed else "solid"}
    x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": literal(name),
        "line": style,
        **line_key(name, colour, dashed=dashed),
        **options,
    }


def key(
    name: str,
    colour: str,
    shape: str = "circle",
    *,
    hollow: bool = False,
    size: float = 9,
    to_scale: bool = False,
    shown: bool = True,
) -> Trace:
    """A legend entry. One that is not `shown` keeps its room, so that the plot stays put when it comes.

    Besides a marker's, `shape` may be "region" or "tick". A key `to_scale` is sized as points are.
    """
    looks = {"colour": colour, "shape": shape, "hollow": hollow, "size": size, "toScale": to_scale}
    return {"key": {"name": name, **looks, "shown": shown}}


def line_key(name: str, colour: str, *, dashed: bool = False) -> Trace:
    return key(name, colour, "dashes" if dashed else "line")


def mistake_key(name: str, marks: Sequence[Mark]) -> Trace:
    """Shown if one of the `marks` draws a cross."""
    crosses = (mark for mark in marks if mark["kind"] == "crosses" and not mark["tick"])
    return key(name, INK, "mistake", shown=any(np.isfinite(mark["x"] + mark["y"]).any() for mark in crosses))


def colour_bar(title: str, span: Sequence[float], colours: Sequence[str]) -> Trace:
    scale = [[index / (len(colours) - 1), colour] for index, colour in enumerate(colours)]
    bar = {"title": {"text": literal(title), "side": "right"}, "thickness": 10, "outlinewidth": 0}
    marker = {"color": [span[0]], "cmin": span[0], "cmax": span[1], "colorscale": scale, "colorbar": bar}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [None],
        "y": [None],
        "marker": marker,
    }


def plot(
    title: str,
    x: Axis,
    y: Axis,
    *,
    traces: Sequence[Trace] = (),
    marks: Sequence[Mark] = (),
    zooms: str = "",
    **layout: Any,
) -> Picture:
    """`traces` are curves and legend entries. `zooms` names the Window parameter that holds this plot's zoom,
    if its content depends on that."""
    data = [
        {name: part for name, part in trace.items() if name != "key"} for trace in traces if "type" in trace
    ]
    return {
        "kind": "plot",
        "title": title,
        "figure": {"data": data, "layout": {"xaxis": x, "yaxis": y, **layout}},
        "legend": legend_of(traces),
        "legendLines": 0,
        "marks": list(marks),
        "zooms": zooms,
    }


def legend_of(traces: Sequence[Trace]) -> list[dict[str, Any]]:
    return [trace["key"] for trace in traces if "key" in trace]


def with_legend_lines(picture: Picture, lines: int) -> Picture:
    """With room for that many lines of legend, so that plots side by side stand level."""
    return picture | {"legendLines": lines}
