"""What a threshold trades: the ROC curve, and the rates behind the present point on it."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import auc, roc_curve

from core import LogisticRegression
from core.arrays import Ints
from core.logistic_explained.working import log_odds
from core.problem import Problem
from pages.logistic import fit
from ui.engine.digits import FOUR_DIGITS, settled
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, formula
from ui.engine.figures.palette import INK, MUTED, TEST
from ui.engine.figures.plot import axis, plot
from ui.engine.scene import Scene
from ui.engine.text import exact, fixed, percent, titled
from ui.engine.typeset import stacked

ROC_SPAN = (-0.03, 1.03)


class Counts(NamedTuple):
    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int


def _judged(scene: Scene[LogisticRegression]) -> Ints:
    """The rows of the confusion matrix."""
    return scene.split.test if len(scene.split.test) else scene.split.train


def counts(scene: Scene[LogisticRegression]) -> Counts:
    rows, model = _judged(scene), scene.model
    called = model.decide(model.answer(scene.split.rows[rows])) == fit.place(scene)
    actual = scene.split.dataset.target[rows] == fit.positive(scene)
    return Counts(*np.bincount(2 * actual + called, minlength=4).tolist())


def notice(scene: Scene[LogisticRegression]) -> str:
    t, model, tally = scene.t, scene.model, counts(scene)
    if not fit.two_classes(scene):
        return t("threshold.several")
    facts = {
        "threshold": exact(model.threshold),
        "name": scene.class_name(fit.positive(scene)),
        "rows": t("threshold.test" if len(scene.split.test) else "threshold.train"),
        "caught": tally.true_positives,
        "ones": tally.true_positives + tally.false_negatives,
        "alarms": tally.false_positives,
        "zeros": tally.false_positives + tally.true_negatives,
    }
    said = t("threshold.trade", **facts)
    if fit.two_coefficients(scene) and 0 < model.threshold < 1 and model.coef_[0, 0]:
        edge = (np.log(model.threshold / (1 - model.threshold)) - model.intercept_[0]) / model.coef_[0, 0]
        xs = model.embedding_.filled(scene.split.rows)[:, 0]
        x = FOUR_DIGITS.among(xs)(settled(edge, np.ptp(xs)))
        said += " " + t("threshold.boundary", feature=scene.feature_name(0), x=x)
    return said


def roc(scene: Scene[LogisticRegression]) -> Picture:
    t, rows, model = scene.t, _judged(scene), scene.model
    actual = scene.split.dataset.target[rows] == fit.positive(scene)
    if actual.all() or not actual.any():
        raise Problem("logistic_roc_one_sided", "An ROC curve needs rows both in and out of the class.")
    xs, ys, _ = roc_curve(actual, log_odds(model, scene.split.rows[rows], fit.place(scene)))
    tally = counts(scene)
    x, y = tally.false_positives / (~actual).sum(), tally.true_positives / actual.sum()
    here = exact(model.threshold) if fit.two_classes(scene) else t("roc.likeliest")
    layers = [
        marks.line([*xs, 1], [*ys, 0], TEST, width=0, fill=0.08),
        marks.line([0, 1], [0, 1], MUTED, width=1, dashed=True),
        marks.line(xs, ys, TEST, width=2.5),
        marks.points([x], [y], INK, size=12),
        marks.label(x, y - 0.11 * (y > 0.12), here),
    ]
    across = axis(t("roc.false_rate"), ROC_SPAN, constrain="domain")
    upright = axis(t("roc.true_rate"), ROC_SPAN, constrain="domain", constraintoward="top", scaleanchor="x")
    title = t("roc.test" if len(scene.split.test) else "roc.train", auc=fixed(auc(xs, ys), 3))
    if not fit.two_classes(scene):
        title = titled(t("sigmoid.against_rest", name=scene.class_name(fit.positive(scene))), title)
    return plot(title, across, upright, marks=layers)


def rates(scene: Scene[LogisticRegression]) -> Picture:
    tn, fp, fn, tp = counts(scene)

    def rate(name: str, count: int, rest: int) -> str:
        share = percent(count / (count + rest) if count + rest else np.nan)
        return scene.t(name) + stacked(f" = {count} / ({count} + {rest}) = {share}")

    lines = [rate("rates.recall", tp, fn), rate("roc.false_rate", fp, tn), rate("rates.precision", tp, fp)]
    return card(scene.t("rates.title", name=scene.class_name(fit.positive(scene))), formula("\n".join(lines)))
