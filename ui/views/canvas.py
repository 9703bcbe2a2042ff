"""Makes a flat picture one that can be painted on. assets/js/brush.js is the other half."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from core.data.drawing import MOST_CATEGORIES, MOST_POINTS, Drawing
from core.problem import Problem
from core.tables.limits import MAX_CLASSES
from ui.engine import sources, what_ifs
from ui.engine.figures import Picture, marks
from ui.engine.figures.palette import INK, class_colour, class_shape, ramp
from ui.engine.figures.plot import axis, colour_bar, key, plot
from ui.engine.page import View
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.views.plane import MOST_IN_LEGEND, RAMP, PlaneView, fits_equal_scales

# A drawing takes the points as they are shown, so these have done their work.
SPENT = (*what_ifs.PARAMS, "features", "x", "y", "row", "test", "all_rows", "own", "node", "open")


def paintable(view: View, equal: bool = False) -> View:
    """`equal` says that the view scales its axes equally; a canvas with no model yet must do the same."""

    def with_brush(scene: Scene) -> Picture:
        try:
            picture = view(scene)
        except Problem as problem:
            if not (sources.is_drawn(scene) and scene.flat):
                raise
            drawing = sources.drawing(scene)
            picture = _without_model(scene, drawing, scene.t.problem(problem), equal)
            return _with_tools(scene, picture, drawing, shown_as_is=sources.canvas(scene) is not None)
        if picture.get("zooms") != "zoom" or not scene.flat:
            return picture
        if scene.split.columns.sizes.max() > MOST_CATEGORIES:
            return picture
        if not scene["draw"]:
            return {**picture, "canvas": {"on": False}}
        canvas = sources.canvas(scene)
        in_use = [list(names) for names in scene.split.columns.categories]
        if canvas and not scene["rare"] and canvas.categories == in_use:
            return _with_tools(scene, picture, canvas, shown_as_is=True)
        copy = scene.remember((scene.split_key, scene["x"], "drawing", equal), lambda: _copy(scene, equal))
        axes = [int(scene["x"]), int(scene["y"])][: scene.n_features]
        held = {
            **_defaults_to_hold(scene, copy),
            "q": write(tuple(scene.query_cells[feature] for feature in axes)),
        }
        return _with_tools(scene, picture, copy, shown_as_is=False, held=held)

    return with_brush


def _copy(scene: Scene, equal: bool) -> Drawing:
    """The points on screen, as a drawing."""
    plane, split = PlaneView(scene, equal=equal), scene.split
    features = [plane.x] if plane.y is None else [plane.x, plane.y]
    empty = replace(
        Drawing.blank(len(features), 0),
        origin=sources.names_section(scene),
        columns=[split.columns.names[feature] for feature in features],
        categories=[list(split.columns.categories[feature]) for feature in features],
        target=split.dataset.target_name,
        classes=list(split.dataset.classes),
        box=list(plane.home),
        span=list(plane.target_span),
        test=scene["test"],
    )
    return empty.filled(split, features, *(side.kept for side in scene.scores))


def _defaults_to_hold(scene: Scene, copy: Drawing) -> dict[str, str]:
    """A textbook's table has model settings of its own, which the first stroke must not change."""
    if sources.is_generated(scene):
        return {}
    drawn = scene.but(**dict.fromkeys((*SPENT, "sketch")), data=sources.DRAWN, drawn=copy)
    unset = [name for name in scene.page.params if name not in scene.query and scene.param(name).arg]
    return {name: write(scene[name]) for name in unset if scene[name] != drawn[name]}


def _with_tools(
    scene: Scene,
    picture: Picture,
    drawing: Drawing,
    *,
    shown_as_is: bool,
    held: Mapping[str, str] | None = None,
) -> Picture:
    if not scene["draw"]:
        return {**picture, "canvas": {"on": False}}
    upright = drawing.categories[1] if len(drawing.columns) == 2 else drawing.classes
    whole = (bool(drawing.categories[0]), bool(upright))
    canvas: dict[str, Any] = {"on": True, "whole": whole, "test": scene["test"], "most": MOST_POINTS}
    if len(drawing.columns) == 2 and drawing.classes:
        canvas["inks"] = [
            (scene.named(name), class_colour(label), class_shape(label))
            for label, name in enumerate(drawing.classes)
        ]
        canvas["mostInks"] = MAX_CLASSES
    elif len(drawing.columns) == 2:
        canvas["values"] = {"name": scene.named(drawing.target), "span": drawing.span, "colours": RAMP}
    if not (shown_as_is and drawing.id):
        changes = {**dict.fromkeys(SPENT), "data": sources.DRAWN, "q": None, **(held or {})}
        canvas["start"] = {"changes": changes, "drawing": str(replace(drawing, test=scene["test"]))}
    return {**picture, "canvas": canvas}


def _without_model(scene: Scene, drawing: Drawing, hint: str, equal: bool) -> Picture:
    """The bare points."""
    cells, held, (low, high) = drawing.cells, drawing.held_out(scene["test"]), drawing.span
    layers = []
    for value, hollow in sorted(set(zip(cells[:, -2].tolist(), held.tolist(), strict=True))):
        x, y = cells[(cells[:, -2] == value) & (held == hollow), :2].T
        if drawing.classes:
            style: dict[str, Any] = {"colour": class_colour(int(value)), "shape": class_shape(int(value))}
        else:
            colour = ramp((value - low) / (high - low)) if len(drawing.columns) == 2 else class_colour(0)
            style = {"colour": colour, "outline": INK}
        layers.append(marks.points(x, y, size=np.array(10), hollow=hollow, **style))
    legend = [
        key(scene.named(name), class_colour(label), class_shape(label))
        for label, name in enumerate(drawing.classes[:MOST_IN_LEGEND])
    ]
    if not drawing.classes and len(drawing.columns) == 2:
        legend = [colour_bar(scene.named(drawing.target), drawing.span, RAMP)]
    box = scene["zoom"] or drawing.box
    names, ticks = [*drawing.columns, drawing.target], [*drawing.categories, drawing.classes]
    x_axis, y_axis = (
        axis(
            scene.named(names[side]),
            span,
            list(map(scene.named, ticks[side])),
            showgrid=False,
            constrain="domain",
        )
        for side, span in enumerate((box[:2], box[2:]))
    )
    if equal and len(drawing.columns) == 2 and not any(drawing.categories) and fits_equal_scales(box):
        y_axis["scaleanchor"] = "x"
    return plot(hint.rstrip(".。"), x_axis, y_axis, traces=legend, marks=layers, zooms="zoom")
