"""CART's working at one node."""

import math

from core.trees.structure import LEAF
from core.trees.working import Candidates, Statistics
from pages.tree import sums
from pages.tree.focus import Focus
from pages.tree.sums import amount
from ui.engine.digits import Style
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, cell, formula, table

MOST_CATEGORIES = 200


def outcome(focus: Focus) -> str:
    """Why the node is what it is, as a key under `outcome`."""
    model, node = focus.model, focus.node
    if model.tree_.kind[node] != LEAF:
        return "split"
    if model.tree_.impurity[node] == 0:
        return "pure"
    if model.tree_.depth[node] >= focus.scene["depth"]:
        return "max_depth"
    if focus.best_feature is not None:
        return "ccp_pruned"
    return "smallest_leaf" if any(len(own.gains) for own in focus.working.features) else "same_rows"


def best_gain(focus: Focus, feature: int) -> float | None:
    own: Candidates = focus.working.features[feature]
    return None if own.best is None else float(own.gains[own.best])


def _test(focus: Focus, own: Candidates, place: int, threshold: float | None = None) -> str:
    scene, wording, feature = focus.scene, focus.wording, own.feature
    name = wording.clipped(scene.feature_name(feature))
    cut = own.thresholds[place] if threshold is None else threshold
    if cut == math.inf:
        return f"{name} {scene.t('diagram.has_value')}"
    if own.is_category:
        test = f"{name} = {wording.clipped(scene.value_name(feature, cut))}"
    else:
        test = f"{name} ≤ {wording.threshold(feature, cut)}"
    return scene.t("diagram.or_missing", answer=test) if own.missing_left[place] else test


def _head(focus: Focus, first: str) -> list[Cell]:
    t = focus.scene.t
    return [first, t("node.after", name=_measure(focus)), t("node.gain")]


def _measure(focus: Focus) -> str:
    return focus.scene.t(f"measure.{focus.model.criterion}")


def _row(focus: Focus, test: str, gain: float, show: Style, *, strong: bool) -> list[Cell]:
    before = float(focus.working.own.impurity[0])
    after, gain = focus.settled(before - gain), focus.settled(gain)
    return [cell(test, strong=strong), show(after), cell(show(gain), bar=gain / (before or 1), strong=strong)]


def candidates(focus: Focus) -> Picture:
    """Each feature's best split. A click turns the gain plot and the formulas to that feature."""
    scene, features = focus.scene, focus.working.features
    gains = [best_gain(focus, own.feature) for own in features]
    order = sums.listed_order([-1 if gain is None else gain for gain in gains])
    show = amount.ranking(focus.settled(gain) for gain in gains if gain is not None)
    rows: list[list[Cell]] = []
    for feature in order:
        own, gain, strong = features[feature], gains[feature], feature == focus.feature
        if gain is None:
            name = focus.wording.clipped(scene.feature_name(feature))
            rows.append([cell(name, strong=strong), "", scene.t("node.no_split")])
        else:
            rows.append(_row(focus, _test(focus, own, own.best), gain, show, strong=strong))
    return table(_head(focus, scene.t("node.best")), rows, picks=[focus.pick(feature) for feature in order])


def categories(focus: Focus) -> Picture:
    """Each category against the rest."""
    own, curve = focus.working.features[focus.feature], focus.curve
    assert curve is not None
    shown = sorted((-curve.gains).argsort(kind="stable")[:MOST_CATEGORIES])
    worked, show = _worked_place(focus), amount.ranking(map(focus.settled, curve.gains[shown]))
    rows = [
        _row(focus, _test(focus, own, place), gain, show, strong=place == worked)
        for place, gain in zip(curve.places[shown], curve.gains[shown], strict=True)
    ]
    picks = [focus.pick(focus.feature, curve.thresholds[index]) for index in shown]
    return table(_head(focus, focus.scene.t("node.test")), rows, picks=picks)


def _worked_place(focus: Focus) -> int | None:
    if focus.curve is not None and focus.trial is not None:
        return int(focus.curve.places[focus.trial])
    best: int | None = focus.working.features[focus.feature].best
    return best


def _impurity(focus: Focus, rows: Statistics, line: int) -> str:
    result = focus.settled(rows.impurity[line])
    if rows.class_weights is not None:
        written = sums.gini if focus.model.criterion == "gini" else sums.entropy
        return written(rows.class_weights[line], result)
    assert rows.value is not None
    return sums.squared_error(rows.value[line], rows.weight[line], result)


def arithmetic(focus: Focus) -> Picture:
    t, working, measure = focus.scene.t, focus.working, _measure(focus)
    own, place = working.features[focus.feature], _worked_place(focus)
    lines = [f"{measure} = {_impurity(focus, working.own, 0)}"]
    if place is not None:
        sides = own.left, own.right
        threshold = focus.cut[0] if focus.cut and focus.trial is not None else None
        lines.append(t("node.split_at", test=_test(focus, own, place, threshold)))
        for answer, side in zip(("yes", "no"), sides, strict=True):
            lines.append(f"{measure}({t(f'diagram.{answer}')}) = {_impurity(focus, side, place)}")
        weights, after = [side.weight[place] for side in sides], [side.impurity[place] for side in sides]
        gain = sums.gain(working.own.impurity[0], weights, after, own.gains[place], sum(weights))
        lines.append(f"{t('node.gain')} = {gain}")
    return formula("\n".join(lines))
