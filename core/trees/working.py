"""The working at one node, as data. Its gains come from the very scan that grew the tree."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Int32s, Ints
from core.fast import walk
from core.fast.grower import Grower
from core.fast.node_scan import scan_line, try_root
from core.fast.presort import ROW
from core.fast.split_scan import GINI, SECOND_ORDER, TIE, Rules
from core.lazy import cached_property
from core.trees.sample import Sample, class_impurity
from core.trees.structure import Tree


@dataclass(frozen=True)
class Statistics:
    """Sets of rows, one per line. Fields that the criterion has no use for are None."""

    count: Ints  # distinct rows
    weight: Floats  # their weight; for XGBoost, H
    impurity: Floats  # Gini, entropy in bits, or mean squared error; for XGBoost, −G² / (H + λ)
    class_weights: Floats | None = None
    value: Floats | None = None  # the mean; for XGBoost, the leaf weight −G / (H + λ)
    G: Floats | None = None


@dataclass(frozen=True)
class Candidates:
    """Every split of one node on one feature, by ascending threshold or category code."""

    feature: int
    is_category: bool
    drawn: bool  # whether the grower tried this feature here; only a forest leaves any out
    thresholds: Floats  # ∞ parts the rows that have a value from those that miss it
    missing_left: Bools  # with missing values in the node, each threshold comes twice: right, then left
    gains: Floats  # the fall in impurity, the children weighted by their shares; for XGBoost, its own gain
    allowed: Bools  # False where min_samples_leaf or min_child_weight forbids the split
    tied: Bools  # allowed, and as good as this feature's best

    _sample: Sample
    _order: Int32s  # the node's rows in this feature's order, with those that miss it last
    _ends: Int32s  # where in that order each candidate's value ends

    @property
    def best(self) -> int | None:
        """The index of this feature's best candidate, if any is allowed."""
        return int(self.tied.argmax()) if self.tied.any() else None

    @property
    def left(self) -> Statistics:
        return self._sides[0]

    @property
    def right(self) -> Statistics:
        return self._sides[1]

    @property
    def errors(self) -> Floats:
        """For classes: the weight that each candidate gets wrong, if each side answers its commonest."""
        wrong = np.zeros(len(self.gains))
        for side in self._sides:
            assert side.class_weights is not None
            wrong += side.weight - side.class_weights.max(axis=1)
        return wrong

    @cached_property
    def _sides(self) -> tuple[Statistics, Statistics]:
        amounts, centre = _amounts(self._sample, self._order)
        values = self._sample.data.rows[self._order, self.feature]
        present = np.count_nonzero(~np.isnan(values))
        starts = np.searchsorted(values, self.thresholds) if self.is_category else np.zeros_like(self._ends)
        # Sums from each end, so that neither side is a small difference between large totals.
        none = np.zeros((1, amounts.shape[1]))
        before = np.concatenate([none, amounts[:present].cumsum(axis=0)])
        after = np.concatenate([amounts[:present][::-1].cumsum(axis=0)[::-1], none])
        missing, goes_left = amounts[present:].sum(axis=0), self.missing_left[:, None]
        left = before[self._ends] - before[starts] + missing * goes_left
        right = before[starts] + after[self._ends] + missing * ~goes_left
        return _statistics(left, centre, self._sample.rules), _statistics(right, centre, self._sample.rules)


@dataclass(frozen=True)
class NodeWorking:
    rows: Ints  # the training rows in the node
    own: Statistics  # one line
    features: list[Candidates]  # those that the tree may use, ascending
    tied_features: list[int]  # the drawn features whose best is as good as any, in the order tried
    chosen: tuple[int, int] | None  # the tree's split, as an index of `features` and one of its candidates


