"""C4.5 (Quinlan 1993), with release 8's correction for numeric thresholds (Quinlan 1996).

GainRatio(D, A) = Gain(D, A) / SplitInfo(D, A)        SplitInfo: the entropy of the branches' sizes
"""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bools, Floats
from core.fast.gain_scan import TOLERANCE, Scores, score
from core.fast.routing import NO_TEST
from core.model import Table
from core.parameters import depth_limit, positive, whole
from core.trees.multiway.growth import GrowingTree, Splitter, Tests, Verdict
from core.trees.multiway.layout import lay_out
from core.trees.multiway.model import MultiwayTree
from core.trees.multiway.pruning import collapse, deviate, leaf_errors, prune
from core.trees.multiway.table import Cases, CodedTable
from core.trees.working import Comparison, Pruning, Refusal

MANY_VALUES = 0.3  # a column with this many categories per training row has an inflated gain
SLACK = 1e-3  # a gain this little below the average still counts as average


def c45(tree: GrowingTree) -> Tests:
    # 1. Take each impure node, and score every feature's best test
    for D in tree.impure_nodes():
        scores = score(tree.table, D, tree.splitter.min_cases)
        best = highest_gain_ratio(tree.table, D, scores).winners()
        # 2. Branch on each category, or in two at a threshold
        if len(best):
            tree.split(D, best[0], tree.splitter.cut(scores, best[0]))
    return tree.tests()


def highest_gain_ratio(table: CodedTable, D: Cases, s: Scores) -> Verdict:
    # 3. Naming one of t thresholds costs log₂t bits, shared among the cases
    cost = np.log2(np.maximum(s.n_tests, 1)) / D.weights.sum()
    gain = s.gain - cost
    # 4. Divide by the split information
    ratio = s.gain_ratio(cost)
    # 5. Only features of at least average gain compete
    average, refusals = average_gain(table, s, gain)
    if average is not None:
        refusals["below_average_gain"] = gain < average - SLACK
    return Verdict(ratio, refusals, cost, average)


def average_gain(
    table: CodedTable, scores: Scores, gain: Floats
) -> tuple[float | None, dict[Refusal, Bools]]:
    """The average, if any feature counts towards it, and the features that are ruled out whatever it is."""
    no_test, no_gain = scores.n_tests == 0, gain < TOLERANCE
    many_valued = table.sizes >= MANY_VALUES * len(table.labels) - TOLERANCE
    left_out = no_test | (no_gain & (table.sizes == 0))
    if 0 < np.count_nonzero(many_valued) < len(many_valued):
        left_out |= many_valued
    averaged = gain[~left_out]
    refusals: dict[Refusal, Bools] = {"too_few_cases": no_test, "no_gain": no_gain}
    if not len(averaged):
        return None, refusals | {"many_values": many_valued}
    return float(averaged.sum()) / len(averaged), refusals


class C45Classifier(MultiwayTree):
    """A test must leave `min_cases` in two of its branches. A lower `confidence` prunes more."""

    _by_ratio = True

    def __init__(
        self, max_depth: int | None = None, confidence: float = 0.25, min_cases: int = 2, prune: bool = True
    ) -> None:
        self.max_depth = max_depth
        self.confidence = confidence
        self.min_cases = min_cases
        self.prune = prune

    def fit(self, X: Table, y: ArrayLike) -> Self:
        whole("min_cases", self.min_cases, 1)
        positive("confidence", self.confidence, 0.5)
        max_depth = depth_limit(self.max_depth)
        table = CodedTable.of(*self._training_set(X, y), self.columns_.sizes)
        self._splitter = Splitter(table, highest_gain_ratio, self.min_cases)
        self._tests = c45(GrowingTree(self._splitter, max_depth))
        self._simplify()
        return self

    def at(self, value: int) -> Self:
        model = copy(self)
        model.max_depth = value
        if min(value, depth_limit(self.max_depth)) <= self._tests.depth.max(
            initial=-1
        ):  # else both are uncut
            model._simplify()
        return model

    def _prunes(self) -> bool:
        return True  # even an unpruned tree drops the subtrees that a cut has made useless

    def _simplify(self) -> None:
        """From the grown tests to `tree_`: cut, collapse, prune."""
        table = self._splitter.table
        holder = collapse(self._tests, depth_limit(self.max_depth))
        self._comparisons = prune(table, self._tests, holder, self.confidence) if self.prune else None
        self._layout = lay_out(table, self._tests, holder, self.columns_)
        self.tree_ = self._layout.tree

    def _pruning(self, node: int) -> Pruning | None:
        if self._comparisons is None:
            return None
        tree, slot = self._layout.tree, self._layout.slot[node]
        last, raising = (
            None if slot == NO_TEST or np.isnan(made[slot, 0]) else Comparison(*made[slot, 1:].tolist())
            for made in self._comparisons
        )
        weight, z = float(tree.weight[node]), deviate(self.confidence)
        wrong = round(weight * (1 - float(tree.value[node].max())), 10)
        as_leaf = leaf_errors(weight * tree.value[node], self.confidence)
        return Pruning(weight, wrong, self.confidence, z, as_leaf, last, raising)
