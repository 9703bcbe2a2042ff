"""AdaBoost: each round gives more weight to the rows that the last learner got wrong.

    SAMME          ε = Σ w·missed    α = ν · ½[ln((1 − ε)/ε) + ln(K − 1)]    w ← w·e^(±α) / Z
    AdaBoost.R2    ε = Σ w·loss      α = ν · ln((1 − ε)/ε)                   w ← w·e^(−α(1 − loss)) / Z

ν is the learning rate. R2's loss is a row's error as a share of the largest error, and its
learner sees a sample drawn by weight.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from core import parameters
from core.arrays import Bools, Floats, Ints
from core.boosting.booster import CHANCE, GOES_ON, LARGEST_RATE, PERFECT, Booster, of_own_class
from core.cart import grow_tree
from core.fast.draws import subseed, uniform
from core.fast.grower import Grower, answers_of, keep
from core.fast.median import medians, plane_medians
from core.fast.packed_trees import Nodes, PackedTrees
from core.fast.presort import presort
from core.fast.split_scan import GINI, SQUARED_ERROR, TIE, Rules
from core.kernels import kernel, part
from core.model import Classifier, Plane, Regressor, Table
from core.trees.cart_model import Cart
from core.trees.sample import Sample, checked_targets
from core.work import checkpoint

_LIGHTEST = float(np.finfo(np.float64).eps)  # no row's weight falls below this, as in scikit-learn
_LARGEST_POWER = 600.0  # e to more than this is shown as e to this


class Run(NamedTuple):
    y: Floats  # class numbers, or values
    w: Floats  # the rows' weights, which start equal
    ν: float
    ε: Floats  # per round, filled in as they run
    α: Floats
    seed: int


@kernel
def samme(grower: Grower, rounds: Ints, run: Run) -> int:
    (y, w, ν, ε, α, _), K = run, grower.rules.n_classes
    # 1. Fit a weak learner to the weighted rows
    for m in rounds:
        h = grow_tree(grower, y, w, 0)
        # 2. Its error is the weight of the rows that it misses
        wrong = mistakes(answers_of(grower, h, w), y)
        ε[m] = weighted_mean(wrong, w)
        if not 0 < ε[m] < 1 - 1 / K - TIE:
            return last_round(grower, h, run, m)
        # 3. The smaller its error, the larger its vote
        α[m] = ν * (log((1 - ε[m]) / ε[m]) + log(K - 1)) / 2
        keep(grower, h, α[m], 0)
        samme_reweigh(w, wrong, α[m])
    return GOES_ON


@kernel
def samme_reweigh(w: Floats, wrong: Floats, α: float) -> None:
    """Once normalised, this comes to the same as e^(±α), and it cannot overflow."""
    # 4. Shift weight to the rows that were missed
    shrink = exp(-2 * α)
    for i in range(len(w)):
        w[i] *= 1.0 if wrong[i] else shrink
    normalise(w)


@kernel
def r2(grower: Grower, rounds: Ints, run: Run) -> int:
    y, w, ν, ε, α, seed = run
    # 1. Fit a weak learner to a sample drawn by weight
    for m in rounds:
        drawn = draw_by_weight(w, seed, m)
        h = grow_tree(grower, y, drawn, 0)
        # 2. Its error is the weighted mean of the rows' losses
        L = relative_errors(answers_of(grower, h, drawn), y)
        ε[m] = weighted_mean(L, w)
        if not 0 < ε[m] < 0.5 - TIE:
            return last_round(grower, h, run, m)
        # 3. The smaller its error, the more it counts in the median
        α[m] = ν * log((1 - ε[m]) / ε[m])
        keep(grower, h, 1.0, 0)
        r2_reweigh(w, L, α[m])
    return GOES_ON


@kernel
def r2_reweigh(w: Floats, L: Floats, α: float) -> None:
    # 4. Shift weight to the rows with large losses
    for i in range(len(w)):
        w[i] *= exp(-α * (1 - L[i]))
    normalise(w)


@dataclass(frozen=True)
class AdaBoostRound:
    learner: Cart  # its `working` shows the weighted splits
    error: float  # ε
    alpha: float  # 0 at chance; at ε = 0, where the formula has no value, ½ (R2: 1) as in scikit-learn
    normaliser: float  # Z
    weights_before: Floats  # per training row, adding up to 1
    weights_after: Floats  # unchanged if this round stopped the run
    losses: Floats  # 1 where the class was missed; for R2, from 0 to 1
    draws: Ints | None  # R2: how many times the learner's sample holds each row

    @property
    def missed(self) -> Bools:
        return self.losses > 0


class AdaBoost(Booster):
    history_: Floats  # (2, rounds): ε and α

    @property
    def errors_(self) -> Floats:
        return self.history_[0, : self.n_rounds_]

    @property
    def alphas_(self) -> Floats:
        return self.history_[1, : self.n_rounds_]

    def votes(self, row: Floats) -> Floats:
        """Each learner's answer for one encoded row: a class index, or a value."""
        leaves = self.trees_.leaves(row[None])[:, 0]
        return self.trees_.nodes["output" if self.rules_.n_classes else "value"][leaves].astype(np.float64)

    def working(self, index: int) -> AdaBoostRound:
        """The round with this index, from 0. The weights are found by going through the earlier rounds."""
        rows, y, K = self.data_.rows, self.targets_, self.rules_.n_classes
        losses_of, reweigh = (mistakes, samme_reweigh) if K else (relative_errors, r2_reweigh)
        weights, size = np.full(len(y), 1 / len(y)), self._batch_size()
        for first in range(0, self._round_index(index), size):
            checkpoint()
            leaves = self.trees_.between(first, min(first + size, index)).leaves(rows)
            answers = self.trees_.nodes["output" if K else "value"][leaves].astype(np.float64)
            for own, earlier_alpha in zip(answers, self.alphas_[first:], strict=False):
                reweigh(weights, losses_of(own, y), earlier_alpha)
        before, (error, alpha) = weights.copy(), self.history_[:, index].tolist()
        seen = before if K else draw_by_weight(before, self.seed_, index)
        sample = Sample(self.data_, y, seen, self.rules_, np.arange(rows.shape[1]))
        grown = sample.grow()
        leaves = PackedTrees(grown.nodes, np.array([0, len(grown.nodes)])).leaves(rows)[0]
        losses = losses_of(grown.nodes["value"][leaves], y)
        if error and alpha:
            reweigh(weights, losses, alpha)
        powers = alpha * (2 * losses - 1 if K else losses - 1)
        Z = float(before @ np.exp(np.minimum(powers, _LARGEST_POWER)))
        draws = None if K else seen.astype(np.int64)
        return AdaBoostRound(
            self._learner(sample, grown.tree), error, alpha, Z, before, weights, losses, draws
        )

    def _grow(self, rows: Floats, targets: Floats, criterion: int, n_classes: int, seed: int) -> Self:
        rate = parameters.number("learning_rate", self.learning_rate, 1 / LARGEST_RATE, LARGEST_RATE)
        depth = parameters.depth_limit(self.max_depth)
        self.rules_ = Rules(criterion, n_classes, depth, min_samples_leaf=1, max_features=0)
        self.data_, self.targets_, self.seed_ = presort(rows, self.columns_.sizes), targets, seed
        self.history_ = np.zeros((2, self._n_steps()))
        weights, (errors, alphas) = np.full(len(rows), 1 / len(rows)), self.history_
        self._boost(samme if n_classes else r2, Run(targets, weights, rate, errors, alphas, seed))
        return self


