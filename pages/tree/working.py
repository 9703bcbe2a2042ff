"""A node's working, as tables and formulas."""

import math
from collections.abc import Sequence

import numpy as np

from core.trees.structure import ONE_VS_REST, PER_CATEGORY
from core.trees.working import Candidates, Pruning, Split, Statistics
from pages.tree import sums
from pages.tree.focus import Focus, algorithm_of
from pages.tree.sums import amount, count
from ui.engine.digits import Rounder, places
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, cell, formula, table
from ui.engine.text import exact
from ui.engine.typeset import stacked, typeset
from ui.views.results import class_cell

MOST_LINES = 200  # of categories or bins
MOST_CLASSES = 4  # that get a column each
COLUMNS = {
    "cart": ("after", "gain"),
    "id3": ("gain", "refusal"),
    "c45": ("gain", "corrected", "ratio", "refusal"),
}

ESTIMATE = places(3)  # of errors, as Quinlan prints them


def _question(focus: Focus, own: Candidates, index: int | None, threshold: float | None = None) -> str:
    scene, wording, name = focus.scene, focus.wording, focus.name(own.feature)
    if index is None or own.kind == PER_CATEGORY:
        return name
    cut = float(own.thresholds[index]) if threshold is None else threshold
    if cut == math.inf:
        return f"{name} {scene.t('diagram.has_value')}"
    if own.kind == ONE_VS_REST:
        test = f"{name} = {wording.clipped(scene.value_name(own.feature, cut))}"
    else:
        test = f"{name} ≤ {wording.threshold(own.feature, cut)}"
    return scene.t("diagram.or_missing", answer=test) if own.missing_left[index] else test


def _gain(own: Candidates, index: int | None) -> float:
    return 0.0 if index is None else float(own.gains[index])


def _merit(focus: Focus, own: Candidates, index: int | None) -> float:
    return focus.settled(own.gain_ratio if focus.working.by_ratio else _gain(own, index))


def _table(focus: Focus, tests: Sequence[tuple[Candidates, int | None]], *, bests: bool) -> Picture:
    """A line for each test, with a bar in the column by which they compete."""
    t, working = focus.scene.t, focus.working
    corrects = any(own.correction for own in working.features)
    columns = [name for name in COLUMNS[algorithm_of(focus.scene)] if corrects or name != "corrected"]
    contest, most = ("ratio", 1.0) if working.by_ratio else ("gain", working.impurity or 1.0)
    show = amount.ranking(_merit(focus, own, i) for own, i in tests if i is not None and not own.refusal)

    def entry(column: str, own: Candidates, index: int | None, strong: bool) -> Cell:
        if column == "refusal":
            return t(f"refusal.{own.refusal}") if own.refusal else ""
        if index is None and not own.refusal:
            return t("node.no_split") if column == contest else ""
        if column == contest:
            merit = _merit(focus, own, index)
            return cell(show(merit), bar=0 if own.refusal else max(merit, 0) / most, strong=strong)
        if column == "after":
            return show(focus.settled(working.impurity - _gain(own, index)))
        return amount(focus.settled(_gain(own, index) - own.correction * (column == "corrected")))

    rows, picks = [], []
    for own, index in tests:
        strong = own.feature == focus.feature if bests else index == focus.worked
        question = cell(_question(focus, own, index), strong=strong)
        rows.append([question, *(entry(column, own, index, strong) for column in columns)])
        picks.append(focus.pick(own.feature, math.nan if bests else float(own.thresholds[index])))
    measure = t(f"measure.{working.criterion}")
    head = ["" if column == "refusal" else t(f"node.{column}", name=measure) for column in columns]
    return table([t("node.best" if bests else "node.test"), *head], rows, picks=picks)


def candidates(focus: Focus) -> Picture:
    """Each feature's best test. A click turns the gain view and the formulas to that feature."""
    features = focus.working.features
    merits = [_merit(focus, own, own.best) - 100 * bool(own.best is None or own.refusal) for own in features]
    return _table(focus, [(features[j], features[j].best) for j in sums.listed_order(merits)], bests=True)


def categories(focus: Focus) -> Picture:
    """Each category against the rest."""
    own, places = focus.candidates, focus.places
    shown = np.sort(places[(-own.gains[places]).argsort(kind="stable")[:MOST_LINES]])
    return _table(focus, [(own, index) for index in shown.tolist()], bests=False)


def branches(focus: Focus) -> Picture:
    """The class counts and entropy of each category or bin."""
    scene, feature, own = focus.scene, focus.feature, focus.candidates.split(0).branches
    assert own.class_weights is not None
    classes = list(scene.classifier.classes_) if own.class_weights.shape[1] <= MOST_CLASSES else []
    weights = own.class_weights if classes else own.weight[:, None]

    def name(branch: int) -> str:
        if not focus.is_numeric:
            return focus.wording.clipped(scene.value_name(feature, branch))
        return focus.wording.bin(feature, branch) if len(weights) > 1 else scene.t("node.all")

    rows = [
        [name(branch), *map(count, weights[branch]), amount(focus.settled(own.impurity[branch]))]
        for branch in np.flatnonzero(own.weight)[:MOST_LINES].tolist()
    ]
    counts = [class_cell(scene, label) for label in classes] or [scene.t("node.rows")]
    return table(["", *counts, scene.t("measure.entropy")], rows)


