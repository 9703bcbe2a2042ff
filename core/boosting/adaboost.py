"""AdaBoost: each round gives more weight to the rows that the last learner got wrong.

    SAMME          ε = Σ w·missed    α = rate · ½[ln((1 − ε)/ε) + ln(K − 1)]    w ← w·e^(±α) / Z
    AdaBoost.R2    ε = Σ w·loss      α = rate · ln((1 − ε)/ε)                   w ← w·e^(−α(1 − loss)) / Z

R2's loss is a row's error as a share of the largest error, and its learner sees a sample drawn by weight.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bools, Bytes, Floats, Floats2D, Ints
from core.boosting.booster import CHANCE, GOES_ON, LARGEST_RATE, PERFECT, Booster, of_own_class, softmax
from core.boosting.median import medians, plane_medians
from core.kernels import kernel
from core.model import Classifier, Plane, Regressor, Table
from core.trees import settings
from core.trees.cart import Cart
from core.trees.compiled import subseed, uniform
from core.trees.grove import Grove, Nodes
from core.trees.grow import Bench, grow, new_bench, place_the_rest
from core.trees.growth import Sample
from core.trees.presort import Presorted, presort
from core.trees.scan import GINI, SQUARED_ERROR, TIE, Rules
from core.work import checkpoint, stop_flag

_LIGHTEST = float(np.finfo(np.float64).eps)  # no row's weight falls below this, as in scikit-learn
_LARGEST_POWER = 600.0  # e to more than this is shown as e to this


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
    history_: Floats  # (rounds run, 2): ε and α

    @property
    def errors_(self) -> Floats:
        return self.history_[: self.n_rounds_, 0]

    @property
    def alphas_(self) -> Floats:
        return self.history_[: self.n_rounds_, 1]

    def votes(self, row: Floats) -> Floats:
        """Each learner's answer for one encoded row: a class index, or a value."""
        leaves = self.grove_.leaves(row[None])[:, 0]
        return self.grove_.nodes["output" if self.rules_.n_classes else "value"][leaves].astype(np.float64)

    def working(self, index: int) -> AdaBoostRound:
        """The round with this index, from 0. The weights are found by going through the earlier rounds."""
        rows, y, K, rate = self.data_.rows, self.targets_, self.rules_.n_classes, float(self.learning_rate)
        weights, losses, size = np.full(len(y), 1 / len(y)), np.empty(len(y)), self._batch_size()
        for first in range(0, self._round_index(index), size):
            checkpoint()
            leaves = self.grove_.trees(first, min(first + size, index)).leaves(rows)
            for answers in self.grove_.nodes["output" if K else "value"][leaves].astype(np.float64):
                _reweigh(answers, y, K, rate, weights, losses)
        before, seen = weights.copy(), weights.copy()
        if not K:
            _draw_by_weight(self.seed_, index, before, seen)
        sample = Sample(self.data_, y, seen, self.rules_, np.arange(rows.shape[1]))
        growth = sample.grow()
        leaves = Grove(growth.nodes, np.array([0, len(growth.nodes)])).leaves(rows)[0]
        error, alpha, _ = _reweigh(growth.nodes["value"][leaves], y, K, rate, weights, losses)
        powers = alpha * (2 * losses - 1 if K else losses - 1)
        Z = float(before @ np.exp(np.minimum(powers, _LARGEST_POWER)))
        draws = None if K else seen.astype(np.int64)
        return AdaBoostRound(
            self._learner(sample, growth.tree), error, alpha, Z, before, weights, losses, draws
        )

    def _grow(self, rows: Floats, targets: Floats, criterion: int, n_classes: int, seed: int) -> Self:
        rate = settings.number("learning_rate", self.learning_rate, 1 / LARGEST_RATE, LARGEST_RATE)
        depth = settings.depth_limit(self.max_depth)
        self.rules_ = Rules(criterion, n_classes, depth, min_samples_leaf=1, max_features=0)
        self.data_, self.targets_, self.seed_ = presort(rows, self.columns_.sizes), targets, seed
        self.history_ = np.zeros((self._n_steps(), 2))
        weights, bench = np.full(len(rows), 1 / len(rows)), new_bench(len(rows), rows.shape[1], self.rules_)
        given = self.data_, targets, self.rules_, rate, seed, weights, self.history_, bench
        self._boost(lambda first, nodes, sizes: _rounds(*given, first, nodes, sizes, stop_flag()))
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
        return self.grove_.sums(rows, np.zeros(len(self.classes_)), values)

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        return self._link(self.staged_scores(rows, values), self._total_votes(values))

    def answer_plane(self, plane: Plane) -> Floats:
        votes = self.grove_.plane_sums(plane, np.zeros(len(self.classes_)))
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
        return softmax(votes)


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
        seed = settings.seed_of(self.random_state)
        return self._grow(rows, settings.checked_targets(targets), SQUARED_ERROR, 0, seed)

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        return medians(self.grove_, self._whole_weights(), rows, values)

    def answer_plane(self, plane: Plane) -> Floats:
        return plane_medians(self.grove_, self._whole_weights(), plane)

    def staged_loss(self, rows: Floats, targets: Floats | Ints, values: Sequence[int]) -> Floats:
        """Mean squared error."""
        return np.asarray(((self.staged_answers(rows, values) - targets) ** 2).mean(axis=1))

    def _whole_weights(self) -> Ints:
        return np.maximum(self.alphas_ / self.learning_rate * 2**32, 1).astype(np.int64)