class AdaBoostClassifier(Classifier, AdaBoost):
    """SAMME. Each learner votes with its α; probabilities are scikit-learn's softmax of the vote shares."""

    def __init__(self, n_estimators: int = 50, learning_rate: float = 1.0, max_depth: int | None = 1) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, labels = self._training_set(X, y)
        return self._grow(rows, labels.astype(np.float64), GINI, len(self.classes_), seed=0)

    @property
    def surest_(self) -> float:
        """That of a unanimous vote."""
        return float(self._link(np.eye(len(self.classes_)), np.ones(1))[0, 0])

    def staged_scores(self, rows: Floats, values: Sequence[int]) -> Floats:
        """(classes, values, rows): the sum of α over the learners that vote for each class."""
        return self.trees_.sums(rows, np.zeros(len(self.classes_)), values)

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        return self._link(self.staged_scores(rows, values), self._total_votes(values))

    def answer_plane(self, plane: Plane) -> Floats:
        votes = self.trees_.plane_sums(plane, np.zeros(len(self.classes_)))
        return self._link(votes, self._total_votes([self.n_estimators]))

    def staged_loss(self, rows: Floats, targets: Floats | Ints, values: Sequence[int]) -> Floats:
        """The exponential loss: for two classes, the mean of e^(−y·Σ α·h(x))."""
        own = of_own_class(self.staged_scores(rows, values), targets)
        powers = 2 * (self._total_votes(values) / len(self.classes_) - own)
        return np.asarray(np.exp(np.minimum(powers, _LARGEST_POWER)).mean(axis=1))

    def _total_votes(self, values: Sequence[int]) -> Floats:
        return np.asarray(np.append(0, self.alphas_.cumsum())[np.minimum(values, self.n_rounds_), None])

    def _link(self, votes: Floats, totals: Floats) -> Floats:
        K = len(self.classes_)
        votes *= K / max(K - 1, 1) ** 2 / np.where(totals > 0, totals, 1)
        return np.stack(list(softmax(votes, axis=0)), axis=-1)


