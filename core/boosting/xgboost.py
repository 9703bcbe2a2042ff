"""XGBoost's exact greedy method. With G = Σ g and H = Σ h over a node's rows:

    leaf weight = −G / (H + λ)
    gain = G_L² / (H_L + λ) + G_R² / (H_R + λ) − G² / (H + λ)

That is the library's gain; the paper's is half of it, less γ. A split needs H ≥ min_child_weight on both
sides. Then, from the leaves up, a split of two leaves goes if its gain is below γ.
"""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.boosting.gradient import GradientBooster, GradientClassifier, GradientRegressor
from core.trees import settings
from core.trees.cart import Cart
from core.trees.scan import SECOND_ORDER, Rules

GAIN_FLOOR = 1e-6  # the library makes no split that gains less, even at γ = 0


@dataclass(frozen=True)
class XGBoostTree:
    """One tree of a round.

    In both trees a node's `value` is its leaf weight before shrinkage, `weight` is H, `impurity` is
    −G² / (H + λ), and `fallback` is where missing values go. `working(node)` marks the candidates that
    min_child_weight forbids.
    """

    learner: Cart  # the tree that was added
    unpruned: Cart  # the tree before γ pruned it
    scores: Floats  # per training row: F before this round
    g: Floats
    h: Floats
    sampled: Bools  # the rows that the tree saw
    G: Floats  # per node of `unpruned`
    H: Floats
    gains: Floats  # 0 for a leaf
    pruned: Bools  # the splits that γ removed
    kept: Ints  # for each node of `learner`, its number in `unpruned`


class XGBoost(GradientBooster):
    def __init__(
        self,
        n_estimators: int = 100,
        learning_rate: float = 0.3,
        max_depth: int | None = 6,
        subsample: float = 1.0,
        reg_lambda: float = 1.0,
        gamma: float = 0.0,
        min_child_weight: float = 1.0,
        base_score: float | None = None,
        random_state: int | None = 0,
        relative_floor: bool = False,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.subsample = subsample
        self.reg_lambda = reg_lambda
        self.gamma = gamma
        self.min_child_weight = min_child_weight
        self.base_score = base_score
        self.random_state = random_state
        self.relative_floor = relative_floor

    def working(self, index: int) -> list[XGBoostTree]:
        """The round with this index, from 0: one tree, or one per class beyond two classes."""
        F, g, h, samples = self._replay(index)
        trees = []
        for k, sample in enumerate(samples):
            growth = replace(sample, rules=sample.rules._replace(gamma=0.0)).grow()
            tree, nodes = growth.tree, growth.drafts
            pruned = (tree.n_children > 0) & (nodes["gain_below"] < sample.rules.gamma)
            trees.append(
                XGBoostTree(
                    learner=self._learner(sample, tree.collapse(pruned)),
                    unpruned=self._learner(sample, tree),
                    scores=F[k],
                    g=g[k],
                    h=h[k],
                    sampled=sample.weights > 0,
                    G=nodes["total"].copy(),
                    H=tree.weight,
                    gains=nodes["gain"].copy(),
                    pruned=pruned,
                    kept=np.flatnonzero(tree.survivors(pruned)),
                )
            )
        return trees

    def _rules(self) -> Rules:
        is_relative = settings.flag("relative_floor", self.relative_floor)
        unit = float(self.targets_.var()) if is_relative and not self.n_classes_ else 1.0
        return Rules(
            SECOND_ORDER,
            n_classes=0,
            max_depth=settings.depth_limit(self.max_depth),
            min_samples_leaf=1,
            max_features=0,
            reg_lambda=settings.number("reg_lambda", self.reg_lambda, 0, 1e15),
            min_child_weight=settings.number("min_child_weight", self.min_child_weight),
            gamma=settings.number("gamma", self.gamma),
            gain_floor=GAIN_FLOOR * unit,
        )

    def _start(self) -> Floats:
        if self.base_score is None:
            return self._best_constant()
        if self.n_classes_ == 2:
            p = settings.number("base_score", self.base_score, 1e-6, 1 - 1e-6)
            return np.array([np.log(p / (1 - p))])
        score = settings.number("base_score", self.base_score, -settings.LARGEST_TARGET)
        return np.full_like(self._best_constant(), score)


class XGBoostClassifier(GradientClassifier, XGBoost):
    """Boosts the log loss. For two classes `base_score` is a probability."""


class XGBoostRegressor(GradientRegressor, XGBoost):
    """Boosts the squared error.

    Gains are in the target's units, squared, so a target of tiny values never passes `GAIN_FLOOR`.
    `relative_floor` multiplies the floor by the target's variance, as standardising the target would.
    """
