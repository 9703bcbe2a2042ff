"""GBDT: each round fits a regression tree to the residuals, and adds it, shrunk by the learning rate.

r = y − p        leaf = mean r, or Σ r / Σ p(1 − p) for classes        F ← F + ν · leaf
"""

from dataclasses import dataclass, replace

import numpy as np

from core import parameters
from core.arrays import Bools, Floats, Ints
from core.boosting.booster import DIVERGED, GOES_ON
from core.boosting.gradient import (
    GradientBooster,
    GradientClassifier,
    GradientRegressor,
    Run,
    diverges,
    predictions,
    subsample,
)
from core.cart import grow_tree
from core.fast.grower import Grower, keep, leaves_of
from core.fast.packed_trees import Nodes
from core.fast.split_scan import SQUARED_ERROR, Rules
from core.kernels import inner_kernel, kernel
from core.trees.cart_model import Cart
from core.trees.sample import Sample


@kernel
def gbdt(grower: Grower, rounds: Ints, run: Run) -> int:
    y, F, ν, K, _, _ = run
    # 1. Predict with the sum so far
    for m in rounds:
        p, drawn = predictions(F, K), subsample(run, m)
        for k in range(len(F)):
            # 2. The residuals are the loss's downhill slope
            r = y[k] - p[k]
            # 3. Fit a regression tree to them
            tree = grow_tree(grower, r, drawn, 0)
            leaf = leaves_of(grower, tree, drawn)
            # 4. A leaf is their mean; for classes, a Newton step
            if K:
                newton_leaves(tree, leaf, r, p[k], drawn, K)
            if diverges(tree, ν):
                return DIVERGED
            # 5. Add the tree, shrunk by the learning rate
            for i in range(len(leaf)):
                F[k, i] += ν * tree[leaf[i]].value
            keep(grower, tree, ν, k)
    return GOES_ON


@inner_kernel
def newton_leaves(tree: Nodes, leaf: Ints, r: Floats, p: Floats, drawn: Floats, K: int) -> None:
    residuals, curvature = np.zeros(len(tree)), np.zeros(len(tree))
    for i in range(len(leaf)):
        residuals[leaf[i]] += drawn[i] * r[i]
        curvature[leaf[i]] += drawn[i] * (p[i] * (1 - p[i]))
    for node in range(len(tree)):
        tree[node].value = newton_step(residuals[node], curvature[node], K)


@kernel
def newton_step(residuals: float, curvature: float, K: int) -> float:
    """Σ r / Σ p(1 − p), times (K − 1) / K beyond two classes."""
    if curvature < 1e-150:
        return 0.0
    return residuals / curvature * (1.0 if K == 2 else (K - 1) / K)


@dataclass(frozen=True)
class GBDTTree:
    """One tree of a round. Per node: value = factor · numerator / denominator, before shrinkage."""

    learner: Cart  # answers with those values; its `working` shows the splits
    scores: Floats  # per training row: F before this round
    residuals: Floats  # per training row: y − F, or y − p for classes
    sampled: Bools  # the rows that the tree saw
    numerators: Floats  # per node: Σ residuals
    denominators: Floats  # per node: its number of rows, or Σ p(1 − p) for classes
    factor: float  # (K − 1) / K beyond two classes, else 1


class GBDT(GradientBooster):
    _rounds = staticmethod(gbdt)

    def __init__(
        self,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int | None = 3,
        subsample: float = 1.0,
        init: str | None = "mean",
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.subsample = subsample
        self.init = init
        self.random_state = random_state

    def working(self, index: int) -> list[GBDTTree]:
        """The round with this index, from 0: one tree, or one per class beyond two classes."""
        y, F, p, drawn = self._replay(index)
        K, trees = self.n_classes_, []
        for k, r in enumerate(y - p):
            sample = Sample(self.data_, r.copy(), drawn, self.rules_, np.arange(self.n_features_in_))
            grown = sample.grow()
            tree, numerators = grown.tree, grown.totals(r)[:, 0]
            denominators = grown.totals(p[k] * (1 - p[k]) if K else drawn)[:, 0]
            if K:
                steps = [[newton_step(*sums, K)] for sums in zip(numerators, denominators, strict=True)]
                tree = replace(tree, value=np.array(steps))
            learner, factor = self._learner(sample, tree), newton_step(1.0, 1.0, K) if K else 1.0
            trees.append(GBDTTree(learner, F[k], r, drawn > 0, numerators, denominators, factor))
        return trees

    def _rules(self) -> Rules:
        return Rules(
            SQUARED_ERROR, 0, parameters.depth_limit(self.max_depth), min_samples_leaf=1, max_features=0
        )

    def _start(self) -> Floats:
        from_mean = self.init is None or parameters.one_of("init", self.init, "mean", "zero") == "mean"
        return self._best_constant() if from_mean else np.zeros_like(self._best_constant())


class GBDTClassifier(GradientClassifier, GBDT):
    """Boosts the log loss. `init="mean"` starts from the classes' shares."""


class GBDTRegressor(GradientRegressor, GBDT):
    """Boosts the squared error."""