def node_working(sample: Sample, tree: Tree, node: int) -> NodeWorking:
    """Work out a node of `tree`, which was grown from `sample` and may have been cut or pruned since."""
    sample = replace(sample, weights=sample.weights * walk.reach(tree, sample.data.rows, node))
    rules, grower, rows = sample.rules, sample.grower(), np.flatnonzero(sample.weights)
    try_root(grower, sample.targets, sample.weights, sample.seed)
    n_tried = grower.cursor["tried"][0]
    tried, tie = grower.drawn[:n_tried].tolist(), TIE * grower.drafts[0]["spread"]
    features, bests, chosen = [], [], None
    for line, feature in enumerate(sample.features.tolist()):
        candidates, best = _candidates(sample, grower, line, line in tried, tie)
        features.append(candidates)
        bests.append(best)
        if tree.n_children[node] and feature == tree.feature[node]:
            same = np.flatnonzero(candidates.thresholds == tree.threshold[node])
            chosen = line, int(same[-1] if tree.fallback[node] == 0 else same[0])
    top = max(bests[line] for line in tried)
    tied = [features[line].feature for line in tried if bests[line] >= top - tie > -np.inf]
    amounts, centre = _amounts(sample, rows)
    return NodeWorking(rows, _statistics(amounts.sum(axis=0)[None], centre, rules), features, tied, chosen)


def _candidates(
    sample: Sample, grower: Grower, line: int, drawn: bool, tie: float
) -> tuple[Candidates, float]:
    """One feature's candidates, and the best gain allowed, in the scan's own unit."""
    rules, draft, feature = sample.rules, grower.drafts[0], int(sample.features[line])
    gains, thresholds = np.full((2, draft["end"], 2), -np.inf), np.empty(draft["end"])
    unbound = rules._replace(min_samples_leaf=1, min_child_weight=0.0)
    scan_line((unbound, rules), grower, line, gains, thresholds)
    positions, sides = np.nonzero(gains[0] > -np.inf)
    (free, bound), best = gains[:, positions, sides], gains[1].max()
    unit = 1.0 if rules.criterion == SECOND_ORDER else 1 / draft["weight"]
    if rules.criterion == GINI and rules.n_classes == 2:
        unit *= 2  # scanned as the variance of a 0/1 label, which is half the Gini impurity
    candidates = Candidates(
        feature=feature,
        is_category=bool(sample.data.is_category[feature]),
        drawn=drawn,
        thresholds=thresholds[positions],
        missing_left=sides == 1,
        gains=np.where(np.abs(free) <= tie, 0.0, free * unit),
        allowed=bound > -np.inf,
        tied=(bound > -np.inf) & (bound >= best - tie),
        _sample=sample,
        _order=(grower.entries[line, : draft["end"]] & ROW).astype(np.int32),
        _ends=(positions + 1).astype(np.int32),
    )
    return candidates, best


def _amounts(sample: Sample, rows: Ints | Int32s) -> tuple[Floats, float]:
    """What each row adds to the sums that `_statistics` reads, and where targets are measured from."""
    targets, weights = sample.targets[rows], sample.weights[rows]
    centre = 0.0
    if sample.rules.n_classes:
        own = weights[:, None] * (targets[:, None] == np.arange(sample.rules.n_classes))
    elif sample.rules.criterion == SECOND_ORDER:
        own = targets[:, None]
    else:
        centre = float(np.average(targets, weights=weights))
        own = weights[:, None] * (targets[:, None] - centre) ** [1, 2]
    return np.column_stack([np.ones(len(rows)), weights, own]), centre


def _statistics(sums: Floats, centre: float, rules: Rules) -> Statistics:
    count, weight, own = sums[:, 0].astype(np.int64), sums[:, 1], sums[:, 2:]
    if rules.n_classes:
        shares = own / np.maximum(weight, np.finfo(float).tiny)[:, None]
        return Statistics(count, weight, class_impurity(shares, rules.criterion), class_weights=own)
    if rules.criterion == SECOND_ORDER:
        value = -own[:, 0] / np.maximum(weight + rules.reg_lambda, 1e-16)
        return Statistics(count, weight, own[:, 0] * value, value=value, G=own[:, 0])
    offset, square = own.T / weight
    return Statistics(count, weight, np.maximum(square - offset**2, 0), value=centre + offset)