@kernel
def _reweigh(
    answers: Floats, y: Floats, K: int, rate: float, weights: Floats, losses: Floats
) -> tuple[float, float, int]:
    """Judge one learner's answers and update the weights. Give ε, α and whether the run goes on."""
    worst = wrong = total = 0.0
    for row in range(len(y)):
        losses[row] = 1.0 * (answers[row] != y[row]) if K else abs(answers[row] - y[row])
        worst = max(worst, losses[row])
    if worst == 0:
        return 0.0, 0.5 if K else 1.0, PERFECT
    for row in range(len(y)):
        losses[row] /= worst
        wrong += weights[row] * losses[row]
        total += weights[row]
    ε = wrong / total
    if ε >= (1 - 1 / K if K else 0.5) - TIE:
        return ε, 0.0, CHANCE
    α = rate * (np.log((1 - ε) / ε) + np.log(K - 1.0)) / 2 if K else rate * np.log((1 - ε) / ε)
    # Shrinking the rows that were right by e^(−2α) comes to the same as e^(±α), and cannot overflow.
    when_right, Z = np.exp(-2 * α), 0.0
    for row in range(len(y)):
        weights[row] *= max(when_right, losses[row]) if K else np.exp(-α * (1 - losses[row]))
        Z += weights[row]
    for row in range(len(y)):
        weights[row] = max(weights[row] / Z, _LIGHTEST)
    return ε, α, GOES_ON


@kernel
def _draw_by_weight(seed: int, index: int, weights: Floats, counts: Floats) -> None:
    """Draw n rows with replacement: each draw falls on a line along which the weights lie end to end."""
    n, stream = len(weights), subseed(seed, index)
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


@kernel
def _rounds(
    data: Presorted,
    y: Floats,
    rules: Rules,
    rate: float,
    seed: int,
    weights: Floats,
    history: Floats2D,
    bench: Bench,
    first: int,
    nodes: Nodes,
    sizes: Ints,
    stop: Bytes,
) -> tuple[int, int]:
    K, used = rules.n_classes, 0
    answers, losses, seen = np.empty(len(y)), np.empty(len(y)), weights if K else np.empty(len(y))
    for done in range(len(sizes)):
        tree = nodes[used:]
        if not K:
            _draw_by_weight(seed, first + done, weights, seen)
        size = grow(data, y, seen, rules, 0, bench, tree, stop)
        if not K:
            place_the_rest(data, seen, bench, tree)
        for row in range(len(y)):
            answers[row] = tree[bench.leaves[row]].value
        ε, α, verdict = _reweigh(answers, y, K, rate, weights, losses)
        history[first + done, 0], history[first + done, 1] = ε, α
        for node in range(size if K else 0):
            tree[node].output, tree[node].value = int(tree[node].value), α
        # A learner at chance is thrown away, unless a regressor would be left with none.
        if verdict != CHANCE or (not K and first + done == 0):
            sizes[done] = size
            used += size
        if verdict != GOES_ON:
            return done + 1, verdict
    return len(sizes), GOES_ON
