"""ID3's and C4.5's working at one node."""

import math

import numpy as np

from core.arrays import Floats
from core.trees.multiway.working import Candidate, Pruning, Working
from pages.tree import sums
from pages.tree.focus import Focus, algorithm_of
from pages.tree.sums import amount, count
from ui.engine.digits import FOUR_PLACES, Rounder
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, cell, formula, table
from ui.engine.text import exact, fixed
from ui.views.results import class_cell

MOST_BRANCHES = 200
MOST_CLASSES = 4  # that get a column each


def best_gain(focus: Focus, feature: int) -> float | None:
    own: Candidate = focus.working.candidates[feature]
    return own.gain if len(own.branch_weights) else None


def _test(focus: Focus, own: Candidate, threshold: float | None) -> str:
    name = focus.wording.clipped(focus.scene.feature_name(own.feature))
    return name if threshold is None else f"{name} ≤ {focus.wording.threshold(own.feature, threshold)}"


def candidates(focus: Focus) -> Picture:
    """Each feature's best test. A click turns the branches and the formulas to that feature."""
    t, by_ratio = focus.scene.t, algorithm_of(focus.scene) == "c45"
    working: Working = focus.working
    merits = [focus.settled(own.gain_ratio if by_ratio else own.gain) for own in working.candidates]
    order = sums.listed_order(
        [merit - 100 * bool(own.refusal) for merit, own in zip(merits, working.candidates, strict=True)]
    )
    corrects = any(own.correction for own in working.candidates)
    show = amount.ranking(
        merit for merit, own in zip(merits, working.candidates, strict=True) if not own.refusal
    )
    rows: list[list[Cell]] = []
    for feature in order:
        own, strong = working.candidates[feature], feature == focus.feature
        bar = 0 if own.refusal else max(merits[feature], 0) / (1 if by_ratio else working.entropy or 1)
        rows.append(
            [
                cell(_test(focus, own, own.midpoint), strong=strong),
                *([amount(focus.settled(own.gain))] if by_ratio else []),
                *([amount(focus.settled(own.gain - own.correction))] if corrects else []),
                cell(show(merits[feature]), bar=bar, strong=strong),
                t(f"refusal.{own.refusal}") if own.refusal else "",
            ]
        )
    columns = ["best", "gain", *["corrected"] * corrects, *["ratio"] * by_ratio]
    head = [*(t(f"node.{column}") for column in columns), ""]
    return table(head, rows, picks=[focus.pick(feature) for feature in order])


def branches(focus: Focus) -> Picture:
    """The class counts and entropy of each category or bin."""
    scene, feature = focus.scene, focus.feature
    own: Candidate = focus.working.candidates[feature]
    classes = focus.model.classes_ if len(focus.model.classes_) <= MOST_CLASSES else []

    def name(branch: int) -> str:
        if not focus.is_numeric:
            return focus.wording.clipped(scene.value_name(feature, branch))
        return focus.wording.bin(feature, branch) if len(own.branch_weights) > 1 else scene.t("node.all")

    rows = [
        [
            name(branch),
            *map(count, own.branch_weights[branch] if len(classes) else [own.branch_weights[branch].sum()]),
            amount(focus.settled(own.branch_entropies[branch])),
        ]
        for branch in np.flatnonzero(own.branch_weights.any(axis=1))[:MOST_BRANCHES].tolist()
    ]
    counts = [class_cell(scene, label) for label in classes] or [scene.t("node.rows")]
    return table(["", *counts, scene.t("measure.entropy")], rows)


def arithmetic(focus: Focus) -> Picture:
    t, ent = focus.scene.t, focus.scene.t("measure.entropy")
    working: Working = focus.working
    lines = [f"{ent} = {sums.entropy(working.class_weights, working.entropy)}"]
    own = working.candidates[focus.feature]
    threshold = own.midpoint
    if focus.trial is not None and focus.cut:
        own, threshold = focus.model.try_threshold(working, focus.feature, focus.trial), focus.cut[0]
    sizes, total = own.branch_weights.sum(axis=1), working.class_weights.sum()
    if np.count_nonzero(sizes) < 2 or working.outcome == "pure":
        return formula(lines[0])

    def in_short(name: str, weights: Floats, value: float) -> str:
        return f"{ent}({name}: {sums.ratio(weights)}) = {amount(focus.settled(value))}"

    lines.append(t("node.split_at", test=_test(focus, own, threshold)))
    if own.known_share < 1:
        lines.append(in_short(t("node.known"), own.branch_weights.sum(axis=0), own.known_entropy))
    if own.curve:  # a table lists the other tests' branches
        lines += map(in_short, (t("diagram.yes"), t("diagram.no")), own.branch_weights, own.branch_entropies)
    gain = sums.gain(own.known_entropy, list(sizes), list(own.branch_entropies), own.gain, total)
    lines.append(f"{t('node.gain')} = {gain}")
    if algorithm_of(focus.scene) == "c45":
        parts = np.append(sizes, total - sizes.sum())
        lines.append(f"{t('node.split_info')} = {sums.entropy(parts, own.split_info)}")
        lines.append(f"{t('node.ratio')} = {_ratio(focus, own, total)}")
    return formula("\n".join(lines))