def _impurity(focus: Focus, rows: Statistics, line: int, name: str = "", *, brief: bool = False) -> str:
    criterion, result = focus.working.criterion, focus.settled(rows.impurity[line])
    measure = focus.scene.t(f"measure.{criterion}")
    if rows.class_weights is None:
        assert rows.mean is not None
        worked = sums.squared_error(rows.mean[line], rows.weight[line], result)
    elif brief:
        name, worked = f"{name}: {sums.ratio(rows.class_weights[line])}", amount(result)
    else:
        worked = (sums.gini if criterion == "gini" else sums.entropy)(rows.class_weights[line], result)
    return f"{measure}({name}) = {worked}" if name else f"{measure} = {worked}"


def arithmetic(focus: Focus) -> Picture:
    t, working, own, index = focus.scene.t, focus.working, focus.candidates, focus.worked
    lines = [_impurity(focus, working.own, 0)]
    brief = working.by_ratio or own.kind == PER_CATEGORY  # the ratio, or many branches, need the room
    if index is None or (brief and working.outcome == "pure"):
        return formula(lines[0])
    split, total = own.split(index), float(working.own.weight[0])
    sizes, after = split.branches.weight, split.branches.impurity
    if np.count_nonzero(sizes) < 2:
        return formula(lines[0])

    threshold = focus.cut[0] if focus.cut and focus.trial is not None else None
    lines.append(t("node.split_at", test=_question(focus, own, index, threshold)))
    if split.known:
        lines.append(_impurity(focus, split.known, 0, t("node.known"), brief=True))
    if own.kind != PER_CATEGORY:  # whose branches have a table
        for line, answer in enumerate(("yes", "no")):
            lines.append(_impurity(focus, split.branches, line, t(f"diagram.{answer}"), brief=brief))
    before, gain = (split.known or working.own).impurity[0], _gain(own, index)
    lines.append(f"{t('node.gain')} = {sums.gain(before, list(sizes), list(after), gain, total)}")
    if working.by_ratio:
        parts = np.append(sizes, total - sizes.sum())
        lines.append(f"{t('node.split_info')} = {sums.entropy(parts, split.split_info)}")
        lines.append(f"{t('node.ratio')} = {_ratio(focus, gain, split, total)}")
    return formula("\n".join(lines))


def _ratio(focus: Focus, gain: float, split: Split, rows: float) -> str:
    gain, ratio = focus.settled(gain), focus.settled(split.gain_ratio)
    tests = int(focus.candidates.allowed.sum()) if focus.candidates.correction else 1

    def redone(n: Rounder, r: Rounder) -> float:
        return (r(gain) - math.log2(tests) / n(rows)) / r(split.split_info)

    counts = count.enough(lambda n: redone(n, float), ratio, amount)
    show = amount.enough(lambda r: redone(counts.rounded, r), ratio)
    corrected = f"({show(gain)} − log₂{tests} / {counts(rows)})" if tests > 1 else show(gain)
    return stacked(f"{corrected} / {show(split.split_info)} = {amount(ratio)}")


def _estimate(own: Pruning) -> str:
    def redone(counted: Rounder, r: Rounder) -> float:
        n, e, z = counted(own.weight), counted(own.errors + 0.5), r(own.z)
        if not own.errors:
            return float(n * (1 - own.confidence ** (1 / n)))
        return n * (e + z**2 / 2 + z * math.sqrt(e * (1 - e / n) + z**2 / 4)) / (n + z**2)

    if own.errors and not 1 <= own.errors < own.weight - 0.5:  # U is then a straight line, or 1
        return f"{count(own.weight)} × U({count(own.errors)}, {count(own.weight)}) = {ESTIMATE(own.as_leaf)}"
    counts = count.enough(lambda n: redone(n, float), own.as_leaf, ESTIMATE)
    z = ESTIMATE.enough(lambda r: redone(counts.rounded, r), own.as_leaf)(own.z)
    n, e = counts(own.weight), counts(own.errors + 0.5)
    if own.errors:
        bound = f"{n} × ({e} + {z}²/2 + {z} √({e} (1 − {e}/{n}) + {z}²/4)) / ({n} + {z}²)"
    else:
        bound = typeset(f"{n} × (1 − {exact(own.confidence)}^(1/{n}))")
    return f"{n} × U({counts(own.errors)}, {n}) = {bound} = {ESTIMATE(own.as_leaf)}"


def estimates(focus: Focus) -> list[str | Picture]:
    """The node's estimated errors as a leaf, and how they compared with keeping its test."""
    t, own = focus.scene.t, focus.working.pruning
    if own is None or not own.weight:
        return []
    parts: list[str | Picture] = [formula(f"{t('estimate.as_leaf')} = {_estimate(own)}")]
    for made, verdict in (
        (own.raising, "raised"),
        (own.last, "kept" if focus.working.outcome == "split" else "cut"),
    ):
        if made:
            facts = {"leaf": made.as_leaf, "subtree": made.as_subtree, "branch": made.as_largest_branch}
            compared = t("estimate.compared", **{name: ESTIMATE(value) for name, value in facts.items()})
            parts.append(f"{compared} {t(f'estimate.{verdict}')}")
    return parts
