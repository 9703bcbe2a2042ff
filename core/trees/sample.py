"""One tree with all that it was grown from, so that any of its nodes can be worked out again."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from core.arrays import Floats, Floats2D, Int32s, Ints
from core.cart import grow_tree
from core.fast.grower import Grower, new_grower
from core.fast.presort import Presorted
from core.fast.split_scan import GINI, SECOND_ORDER, TIE, Rules
from core.kernels import kernel
from core.lazy import cached_property
from core.problem import Problem
from core.trees.structure import LEAF, ONE_VS_REST, STOP, THRESHOLD, Tree
from core.work import checkpoint

LARGEST_TARGET = 1e100  # beyond this, squared errors overflow


@dataclass(frozen=True)
class Sample:
    """What the grower is given."""

    data: Presorted
    targets: Floats  # class numbers, values, or gradients
    weights: Floats  # or hessians; 0 leaves a row out
    rules: Rules
    features: Ints  # the columns that the tree may use
    seed: int = 0

    def grower(self) -> Grower:
        grower = new_grower(self.data, self.rules, len(self.features))
        grower.features[:] = self.features
        return grower

    def grow(self) -> "GrownTree":
        grower = self.grower()
        nodes = grow_tree(grower, self.targets, self.weights, self.seed)
        checkpoint()
        return GrownTree(self, nodes, grower.drafts.take(grower.queue[: len(nodes)]), grower.leaves)


@dataclass(frozen=True)
class GrownTree:
    """What the grower gave back."""

    sample: Sample
    nodes: NDArray[Any]
    drafts: NDArray[Any]  # per node
    leaves: Ints  # per row that has weight

    @cached_property
    def tree(self) -> Tree:
        nodes, drafts, rules = self.nodes, self.drafts, self.sample.rules
        splits, weight = nodes["jump"] > 0, drafts["weight"].copy()
        if rules.n_classes:
            value = self.totals(self.sample.weights, self.sample.targets.astype(np.int64), rules.n_classes)
            value /= value.sum(axis=1, keepdims=True)
            impurity = class_impurity(value, rules.criterion)
            if (self.sample.weights % 1).any():  # classes that only rounding parts are tied, as in the grower
                most = value.max(axis=1, keepdims=True)
                value = np.where(value >= most - TIE, most, value)
        else:
            value = drafts["value"].reshape(-1, 1).copy()
            second_order = rules.criterion == SECOND_ORDER
            # For XGBoost: the loss that the node would leave as a leaf, so that the gain is its fall.
            impurity = drafts["total"] * drafts["value"] if second_order else drafts["spread"] / weight
        return Tree(
            kind=np.where(splits, np.where(nodes["is_category"], ONE_VS_REST, THRESHOLD), LEAF).astype(
                np.int32
            ),
            feature=np.where(splits, nodes["feature"], -1),
            threshold=np.where(splits, nodes["threshold"], np.nan),
            first_child=np.where(splits, np.arange(len(nodes), dtype=np.int32) + nodes["jump"], -1),
            n_children=2 * splits.astype(np.int32),
            fallback=np.where(splits, nodes["missing_right"].astype(np.int32), STOP),
            depth=drafts["depth"].copy(),
            weight=weight,
            impurity=impurity,
            value=value,
        )

    def totals(self, amounts: Floats, groups: Ints | int = 0, n_groups: int = 1) -> Floats:
        """(nodes, groups): the sum of a per-row amount over each node's rows, by each row's group."""
        used = np.where(self.sample.weights > 0, amounts, 0.0)
        sums = np.bincount(self.leaves * n_groups + groups, used, len(self.nodes) * n_groups)
        totals: Floats = np.asarray(sums, np.float64).reshape(-1, n_groups)
        _add_up(self.nodes["jump"].copy(), totals)
        return totals


def checked_targets(targets: Floats) -> Floats:
    if not np.abs(targets).max() <= LARGEST_TARGET:
        message = f"Every target must be a number no larger than {LARGEST_TARGET:g} in size."
        raise Problem("tree_huge_target", message, most=LARGEST_TARGET)
    return targets


def class_impurity(shares: Floats, criterion: int) -> Floats:
    """Gini impurity, or entropy in bits, of each line of class shares."""
    if criterion == GINI:
        return np.asarray(np.einsum("ij,ij->i", shares, 1 - shares))
    return np.asarray(entr(shares).sum(axis=1) / np.log(2))


@kernel
def _add_up(jumps: Int32s, totals: Floats2D) -> None:
    for node in range(len(jumps) - 1, -1, -1):
        if jumps[node]:
            left = node + jumps[node]
            for group in range(totals.shape[1]):
                totals[node, group] = totals[left, group] + totals[left + 1, group]