def _ratio(focus: Focus, own: Candidate, rows: float) -> str:
    gain, ratio = focus.settled(own.gain), focus.settled(own.gain_ratio)
    tests = int(own.curve.allowed.sum()) if own.curve and own.correction else 1

    def redone(n: Rounder, r: Rounder) -> float:
        return (r(gain) - math.log2(tests) / n(rows)) / r(own.split_info)

    counts = count.enough(lambda n: redone(n, float), ratio, amount)
    show = amount.enough(lambda r: redone(counts.rounded, r), ratio)
    corrected = f"({show(gain)} − log₂{tests} / {counts(rows)})" if tests > 1 else show(gain)
    return f"{corrected} / {show(own.split_info)} = {amount(ratio)}"


def moved(focus: Focus) -> list[str]:
    """Why the table's threshold is not the diagram's."""
    own: Candidate = focus.working.candidates[focus.feature]
    if (
        own.threshold is None
        or own.midpoint is None
        or focus.trial is not None
        or focus.working.outcome == "pure"
    ):
        return []
    midpoint, threshold = (focus.wording.threshold(own.feature, cut) for cut in (own.midpoint, own.threshold))
    return (
        [] if midpoint == threshold else [focus.scene.t("node.moved", midpoint=midpoint, threshold=threshold)]
    )


def remarks(focus: Focus) -> list[str]:
    """What C4.5 does besides taking the highest score."""
    t, said = focus.scene.t, []
    working: Working = focus.working
    if working.average_gain is not None:
        said.append(t("node.average", gain=amount(focus.settled(working.average_gain))))
    if working.grown_on_other_rows:
        said.append(t("node.raised"))
    return said


def _estimate(own: Pruning, confidence: float) -> str:
    def redone(counted: Rounder, r: Rounder) -> float:
        n, e, z = counted(own.weight), counted(own.errors + 0.5), r(own.z)
        if not own.errors:
            return float(n * (1 - confidence ** (1 / n)))
        return n * (e + z**2 / 2 + z * math.sqrt(e * (1 - e / n) + z**2 / 4)) / (n + z**2)

    if own.errors and not 1 <= own.errors < own.weight - 0.5:  # U is then a straight line, or 1
        return f"{count(own.weight)} × U({count(own.errors)}, {count(own.weight)}) = {fixed(own.as_leaf)}"
    counts = count.enough(lambda n: redone(n, float), own.as_leaf, FOUR_PLACES)
    z = FOUR_PLACES.enough(lambda r: redone(counts.rounded, r), own.as_leaf)(own.z)
    n, e = counts(own.weight), counts(own.errors + 0.5)
    if own.errors:
        bound = f"{n} × ({e} + {z}²/2 + {z} √({e} (1 − {e}/{n}) + {z}²/4)) / ({n} + {z}²)"
    else:
        bound = f"{n} × (1 − {exact(confidence)}^(1/{n}))"
    return f"{n} × U({counts(own.errors)}, {n}) = {bound} = {fixed(own.as_leaf)}"


def pruning(focus: Focus) -> list[str | Picture]:
    """The node's estimated errors as a leaf, and how they compared with keeping its test."""
    t = focus.scene.t
    own: Pruning | None = focus.working.pruning
    if own is None or not own.weight:
        return []
    parts: list[str | Picture] = [
        formula(f"{t('estimate.as_leaf')} = {_estimate(own, focus.model.confidence)}")
    ]
    for made, verdict in (
        (own.raising, "raised"),
        (own.last, "kept" if focus.working.outcome == "split" else "cut"),
    ):
        if made:
            facts = {"leaf": made.as_leaf, "subtree": made.as_subtree, "branch": made.as_largest_branch}
            compared = t("estimate.compared", **{name: fixed(value) for name, value in facts.items()})
            parts.append(f"{compared} {t(f'estimate.{verdict}')}")
    return parts
