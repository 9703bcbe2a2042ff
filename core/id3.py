"""ID3 (Quinlan 1986): test the feature with the highest information gain, with one branch per value.

Gain(D, A) = Ent(D) − Σ |Dᵥ| / |D| · Ent(Dᵥ)        Dᵥ: the cases of D whose feature A has the value v
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats
from core.fast.gain_scan import Scores, score
from core.model import Table
from core.parameters import depth_limit, whole
from core.trees.multiway.growth import GrowingTree, Splitter, Tests, Verdict
from core.trees.multiway.layout import lay_out
from core.trees.multiway.model import MultiwayTree
from core.trees.multiway.table import Cases, CodedTable


def id3(tree: GrowingTree) -> Tests:
    # 1. Take each node whose cases D are of more than one class
    for D in tree.impure_nodes():
        # 2. Work out every feature's information gain
        scores = score(tree.table, D, min_cases=1)
        # 3. Choose the highest
        best = highest_gain(tree.table, D, scores).winners()
        # 4. Make a branch for each of that feature's values
        if len(best):
            tree.split(D, feature=best[0])
    return tree.tests()


def highest_gain(table: CodedTable, D: Cases, scores: Scores) -> Verdict:
    """A gain of 0 will do: in XOR, the second test gains what the first could not."""
    return Verdict(scores.gain, {"too_few_cases": scores.n_tests == 0}, np.zeros(len(scores.gain)))


class ID3Classifier(MultiwayTree):
    """Numeric columns are cut once, before growth, into at most `n_bins` bins of about equal count."""

    def __init__(self, max_depth: int | None = None, n_bins: int = 4) -> None:
        self.max_depth = max_depth
        self.n_bins = n_bins

    def fit(self, X: Table, y: ArrayLike) -> Self:
        whole("n_bins", self.n_bins, 2)
        max_depth = depth_limit(self.max_depth)
        rows, labels = self._training_set(X, y)
        sizes = self.columns_.sizes
        edges = tuple(
            np.empty(0) if size else bin_edges(column, self.n_bins)
            for size, column in zip(sizes, rows.T, strict=True)
        )
        table = CodedTable.of(rows, labels, sizes, edges)
        self._splitter = Splitter(table, highest_gain, min_cases=1)
        self._tests = id3(GrowingTree(self._splitter, max_depth))
        self._layout = lay_out(table, self._tests, np.arange(len(self._tests.parent)), self.columns_)
        self.tree_ = self._layout.tree
        return self


def bin_edges(column: Floats, n_bins: int) -> Floats:
    """Edge i is the ⌈i·n / n_bins⌉-th smallest of the n values; few distinct values get a bin each."""
    values = np.sort(column[~np.isnan(column)])
    distinct = np.unique(values)
    if len(distinct) <= n_bins:
        return distinct[:-1]
    edges = values[(np.arange(1, n_bins) * len(values) - 1) // n_bins]
    return np.unique(np.minimum(edges, distinct[-2]))  # an edge at the maximum would leave the last bin empty
