"""What every model that is one tree has in common."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from core.arrays import Floats
from core.fast import walk
from core.model import Classifier, Model, Plane
from core.trees.structure import LEAF, Tree
from core.trees.working import Working


class SingleTree(Model):
    """A subclass fits `tree_`. One that prunes overrides `_tree_at` and `_prunes` as well."""

    swept = "max_depth"

    max_depth: int | None
    tree_: Tree

    def answer(self, rows: Floats) -> Floats:
        return self._shaped(walk.answers(self.tree_, rows))

    def answer_plane(self, plane: Plane) -> Floats:
        return self._shaped(walk.plane_answers(self.tree_, plane))

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        if self._prunes():
            return super().staged_answers(rows, values)
        return self._shaped(walk.staged_answers(self.tree_, rows, values))

    def at(self, value: int) -> Self:
        model = self.showing(self._tree_at(value))
        model.max_depth = value
        return model

    @abstractmethod
    def working(self, node: int) -> Working:
        """The arithmetic behind a node of `tree_`."""

    def showing(self, tree: Tree) -> Self:
        """This model answering with another tree, such as `tree_.first_splits(3)`."""
        model = copy(self)
        model.tree_ = tree
        return model

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return int(np.count_nonzero(self.tree_.kind == LEAF))

    def get_depth(self) -> int:
        check_is_fitted(self)
        return int(self.tree_.depth[-1])

    def _tree_at(self, depth: int) -> Tree:
        """The tree of a fresh fit with this depth limit."""
        return self.tree_.cut(depth)

    def _prunes(self) -> bool:
        """Whether `_tree_at` can differ from a plain cut of `tree_`."""
        return False

    def _shaped(self, answers: Floats) -> Floats:
        return answers if isinstance(self, Classifier) else answers[..., 0]
