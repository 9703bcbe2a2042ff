"""Gradient boosting, as GBDT and XGBoost share it: F ← F + rate · (a tree fitted to the loss's slope).

    loss                 prediction          g = ∂loss/∂F      h = ∂²loss/∂F²
    ½(y − F)²            F                   F − y             1
    log loss, 2 classes  p = sigmoid(F)      p − y             p(1 − p)
    log loss, K classes  pₖ = softmax(F)ₖ    pₖ − yₖ           pₖ(1 − pₖ)       one tree per class

GBDT fits the residuals −g by squared error, then gives each leaf a Newton step. XGBoost splits on g and h.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit, log_softmax, softmax

from core import parameters
from core.arrays import Floats, Floats2D, Ints
from core.boosting.booster import LARGEST_RATE, Booster, of_own_class
from core.fast.draws import subseed, uniform
from core.fast.grower import Grower, most_nodes
from core.fast.packed_trees import Nodes
from core.fast.presort import presort
from core.fast.split_scan import Rules
from core.kernels import kernel, part
from core.model import Classifier, Plane, Regressor, Table
from core.trees.sample import checked_targets

_LARGEST_STEP = 1e120  # a leaf beyond this has diverged: its square would soon overflow


class Run(NamedTuple):
    y: Floats2D  # (outputs, rows): the values, or 1 for the rows of each output's class
    F: Floats2D  # (outputs, rows): the sum so far
    ν: float  # the learning rate
    K: int  # the number of classes; 0 for values
    n_sampled: int
    seed: int


@kernel
def predictions(F: Floats2D, K: int) -> Floats2D:
    """F itself for values, its sigmoid for two classes, and its softmax for more."""
    p = np.empty(F.shape)
    for i in range(F.shape[1]):
        if K == 0:
            p[0, i] = F[0, i]
        elif K == 2:
            p[0, i] = 1 / (1 + np.exp(-F[0, i]))
        else:
            highest, total = -np.inf, 0.0
            for k in range(K):
                highest = max(highest, F[k, i])
            for k in range(K):
                p[k, i] = np.exp(F[k, i] - highest)
                total += p[k, i]
            for k in range(K):
                p[k, i] /= total
    return p


@kernel
def subsample(run: Run, m: int) -> Floats:
    """1 for each row that round m draws, without replacement, and 0 for the rest."""
    n, stream, wanted = run.F.shape[1], subseed(run.seed, m), run.n_sampled
    drawn = np.empty(n)
    for i in range(n):
        taken = run.n_sampled == n or uniform(stream, i) * (n - i) < wanted
        drawn[i], wanted = taken, wanted - taken
    return drawn


@part
def diverges(tree: Nodes, ν: float) -> bool:
    largest = 0.0
    for node in tree:
        largest = max(largest, 0.0 if node.jump else abs(ν * node.value))
    return largest > _LARGEST_STEP


class GradientBooster(Booster):
    _rounds: Callable[[Grower, Ints, Run], int]  # the algorithm

    subsample: float
    random_state: int | None

    n_classes_: int  # 0 for regression
    start_: Floats  # F before the first round: one number, or one per class beyond two

    @abstractmethod
    def _rules(self) -> Rules: ...

    @abstractmethod
    def _start(self) -> Floats: ...

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        return self._link(self.staged_scores(rows, values))

    def answer_plane(self, plane: Plane) -> Floats:
        return self._link(self.trees_.plane_sums(plane, self.start_))

    def staged_scores(self, rows: Floats, values: Sequence[int]) -> Floats:
        """(outputs, values, rows): the sum F after each of the ascending `values` rounds, from 0."""
        return self.trees_.sums(rows, self.start_, [value * len(self.start_) for value in values])

    def staged_loss(self, rows: Floats, targets: Floats | Ints, values: Sequence[int]) -> Floats:
        """Log loss, or mean squared error."""
        F = self.staged_scores(rows, values)
        if not self.n_classes_:
            losses = (targets - F[0]) ** 2
        elif self.n_classes_ == 2:
            losses = -log_expit(np.where(targets == 1, F[0], -F[0]))
        else:
            losses = -of_own_class(log_softmax(F, axis=0), targets)
        return np.asarray(losses.mean(axis=1))

    def _grow(self, rows: Floats, targets: Floats, n_classes: int) -> Self:
        self.targets_, self.n_classes_, self.seed_ = targets, n_classes, parameters.seed_of(self.random_state)
        self.rules_, self.start_ = self._rules(), self._start()
        self.data_ = presort(rows, self.columns_.sizes)
        self._boost(self._rounds, self._run_from(np.repeat(self.start_[:, None], len(rows), axis=1)))
        return self

    def _run_from(self, F: Floats) -> Run:
        K, y = self.n_classes_, self.targets_[None].copy()
        if K not in (0, 2):
            y = (y == np.arange(K)[:, None]).astype(np.float64)
        rate = parameters.number("learning_rate", self.learning_rate, 0, LARGEST_RATE)
        n_sampled = max(int(parameters.number("subsample", self.subsample, 1e-9, 1) * len(self.targets_)), 1)
        return Run(y, F, rate, K, n_sampled, self.seed_)

    def _replay(self, index: int) -> tuple[Floats, Floats, Floats, Floats]:
        """y, F and p as one round found them, each (outputs, rows), and the rows that it drew."""
        run = self._run_from(self.staged_scores(self.data_.rows, [self._round_index(index)])[:, 0].copy())
        return run.y, run.F, predictions(run.F, run.K), subsample(run, index)

    def _best_constant(self) -> Floats:
        """The F with the least loss: the mean, the log odds, or the centred log shares of the classes."""
        if not self.n_classes_:
            return np.array([self.targets_[0] + (self.targets_ - self.targets_[0]).mean()])
        logs = np.log(np.bincount(self.targets_.astype(np.int64)))
        return np.asarray(np.diff(logs) if self.n_classes_ == 2 else logs - logs.mean())

    def _link(self, F: Floats) -> Floats:
        if self.n_classes_ == 2:
            p = expit(F[0])
            return np.stack([1 - p, p], axis=-1)
        return np.stack(list(softmax(F, axis=0)), axis=-1) if self.n_classes_ else np.asarray(F[0])

    def _trees_per_step(self) -> int:
        return len(self.start_)

    def _nodes_per_step(self, n_rows: int, depth: int, n_outputs: int) -> int:
        return most_nodes(n_rows, depth) * (1 if n_outputs == 2 else n_outputs)


class GradientClassifier(Classifier, GradientBooster):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, labels = self._training_set(X, y)
        return self._grow(rows, labels.astype(np.float64), len(self.classes_))


class GradientRegressor(Regressor, GradientBooster):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, targets = self._training_set(X, y)
        return self._grow(rows, checked_targets(targets), 0)
