"""One tree of a forest, as a model that can be scored and cross-validated like any other."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from core.arrays import Floats
from core.forest import Forest
from core.model import Classifier, Model, Plane, Regressor, Table


class Member(Model):
    """Tree `number`, counted from 1; the last tree, if the forest is smaller. It answers with its vote."""

    swept = "estimator__n_estimators"

    forest_: Forest

    def __init__(self, estimator: Forest, number: int) -> None:
        self.estimator = estimator
        self.number = number

    def fit(self, X: Table, y: ArrayLike) -> Self:
        needed = min(self.number, self.estimator.n_estimators)
        return self.within(clone(self.estimator).set_params(n_estimators=needed).fit(X, y))

    def within(self, forest: Forest) -> Self:
        """Become that tree of a forest that is fitted already."""
        for name in ("columns_", "n_features_in_", "feature_names_in_", "classes_"):
            if hasattr(forest, name):
                setattr(self, name, getattr(forest, name))
        self.forest_ = forest.at(min(self.number, forest.n_estimators))
        return self

    @property
    def index_(self) -> int:
        return self.forest_.n_estimators - 1

    def at(self, value: int) -> Self:
        return copy(self).within(self.forest_.at(min(value, self.forest_.n_estimators)))

    def answer(self, rows: Floats) -> Floats:
        return self._alone(self.index_).answer(rows)

    def answer_plane(self, plane: Plane) -> Floats:
        return self._alone(self.index_).answer_plane(plane)

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        indices, places = np.unique(np.minimum(np.array(values) - 1, self.index_), return_inverse=True)
        return np.stack([self._alone(index).answer(rows) for index in indices.tolist()])[places]

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        return self.estimator.fit_bytes(n_rows, n_columns, n_outputs, n_categories)

    def _alone(self, index: int) -> Forest:
        forest = copy(self.forest_)
        forest.n_estimators, forest.trees_ = 1, self.forest_.trees_.between(index, index + 1)
        return forest


class MemberClassifier(Classifier, Member):
    pass


class MemberRegressor(Regressor, Member):
    pass
