"""CART's working at one node, from the grower's own scan."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Int32s, Ints
from core.fast import walk
from core.fast.grower import Grower
from core.fast.node_scan import scan_line, try_root
from core.fast.presort import ROW
from core.fast.split_scan import ENTROPY, GINI, SECOND_ORDER, TIE, Rules
from core.lazy import cached_property
from core.trees.sample import Sample, class_impurity
from core.trees.structure import ONE_VS_REST, THRESHOLD, Tree
from core.trees.working import Candidates, Outcome, Split, Statistics, Working


@dataclass(frozen=True)
class CartCandidates(Candidates):
    sample: Sample
    order: Int32s  # the node's rows in this feature's order, with those that miss it last
    ends: Int32s  # where in that order each candidate's value ends

    def _split(self, index: int) -> Split:
        left, right, centre = self.sides
        return Split(_statistics(np.array([left[index], right[index]]), centre, self.sample.rules))

    @cached_property
    def sides(self) -> tuple[Floats, Floats, float]:
        """The sums of `_amounts` to the left and right of each candidate, and their centre."""
        amounts, centre = _amounts(self.sample, self.order)
        values = self.sample.data.rows[self.order, self.feature]
        present = np.count_nonzero(~np.isnan(values))
        starts = (
            np.searchsorted(values, self.thresholds) if self.kind == ONE_VS_REST else np.zeros_like(self.ends)
        )
        # Sums from each end, so that neither side is a small difference between large totals.
        none = np.zeros((1, amounts.shape[1]))
        before = np.concatenate([none, amounts[:present].cumsum(axis=0)])
        after = np.concatenate([amounts[:present][::-1].cumsum(axis=0)[::-1], none])
        missing, goes_left = amounts[present:].sum(axis=0), self.missing_left[:, None]
        left = before[self.ends] - before[starts] + missing * goes_left
        right = before[starts] + after[self.ends] + missing * ~goes_left
        return left, right, centre


def stump_errors(candidates: Candidates) -> Floats:
    """The weight that each of CART's candidates gets wrong, if each side answers its commonest class."""
    assert isinstance(candidates, CartCandidates)
    left, right = (sums[:, 0] - sums[:, 1:].max(axis=1) for sums in candidates.sides[:2])
    return np.asarray(left + right)


def node_working(sample: Sample, tree: Tree, node: int, max_depth: int) -> Working:
    """Work out a node of `tree`, which was grown from `sample` and may have been cut or pruned since."""
    sample = replace(sample, weights=sample.weights * walk.reach(tree, sample.data.rows, node))
    rules, grower, rows = sample.rules, sample.grower(), np.flatnonzero(sample.weights)
    try_root(grower, sample.targets, sample.weights, sample.seed)
    n_tried = grower.cursor["tried"][0]
    tried, tie = grower.drawn[:n_tried].tolist(), TIE * grower.drafts[0]["spread"]
    features, bests, chosen = [], [], None
    for line, feature in enumerate(sample.features.tolist()):
        candidates, best = _candidates(sample, grower, line, tie)
        features.append(candidates)
        bests.append(best)
        if tree.n_children[node] and feature == tree.feature[node]:
            same = np.flatnonzero(candidates.thresholds == tree.threshold[node])
            chosen = line, int(same[-1] if tree.fallback[node] == 0 else same[0])
    top = max(bests[line] for line in tried)
    tied = [features[line].feature for line in tried if bests[line] >= top - tie > -np.inf]
    amounts, centre = _amounts(sample, rows)
    own = _statistics(amounts.sum(axis=0)[None], centre, rules)

    outcome: Outcome
    if tree.n_children[node]:
        outcome = "split"
    elif tree.impurity[node] == 0:
        outcome = "pure"
    elif tree.depth[node] >= min(max_depth, rules.max_depth):
        outcome = "max_depth"
    elif tied:
        outcome = "ccp_pruned"
    else:
        outcome = "smallest_leaf" if any(len(each.gains) for each in features) else "same_rows"
    criterion = {GINI: "gini", ENTROPY: "entropy"}.get(rules.criterion, "squared_error")
    return Working(outcome, rows, criterion, own, features, tied, chosen)


def _candidates(sample: Sample, grower: Grower, line: int, tie: float) -> tuple[Candidates, float]:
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
    tied = (bound > -np.inf) & (bound >= best - tie)
    candidates = CartCandidates(
        feature=feature,
        kind=ONE_VS_REST if sample.data.is_category[feature] else THRESHOLD,
        thresholds=thresholds[positions],
        missing_left=sides == 1,
        gains=np.where(np.abs(free) <= tie, 0.0, free * unit),
        allowed=bound > -np.inf,
        tied=tied,
        best=int(tied.argmax()) if tied.any() else None,
        sample=sample,
        order=(grower.entries[line, : draft["end"]] & ROW).astype(np.int32),
        ends=(positions + 1).astype(np.int32),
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
    return np.column_stack([weights, own]), centre


def _statistics(sums: Floats, centre: float, rules: Rules) -> Statistics:
    weight, own = sums[:, 0], sums[:, 1:]
    if rules.n_classes:
        shares = own / np.maximum(weight, np.finfo(float).tiny)[:, None]
        return Statistics(weight, class_impurity(shares, rules.criterion), class_weights=own)
    if rules.criterion == SECOND_ORDER:
        return Statistics(weight, -(own[:, 0] ** 2) / np.maximum(weight + rules.reg_lambda, 1e-16))
    offset, square = own.T / weight
    return Statistics(weight, np.maximum(square - offset**2, 0), mean=centre + offset)
