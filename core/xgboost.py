"""XGBoost's exact greedy method. With G = Σ g and H = Σ h over a node's rows:

    leaf weight = −G / (H + λ)
    gain = G_L² / (H_L + λ) + G_R² / (H_R + λ) − G² / (H + λ)

That is the library's gain; the paper's is half of it, less γ. A split needs H ≥ min_child_weight on both
sides. Then, from the leaves up, a split of two leaves goes if its gain is below γ.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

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
from core.fast.split_scan import SECOND_ORDER, Rules
from core.kernels import kernel
from core.trees.cart_model import Cart
from core.trees.sample import LARGEST_TARGET, Sample

GAIN_FLOOR = 1e-6  # the library makes no split that gains less, even at γ = 0


@kernel
def xgboost(grower: Grower, rounds: Ints, run: Run) -> int:
    y, F, ν, K, _, _ = run
    # 1. Predict with the sum so far
    for m in rounds:
        p, drawn = predictions(F, K), subsample(run, m)
        for k in range(len(F)):
            # 2. The loss's first and second derivatives
            g, h = p[k] - y[k], hessians(p[k], K)
            # 3. Grow a tree on their sums G and H, and prune it by γ
            tree = grow_tree(grower, g, h * drawn, 0)
            leaf = leaves_of(grower, tree, drawn)
            if diverges(tree, ν):
                return DIVERGED
            # 4. Add the tree, shrunk by the learning rate
            for i in range(len(leaf)):
                F[k, i] += ν * tree[leaf[i]].value
            keep(grower, tree, ν, k)
    return GOES_ON


@kernel
def hessians(p: Floats, K: int) -> Floats:
    """1 for values, and p(1 − p) for classes. The library doubles that beyond two, and keeps it above 0."""
    h = np.empty(len(p))
    for i in range(len(p)):
        h[i] = max(p[i] * (1 - p[i]) * (2 if K > 2 else 1), 1e-16) if K else 1.0
    return h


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
    _rounds = staticmethod(xgboost)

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
        y, F, p, drawn = self._replay(index)
        trees = []
        for k, g in enumerate(p - y):
            h = hessians(p[k], self.n_classes_)
            sample = Sample(self.data_, g.copy(), h * drawn, self.rules_, np.arange(self.n_features_in_))
            grown = replace(sample, rules=sample.rules._replace(gamma=0.0)).grow()
            tree, nodes = grown.tree, grown.drafts
            pruned = (tree.n_children > 0) & (nodes["gain_below"] < sample.rules.gamma)
            trees.append(
                XGBoostTree(
                    learner=self._learner(sample, tree.collapse(pruned)),
                    unpruned=self._learner(sample, tree),
                    scores=F[k],
                    g=g,
                    h=h,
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
        is_relative = parameters.flag("relative_floor", self.relative_floor)
        unit = float(self.targets_.var()) if is_relative and not self.n_classes_ else 1.0
        return Rules(
            SECOND_ORDER,
            n_classes=0,
            max_depth=parameters.depth_limit(self.max_depth),
            min_samples_leaf=1,
            max_features=0,
            reg_lambda=parameters.number("reg_lambda", self.reg_lambda, 0, 1e15),
            min_child_weight=parameters.number("min_child_weight", self.min_child_weight),
            gamma=parameters.number("gamma", self.gamma),
            gain_floor=GAIN_FLOOR * unit,
        )

    def _start(self) -> Floats:
        if self.base_score is None:
            return self._best_constant()
        if self.n_classes_ == 2:
            p = parameters.number("base_score", self.base_score, 1e-6, 1 - 1e-6)
            return np.array([logit(p)])
        score = parameters.number("base_score", self.base_score, -LARGEST_TARGET)
        return np.full_like(self._best_constant(), score)


class XGBoostClassifier(GradientClassifier, XGBoost):
    """Boosts the log loss. For two classes `base_score` is a probability."""


class XGBoostRegressor(GradientRegressor, XGBoost):
    """Boosts the squared error.

    Gains are in the target's units, squared, so a target of tiny values never passes `GAIN_FLOOR`.
    `relative_floor` multiplies the floor by the target's variance, as standardising the target would.
    """
