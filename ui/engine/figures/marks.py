"""What moves on a plot, in data coordinates. The browser redraws marks without waking Plotly."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bytes
from ui.engine.figures.palette import INK, PAPER, QUERY

Mark = dict[str, Any]
Box = tuple[float, float, float, float]  # left, right, bottom, top


def _mark(kind: str, x: ArrayLike, y: ArrayLike, **style: Any) -> Mark:
    return {
        "kind": kind,
        "x": np.asarray(x, np.float64).ravel(),
        "y": np.asarray(y, np.float64).ravel(),
        **style,
    }


def points(
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    *,
    shape: str = "circle",
    size: ArrayLike = 7,
    hollow: bool = False,
    outline: str = PAPER,
) -> Mark:
    """`size` is in pixels: one for all, or one each."""
    sizes = np.asarray(size, np.float64).ravel().round(1)
    return _mark("points", x, y, colour=colour, shape=shape, size=sizes, hollow=hollow, outline=outline)


def rings(x: ArrayLike, y: ArrayLike, size: float) -> Mark:
    """Round the query's neighbours, and nothing else."""
    return _mark("rings", x, y, colour=QUERY, size=np.array([size], np.float64), width=1.6)


def crosses(x: ArrayLike, y: ArrayLike, size: ArrayLike, *, tick: bool = False) -> Mark:
    """Beside the mistaken points, which are of that `size`; or a `tick` beside those put right."""
    sizes = np.asarray(size, np.float64).ravel().round(1)
    return _mark("crosses", x, y, colour=QUERY if tick else INK, size=sizes, tick=tick)


def line(
    x: ArrayLike, y: ArrayLike, colour: str = INK, *, width: float = 2, dashed: bool = False, fill: float = 0
) -> Mark:
    """NaN lifts the pen. `fill` is the opacity of the inside."""
    return _mark("line", x, y, colour=colour, width=width, dashed=dashed, fill=fill)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, colour: str = INK, **style: Any
) -> Mark:
    ends = np.broadcast_arrays(x0, x1, y0, y1, np.nan)
    x, y = np.stack([ends[0], ends[1], ends[4]], -1), np.stack([ends[2], ends[3], ends[4]], -1)
    return line(x, y, colour, **style)


def rule(*, x: float | None = None, y: float | None = None, colour: str = INK) -> Mark:
    """A dashed line right across the plot."""
    return {"kind": "rule", "x": x, "y": y, "colour": colour}


def label(x: float, y: float, text: str, colour: str = INK, *, line: int | None = None) -> Mark:
    """Beside its point; or centred under it, on that `line` of text."""
    return {"kind": "label", "x": x, "y": y, "text": text, "colour": colour, "line": line}


def image(
    cells: Bytes, box: Box, palette: Sequence[tuple[str, float]], *, edges: bool = False, square: bool = False
) -> Mark:
    """`cells` (rows from the bottom up) index (colour, opacity) pairs. `edges` draws a line between colours,
    which is smoothed unless every true border is `square` to the axes."""
    return {
        "kind": "image",
        "cells": cells,
        "width": cells.shape[1],
        "box": box,
        "palette": palette,
        "edges": edges,
        "square": square,
    }


def handle(
    x: float,
    y: float,
    name: str,
    *,
    sets: str | tuple[str, ...],
    values: Sequence[float | str],
    slots: tuple[int | None, int | None] = (0, 1),
    whole: tuple[bool, bool] = (False, False),
    codes: Sequence[Sequence[str]] = ((), ()),
    colour: str = QUERY,
    text: str = "?",
    follows_clicks: bool = True,
    also: Mapping[str, str] | None = None,
) -> Mark:
    """A point to drag, by pointer or arrow keys. It `sets` a parameter to `values`, with its own x and y
    written into the two `slots` (None holds that direction still), rounded where an axis is `whole`.
    An axis with `codes` writes the one at that place. Several parameters take one value each.
    A move applies the settings in `also` too."""
    return {
        "kind": "handle",
        "x": x,
        "y": y,
        "name": name,
        "sets": sets,
        "values": list(values),
        "slots": slots,
        "whole": whole,
        "codes": codes,
        "colour": colour,
        "text": text,
        "followsClicks": follows_clicks,
        "also": also,
    }
