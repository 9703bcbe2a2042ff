"""GBDT: each round fits a regression tree to the residuals, and adds it, shrunk by the learning rate."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats
from core.boosting.gradient import GradientBooster, GradientClassifier, GradientRegressor, newton_step
from core.trees import settings
from core.trees.cart import Cart
from core.trees.scan import SQUARED_ERROR, Rules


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
        F, g, h, samples = self._replay(index)
        K, trees = self.n_classes_, []
        for k, sample in enumerate(samples):
            growth = sample.grow()
            tree, numerators, denominators = (
                growth.tree,
                growth.totals(-g[k])[:, 0],
                growth.totals(h[k])[:, 0],
            )
            if K:
                steps = [[newton_step(*sums, K)] for sums in zip(numerators, denominators, strict=True)]
                tree = replace(tree, value=np.array(steps))
            learner, factor = self._learner(sample, tree), newton_step(1.0, 1.0, K) if K else 1.0
            trees.append(GBDTTree(learner, F[k], -g[k], sample.weights > 0, numerators, denominators, factor))
        return trees

    def _rules(self) -> Rules:
        return Rules(
            SQUARED_ERROR, 0, settings.depth_limit(self.max_depth), min_samples_leaf=1, max_features=0
        )

    def _start(self) -> Floats:
        from_mean = self.init is None or settings.one_of("init", self.init, "mean", "zero") == "mean"
        return self._best_constant() if from_mean else np.zeros_like(self._best_constant())


class GBDTClassifier(GradientClassifier, GBDT):
    """Boosts the log loss. `init="mean"` starts from the classes' shares."""


class GBDTRegressor(GradientRegressor, GBDT):
    """Boosts the squared error."""
