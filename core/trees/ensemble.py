"""What forests and boosters have in common: packed trees, of which any first few are a model too."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Self

from core import parameters
from core.arrays import Floats
from core.fast.grower import grower_bytes, most_nodes
from core.fast.packed_trees import NODE, PackedTrees
from core.fast.presort import Presorted
from core.fast.split_scan import Rules
from core.model import Model
from core.trees.cart_model import Cart, TreeClassifier, TreeRegressor
from core.trees.sample import Sample
from core.trees.structure import Tree
from core.work import THREADS

_CELLS_PER_BATCH = 4_000_000  # rows × features × trees between two reports of progress
_NODES_PER_BATCH = 500_000

MOST_TREES = 100_000


class Ensemble(Model):
    swept = "n_estimators"

    n_estimators: int
    max_depth: int | None

    # Only `trees_` is kept of each tree. Its working is grown again on request, from these.
    data_: Presorted
    targets_: Floats
    rules_: Rules
    seed_: int
    trees_: PackedTrees

    @abstractmethod
    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats: ...

    def answer(self, rows: Floats) -> Floats:
        answers: Floats = self.staged_answers(rows, [self.n_estimators])[0]
        return answers

    def at(self, value: int) -> Self:
        model = copy(self)
        model.n_estimators = parameters.whole("n_estimators", value, 1, self.n_estimators)
        model.trees_ = self.trees_.between(0, value * self._trees_per_step())
        return model

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        depth = parameters.depth_limit(self.max_depth)
        nodes = self.n_estimators * self._nodes_per_step(n_rows, depth, n_outputs)
        one_step = self._nodes_per_step(2 * n_rows, depth, n_outputs)
        batch = min(self.n_estimators * one_step, max(one_step, _NODES_PER_BATCH))
        per_thread = grower_bytes(n_rows, n_columns, depth) + batch * NODE.itemsize
        # The nodes are held twice while their batches are joined.
        kept = 2 * nodes * NODE.itemsize + self.n_estimators * (8 * n_columns + 32 * n_outputs)
        return n_rows * (24 * n_columns + 48 * n_outputs + 100) + THREADS * per_thread + kept

    def _n_steps(self) -> int:
        return parameters.whole("n_estimators", self.n_estimators, 1, MOST_TREES)

    def _nodes_per_step(self, n_rows: int, depth: int, n_outputs: int) -> int:
        return most_nodes(n_rows, depth)

    def _trees_per_step(self) -> int:
        return 1

    def _batch_size(self) -> int:
        """How many steps one call of a kernel takes."""
        by_time = _CELLS_PER_BATCH // self.data_.rows.size
        by_memory = _NODES_PER_BATCH // most_nodes(len(self.targets_), self.rules_.max_depth)
        return max(min(by_time, by_memory) // self._trees_per_step(), 1)

    def _learner(self, sample: Sample, tree: Tree) -> Cart:
        """One of the trees as a fitted model of its own."""
        kind = TreeClassifier if sample.rules.n_classes else TreeRegressor
        learner = kind(max_depth=self.max_depth, min_samples_leaf=sample.rules.min_samples_leaf)
        shared = ["columns_", "n_features_in_", "feature_names_in_"] + ["classes_"] * (kind is TreeClassifier)
        learner.__dict__.update({name: vars(self)[name] for name in shared if name in vars(self)})
        return learner.take(sample, tree)
