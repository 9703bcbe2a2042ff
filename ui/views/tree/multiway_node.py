"""ID3's and C4.5's working at one node."""

import numpy as np

from core.arrays import Floats
from core.trees.multiway.working import Candidate, Pruning, Working
from ui.figures.cards import Cell, cell, formula, table
from ui.page import Picture
from ui.text import fixed
from ui.views.results import class_cell
from ui.views.tree import sums
from ui.views.tree.focus import Focus, algorithm_of
from ui.views.tree.sums import amount, count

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
    merits = [own.gain_ratio if by_ratio else own.gain for own in working.candidates]
    order = sums.listed_order(
        [merit - 100 * bool(own.refusal) for merit, own in zip(merits, working.candidates, strict=True)]
    )
    corrects = any(own.correction for own in working.candidates)
    rows: list[list[Cell]] = []
    for feature in order:
        own, strong = working.candidates[feature], feature == focus.feature
        bar = 0 if own.refusal else max(merits[feature], 0) / (1 if by_ratio else working.entropy or 1)
        rows.append(
            [
                cell(_test(focus, own, own.midpoint), strong=strong),
                *([amount(own.gain)] if by_ratio else []),
                *([amount(own.gain - own.correction)] if corrects else []),
                cell(amount(merits[feature]), bar=bar, strong=strong),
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
            amount(own.branch_entropies[branch]),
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
        return f"{ent}({name}: {sums.ratio(weights)}) = {amount(value)}"

    lines.append(t("node.split_at", test=_test(focus, own, threshold)))
    gain = f"{amount(own.known_entropy)} − ({sums.weighted(list(sizes), list(own.branch_entropies))})"
    if own.known_share < 1:
        lines.append(in_short(t("node.known"), own.branch_weights.sum(axis=0), own.known_entropy))
        gain = f"{count(sizes.sum())}/{count(total)} × [{gain}]"
    if own.curve:  # a table lists the other tests' branches
        lines += map(in_short, (t("diagram.yes"), t("diagram.no")), own.branch_weights, own.branch_entropies)
    lines.append(f"{t('node.gain')} = {gain} = {amount(own.gain)}")
    if algorithm_of(focus.scene) == "c45":
        parts = np.append(sizes, total - sizes.sum())
        lines.append(f"{t('node.split_info')} = {sums.entropy(parts, own.split_info)}")
        corrected = amount(own.gain)
        if own.curve and own.correction:
            corrected = f"({corrected} − log₂{own.curve.allowed.sum()} / {count(total)})"
        lines.append(f"{t('node.ratio')} = {corrected} / {amount(own.split_info)} = {amount(own.gain_ratio)}")
    return formula("\n".join(lines))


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
    midpoint, threshold = (focus.wording.threshold(own.feature, at) for at in (own.midpoint, own.threshold))
    return (
        [] if midpoint == threshold else [focus.scene.t("node.moved", midpoint=midpoint, threshold=threshold)]
    )


def remarks(focus: Focus) -> list[str]:
    """What C4.5 does besides taking the highest score."""
    t, said = focus.scene.t, []
    working: Working = focus.working
    if working.average_gain is not None:
        said.append(t("node.average", gain=amount(working.average_gain)))
    if working.grown_on_other_rows:
        said.append(t("node.raised"))
    return said


def pruning(focus: Focus) -> list[str | Picture]:
    """The node's estimated errors as a leaf, and how they compared with keeping its test."""
    t = focus.scene.t
    own: Pruning | None = focus.working.pruning
    if own is None or not own.weight:
        return []
    n, z, e = count(own.weight), fixed(own.z), count(own.errors + 0.5)
    if own.errors == 0:
        bound = f"{n} × (1 − {focus.model.confidence:g}^(1/{n}))"
    elif 1 <= own.errors < own.weight - 0.5:
        bound = f"{n} × ({e} + {z}²/2 + {z} √({e} (1 − {e}/{n}) + {z}²/4)) / ({n} + {z}²)"
    else:
        bound = ""
    steps = [t("estimate.as_leaf"), f"{n} × U({count(own.errors)}, {n})", bound, fixed(own.as_leaf)]
    parts: list[str | Picture] = [formula(" = ".join(filter(None, steps)))]
    for made, verdict in (
        (own.raising, "raised"),
        (own.last, "kept" if focus.working.outcome == "split" else "cut"),
    ):
        if made:
            facts = {"leaf": made.as_leaf, "subtree": made.as_subtree, "branch": made.as_largest_branch}
            compared = t("estimate.compared", **{name: fixed(value) for name, value in facts.items()})
            parts.append(f"{compared} {t(f'estimate.{verdict}')}")
    return parts