class AdaBoostRegressor(Regressor, AdaBoost):
    """AdaBoost.R2 with the linear loss. The answer is the learners' median, weighted by α."""

    def __init__(
        self,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        max_depth: int | None = 3,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.random_state = random_state

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, targets = self._training_set(X, y)
        seed = parameters.seed_of(self.random_state)
        return self._grow(rows, checked_targets(targets), SQUARED_ERROR, 0, seed)

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        return medians(self.trees_, self._whole_weights(), rows, values)

    def answer_plane(self, plane: Plane) -> Floats:
        return plane_medians(self.trees_, self._whole_weights(), plane)

    def staged_loss(self, rows: Floats, targets: Floats | Ints, values: Sequence[int]) -> Floats:
        """Mean squared error."""
        return np.asarray(((self.staged_answers(rows, values) - targets) ** 2).mean(axis=1))

    def _whole_weights(self) -> Ints:
        return np.maximum(self.alphas_ / self.learning_rate * 2**32, 1).astype(np.int64)


@kernel
def draw_by_weight(weights: Floats, seed: int, index: int) -> Floats:
    """Draw n rows with replacement: each draw falls on a line along which the weights lie end to end."""
    n, stream, counts = len(weights), subseed(seed, index), np.empty(len(weights))
    ends, firsts = np.empty(n), np.empty(n + 1, np.int64)  # firsts[i]: the row that lies at i / n
    end, marked = 0.0, 0
    for row in range(n):
        end = end + weights[row] * n if row < n - 1 else np.inf
        ends[row], counts[row] = end, 0
        while marked <= n and marked < end:
            firsts[marked] = row
            marked += 1
    for draw in range(n):
        point = uniform(stream, draw) * n
        row = firsts[int(point)]
        while ends[row] <= point:
            row += 1
        counts[row] += 1
    return counts


@kernel
def mistakes(answers: Floats, y: Floats) -> Floats:
    """1 for each row whose class was missed, and 0 for the rest."""
    wrong = np.empty(len(y))
    for i in range(len(y)):
        wrong[i] = answers[i] != y[i]
    return wrong


@kernel
def relative_errors(answers: Floats, y: Floats) -> Floats:
    """Each row's error as a share of the largest."""
    errors, largest = np.empty(len(y)), 0.0
    for i in range(len(y)):
        errors[i] = abs(answers[i] - y[i])
        largest = max(largest, errors[i])
    for i in range(len(y) if largest else 0):
        errors[i] /= largest
    return errors


@part
def weighted_mean(values: Floats, w: Floats) -> float:
    weighted = total = 0.0
    for i in range(len(w)):
        weighted += w[i] * values[i]
        total += w[i]
    return weighted / total


@part
def normalise(w: Floats) -> None:
    Z = 0.0
    for weight in w:
        Z += weight
    for i in range(len(w)):
        w[i] = max(w[i] / Z, _LIGHTEST)


@part
def last_round(grower: Grower, h: Nodes, run: Run, m: int) -> int:
    """Settle a round that has no α by the formula, as scikit-learn does. Give why it is the last."""
    classifies = grower.rules.n_classes > 0
    if run.ε[m] == 0:
        run.α[m] = 0.5 if classifies else 1.0
        keep(grower, h, run.α[m], 0)
        return PERFECT
    if m == 0 and not classifies:  # a median needs at least one learner
        keep(grower, h, 1.0, 0)
    return CHANCE
