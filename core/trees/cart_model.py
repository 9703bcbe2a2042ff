"""The estimators of core/cart.py, with cost-complexity pruning."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core import parameters
from core.arrays import Floats
from core.fast.grower import grower_bytes, most_nodes
from core.fast.presort import presort
from core.fast.split_scan import ENTROPY, GINI, SQUARED_ERROR, Rules
from core.model import Classifier, Regressor, Table
from core.trees.cart_working import node_working
from core.trees.prune import PruningPath, prune, pruning_path
from core.trees.sample import Sample, checked_targets
from core.trees.single import SingleTree
from core.trees.structure import Tree
from core.trees.working import Working


class Cart(SingleTree):
    criterion: str
    min_samples_leaf: int
    ccp_alpha: float

    sample_: Sample
    unpruned_: Tree

    def at(self, value: int) -> Self:
        model = super().at(parameters.whole("max_depth", value, 0, parameters.depth_limit(self.max_depth)))
        model.unpruned_ = self.unpruned_.cut(value)
        return model

    def working(self, node: int) -> Working:
        return node_working(self.sample_, self.tree_, node, parameters.depth_limit(self.max_depth))

    def pruning_path(self) -> PruningPath:
        """The subtrees that `ccp_alpha` can choose from."""
        return pruning_path(self.unpruned_)

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        depth = parameters.depth_limit(self.max_depth)
        tree = most_nodes(n_rows, depth) * (300 + 32 * n_outputs)
        return n_rows * (24 * n_columns + 100) + grower_bytes(n_rows, n_columns, depth) + tree

    def take(self, sample: Sample, tree: Tree) -> Self:
        """Become the model of a tree that was grown from `sample`."""
        self.sample_, self.unpruned_ = sample, tree
        self.tree_ = prune(tree, parameters.number("ccp_alpha", self.ccp_alpha))
        return self

    def _grow(self, rows: Floats, targets: Floats, criterion: int, n_classes: int) -> Self:
        smallest = parameters.whole("min_samples_leaf", self.min_samples_leaf, 1)
        rules = Rules(criterion, n_classes, parameters.depth_limit(self.max_depth), smallest, max_features=0)
        data = presort(rows, self.columns_.sizes)
        sample = Sample(data, targets, np.ones(len(rows)), rules, np.arange(rows.shape[1]))
        return self.take(sample, sample.grow().tree)

    def _tree_at(self, depth: int) -> Tree:
        return prune(self.unpruned_.cut(depth), self.ccp_alpha)

    def _prunes(self) -> bool:
        return self.ccp_alpha > 0


class TreeClassifier(Classifier, Cart):
    def __init__(
        self,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        ccp_alpha: float = 0.0,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.ccp_alpha = ccp_alpha

    def fit(self, X: Table, y: ArrayLike) -> Self:
        gini = parameters.one_of("criterion", self.criterion, "gini", "entropy") == "gini"
        rows, labels = self._training_set(X, y)
        return self._grow(rows, labels.astype(np.float64), GINI if gini else ENTROPY, len(self.classes_))


class TreeRegressor(Regressor, Cart):
    def __init__(
        self,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        ccp_alpha: float = 0.0,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.ccp_alpha = ccp_alpha

    def fit(self, X: Table, y: ArrayLike) -> Self:
        parameters.one_of("criterion", self.criterion, "squared_error")
        rows, targets = self._training_set(X, y)
        return self._grow(rows, checked_targets(targets), SQUARED_ERROR, 0)
