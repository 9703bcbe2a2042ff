"""Any single tree, stopped after its first few splits."""

from copy import copy
from typing import Self

from numpy.typing import ArrayLike
from sklearn.base import clone

from core.model import Classifier, Regressor, Table
from core.trees.single import SingleTree
from core.trees.working import Working


class PartialTree(SingleTree):
    """Splits are counted breadth first, so the nodes keep the numbers that they have in `whole_`."""

    whole_: SingleTree

    def __init__(self, estimator: SingleTree, n_splits: int, max_depth: int | None = None) -> None:
        self.estimator = estimator
        self.n_splits = n_splits
        self.max_depth = max_depth

    def fit(self, X: Table, y: ArrayLike) -> Self:
        return self._part_of(clone(self.estimator).set_params(max_depth=self.max_depth).fit(X, y))

    def at(self, value: int) -> Self:
        return copy(self)._part_of(self.whole_.at(value))

    def working(self, node: int) -> Working:
        """The finished tree's, so that a leaf shows the test that it will get."""
        return self.whole_.working(node)

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        return self.estimator.fit_bytes(n_rows, n_columns, n_outputs, n_categories)

    def _part_of(self, whole: SingleTree) -> Self:
        for name in ("max_depth", "columns_", "n_features_in_", "feature_names_in_", "classes_"):
            if hasattr(whole, name):
                setattr(self, name, getattr(whole, name))
        self.whole_, self.tree_ = whole, whole.tree_.first_splits(self.n_splits)
        return self

    def _prunes(self) -> bool:
        return self.whole_._prunes()


class PartialClassifier(Classifier, PartialTree):
    pass


class PartialRegressor(Regressor, PartialTree):
    pass
