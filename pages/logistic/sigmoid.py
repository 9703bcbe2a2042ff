"""The sigmoid with the data on it: against x if there is one feature, and otherwise against z."""

from typing import Any

import numpy as np
from scipy.special import expit

from core import LogisticRegression
from core.arrays import Bools, Floats
from core.logistic_explained.working import log_odds
from pages.logistic import fit
from ui.engine.figures import Picture, marks
from ui.engine.figures.marks import Box, Mark
from ui.engine.figures.palette import INK, MUTED, QUERY, TIE, class_colour, class_shape
from ui.engine.figures.plot import axis, plot
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.engine.text import titled
from ui.views.plane import PlaneView

CURVE_POINTS = 400
Z_REACH = 8
FEW_ROWS = 40  # up to this many stand exactly at 0 and 1
# Where the rows of y = 0 and y = 1 stand. As odds and logits they are at infinity, so they line the edges.
RAILS = {"probability": (0, 1), "odds": (0, 10), "logit": (-6, 6)}
TICKS: dict[str, dict[str, Any]] = {
    "probability": {"tickvals": [0, 0.25, 0.5, 0.75, 1]},
    "odds": {"tickvals": [0, 1, 2, 4, 6, 8, 10], "ticktext": ["0", "1", "2", "4", "6", "8", "y = 1"]},
    "logit": {
        "tickvals": [-6, -4, -2, 0, 2, 4, 6],
        "ticktext": ["y = 0", "−4", "−2", "0", "2", "4", "y = 1"],
    },
}


def sides(scene: Scene[LogisticRegression]) -> list[tuple[str, str, str]]:
    """The name, colour and shape of y = 0, then of y = 1."""

    def look(label: int) -> tuple[str, str, str]:
        return scene.class_name(label), class_colour(label), class_shape(label)

    rest = look(fit.trained_classes(scene)[0]) if fit.two_classes(scene) else (scene.t("rest"), TIE, "circle")
    return [rest, look(fit.positive(scene))]


def regions(scene: Scene[LogisticRegression], is_one: Bools, box: Box) -> Mark:
    """Bands across the plot, in the colour of the side that is predicted."""
    return marks.image(is_one.astype(np.uint8)[None], box, [(colour, 0.11) for _, colour, _ in sides(scene)])


def scatter(count: int) -> Floats:
    """Small offsets that keep many rows at one height apart."""
    return np.random.default_rng(0).uniform(-0.05, 0.05, count) * (count > FEW_ROWS)


def point_size(count: int) -> float:
    return float(np.interp(count, [30, 300, 1500], [9, 6, 4]))


def _in_form(form: str, z: Floats) -> Floats:
    if form == "logit":
        return z
    return expit(z) if form == "probability" else np.exp(np.minimum(z, 50))


def view(scene: Scene[LogisticRegression]) -> Picture:
    t, model, form, place = scene.t, scene.model, scene["form"], fit.place(scene)
    plane, by_x, binary = PlaneView(scene), fit.along_x(scene), fit.two_classes(scene)
    low, high = RAILS[form]
    y_span = (low - 0.1 * (high - low), high + 0.1 * (high - low))
    x_span = plane.home[:2] if by_x else (-1.05 * Z_REACH, 1.05 * Z_REACH)
    xs = np.linspace(*x_span, CURVE_POINTS)
    zs = log_odds(model, xs[:, None], place) if by_x else xs

    layers = []
    if binary:
        is_one = expit(zs) >= model.threshold
        layers.append(regions(scene, is_one, (*x_span, *y_span)))
        if 0 < model.threshold < 1:
            cut = np.log([model.threshold / (1 - model.threshold)])
            layers.append(marks.rule(y=float(_in_form(form, cut)[0])))
    layers += _data(scene, plane)
    layers.append(marks.line(xs, _in_form(form, zs), INK, width=2.5))
    layers += _query(scene) if stage_of(scene).has_query else []

    name = scene.class_name(fit.positive(scene))
    across = scene.feature_name(0) if by_x else t("sigmoid.z" if binary else "sigmoid.z_of", name=name)
    title = t(f"sigmoid.{form}") if binary else t("sigmoid.against_rest", name=name)
    if not by_x:
        title = titled(title, t("sigmoid.clipped", reach=Z_REACH))
    x = axis(across, x_span, showgrid=False)
    y = axis(t(f"sigmoid.axis.{form}", name=name), y_span, **TICKS[form])
    # Beside the boundary, that plot's legend serves both.
    legend = [] if scene.n_features == 2 else plane.legend(layers)
    return plot(title, x, y, traces=legend, marks=layers)


def _data(scene: Scene[LogisticRegression], plane: PlaneView) -> list[Mark]:
    """Each row at its class's height; a few are tied to the curve, by the gap that the fit shrinks."""
    split, form, (train, test) = scene.split, scene["form"], scene.scores
    rows = np.concatenate([train.kept, test.kept])
    target, is_test = split.dataset.target[rows], np.arange(len(rows)) >= len(train.kept)
    z = log_odds(scene.model, split.rows[rows], fit.place(scene))
    by_x = fit.along_x(scene)
    x = scene.model.embedding_.filled(split.rows[rows])[:, 0] if by_x else np.clip(z, -Z_REACH, Z_REACH)
    low, high = RAILS[form]
    y = low + (high - low) * ((target == fit.positive(scene)) + scatter(len(rows)))
    layers, size = [], point_size(len(rows))
    if form == "probability" and len(rows) <= FEW_ROWS:
        ends = (x[~is_test], y[~is_test], x[~is_test], expit(z[~is_test]))
        layers.append(marks.segments(*ends, MUTED, width=0.7))
    for hollow in (False, True):
        for label in np.unique(target[is_test == hollow]):
            members, shape = (target == label) & (is_test == hollow), class_shape(label)
            layers.append(
                marks.points(
                    x[members], y[members], class_colour(label), shape=shape, size=size, hollow=hollow
                )
            )
    wrong = np.concatenate([side.predictions[scene.position] for side in scene.scores]) != target
    return [*layers, marks.crosses(x[wrong], y[wrong], size)]


def _query(scene: Scene[LogisticRegression]) -> list[Mark]:
    z = log_odds(scene.model, scene.query_row[None], fit.place(scene))
    value = float(_in_form(scene["form"], z)[0])
    low, high = RAILS[scene["form"]]
    y = min(max(value, low), high)
    if fit.along_x(scene):
        x = float(scene.model.embedding_.filled(scene.query_row)[0])
        spot = marks.handle(x, y, scene.t("plane.query"), sets="q", values=[x], slots=(0, None))
    else:
        x = float(np.clip(z[0], -Z_REACH, Z_REACH))
        spot = marks.points([x], [y], QUERY, size=12, outline=INK)
    below = 0.08 * (high - low) * (y > low + 0.1 * (high - low))  # clear of a rising curve
    decides = scene["form"] == "probability" and fit.two_classes(scene)
    show = fit.chance.apart(value, scene.model.threshold) if decides else fit.ODDS
    return [spot, marks.label(x, y - below, show(value))]
