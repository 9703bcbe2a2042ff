"""Gradient boosting, as GBDT and XGBoost share it: F ← F + rate · (a tree fitted to the loss's slope).

    loss                 prediction          g = ∂loss/∂F      h = ∂²loss/∂F²
    ½(y − F)²            F                   F − y             1
    log loss, 2 classes  p = sigmoid(F)      p − y             p(1 − p)
    log loss, K classes  pₖ = softmax(F)ₖ    pₖ − yₖ           pₖ(1 − pₖ)       one tree per class

GBDT fits the residuals −g by squared error, then gives each leaf a Newton step. XGBoost splits on g and h.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Bytes, Floats, Floats2D, Floats3D, Ints
from core.boosting.booster import DIVERGED, GOES_ON, LARGEST_RATE, Booster, of_own_class, softmax
from core.kernels import kernel, part
from core.model import Classifier, Plane, Regressor, Table
from core.trees import settings
from core.trees.compiled import subseed, uniform
from core.trees.grove import Nodes
from core.trees.grow import Bench, grow, most_nodes, new_bench, place_the_rest
from core.trees.growth import Sample
from core.trees.presort import Presorted, presort
from core.trees.scan import SECOND_ORDER, Rules
from core.work import stop_flag

_LARGEST_STEP = 1e120  # a leaf beyond this has diverged: its square would soon overflow


class GradientBooster(Booster):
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
        return self._link(self.grove_.plane_sums(plane, self.start_))

    def staged_scores(self, rows: Floats, values: Sequence[int]) -> Floats:
        """(outputs, values, rows): the sum F after each of the ascending `values` rounds, from 0."""
        return self.grove_.sums(rows, self.start_, [value * len(self.start_) for value in values])

    def staged_loss(self, rows: Floats, targets: Floats | Ints, values: Sequence[int]) -> Floats:
        """Log loss, or mean squared error."""
        F = self.staged_scores(rows, values)
        if not self.n_classes_:
            losses = (targets - F[0]) ** 2
        elif self.n_classes_ == 2:
            against = np.where(targets == 1, -F[0], F[0])
            losses = np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))
        else:
            F -= F.max(axis=0)
            losses = np.log(np.exp(F).sum(axis=0)) - of_own_class(F, targets)
        return np.asarray(losses.mean(axis=1))

    def _grow(self, rows: Floats, targets: Floats, n_classes: int) -> Self:
        rate = settings.number("learning_rate", self.learning_rate, 0, LARGEST_RATE)
        self.targets_, self.n_classes_, self.seed_ = targets, n_classes, settings.seed_of(self.random_state)
        self.rules_, self.start_ = self._rules(), self._start()
        self.data_ = presort(rows, self.columns_.sizes)
        F = np.repeat(self.start_[:, None], len(rows), axis=1)
        given = self.data_, targets, n_classes, self.rules_, rate, self.seed_, self._n_sampled()
        bench, scratch = new_bench(len(rows), rows.shape[1], self.rules_), np.empty((4, *F.shape))
        self._boost(
            lambda first, nodes, sizes: _rounds(*given, first, F, scratch, bench, nodes, sizes, stop_flag())
        )
        return self

    def _replay(self, index: int) -> tuple[Floats, Floats, Floats, list[Sample]]:
        """F, g and h as one round found them, each (outputs, rows), and what each of its trees grew from."""
        F = self.staged_scores(self.data_.rows, [self._round_index(index)])[:, 0].copy()
        slopes = np.empty((4, *F.shape))
        _prepare(self.targets_, self.n_classes_, self.rules_, self.seed_, self._n_sampled(), index, F, slopes)
        g, h, fitted, weights = slopes
        features = np.arange(self.n_features_in_)
        return (
            F,
            g,
            h,
            [Sample(self.data_, *own, self.rules_, features) for own in zip(fitted, weights, strict=True)],
        )

    def _best_constant(self) -> Floats:
        """The F with the least loss: the mean, the log odds, or the centred log shares of the classes."""
        if not self.n_classes_:
            return np.array([self.targets_[0] + (self.targets_ - self.targets_[0]).mean()])
        logs = np.log(np.bincount(self.targets_.astype(np.int64)))
        return np.asarray(np.diff(logs) if self.n_classes_ == 2 else logs - logs.mean())

    def _n_sampled(self) -> int:
        return max(int(settings.number("subsample", self.subsample, 1e-9, 1) * len(self.targets_)), 1)

    def _link(self, F: Floats) -> Floats:
        if self.n_classes_ != 2:
            return softmax(F) if self.n_classes_ else np.asarray(F[0])
        with np.errstate(over="ignore"):
            p = 1 / (1 + np.exp(-F[0]))
        return np.stack([1 - p, p], axis=-1)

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
        return self._grow(rows, settings.checked_targets(targets), 0)


@kernel
def newton_step(residuals: float, curvature: float, n_classes: int) -> float:
    """GBDT's leaf for classes: Σ residuals / Σ p(1 − p), times (K − 1) / K beyond two classes."""
    if curvature < 1e-150:
        return 0.0
    return residuals / curvature * (1.0 if n_classes == 2 else (n_classes - 1) / n_classes)


@part
def _slopes(y: Floats, n_classes: int, F: Floats2D, g: Floats2D, h: Floats2D) -> None:
    for row in range(len(y)):
        if n_classes == 0:
            g[0, row], h[0, row] = F[0, row] - y[row], 1.0
        elif n_classes == 2:
            p = 1 / (1 + np.exp(-F[0, row]))
            g[0, row], h[0, row] = p - y[row], p * (1 - p)
        else:
            highest, total = -np.inf, 0.0
            for k in range(n_classes):
                highest = max(highest, F[k, row])
            for k in range(n_classes):
                g[k, row] = np.exp(F[k, row] - highest)
                total += g[k, row]
            for k in range(n_classes):
                p = g[k, row] / total
                g[k, row], h[k, row] = p - (y[row] == k), p * (1 - p)


@kernel
def _prepare(
    y: Floats, n_classes: int, rules: Rules, seed: int, n_sampled: int, index: int, F: Floats2D, out: Floats3D
) -> None:
    """Write one round's g, h, and the targets and weights that its trees are grown on."""
    g, h, targets, weights = out[0], out[1], out[2], out[3]
    _slopes(y, n_classes, F, g, h)
    stream, wanted = subseed(seed, index), n_sampled
    for row in range(len(y)):
        sampled = n_sampled == len(y) or uniform(stream, row) * (len(y) - row) < wanted
        wanted -= sampled
        for k in range(len(F)):
            if rules.criterion == SECOND_ORDER:
                h[k, row] = max(h[k, row] * (2 if n_classes > 2 else 1), 1e-16)  # as the library has it
                targets[k, row], weights[k, row] = g[k, row], h[k, row] * sampled
            else:
                targets[k, row], weights[k, row] = -g[k, row], sampled


@kernel
def _rounds(
    data: Presorted,
    y: Floats,
    n_classes: int,
    rules: Rules,
    rate: float,
    seed: int,
    n_sampled: int,
    first: int,
    F: Floats2D,
    scratch: Floats3D,
    bench: Bench,
    nodes: Nodes,
    sizes: Ints,
    stop: Bytes,
) -> tuple[int, int]:
    h, targets, weights, leaves = scratch[1], scratch[2], scratch[3], bench.leaves
    sums, used = np.empty((len(bench.drafts), 2)), 0
    for done in range(len(sizes) // len(F)):
        _prepare(y, n_classes, rules, seed, n_sampled, first + done, F, scratch)
        for k in range(len(F)):
            tree = nodes[used:]
            size = grow(data, targets[k], weights[k], rules, 0, bench, tree, stop)
            if n_sampled < len(y):
                place_the_rest(data, weights[k], bench, tree)
            if n_classes and rules.criterion != SECOND_ORDER:
                for node in range(size):
                    sums[node, 0] = sums[node, 1] = 0.0
                for row in range(len(y)):
                    sums[leaves[row], 0] += weights[k, row] * targets[k, row]
                    sums[leaves[row], 1] += weights[k, row] * h[k, row]
                for node in range(size):
                    tree[node].value = newton_step(sums[node, 0], sums[node, 1], n_classes)
            for node in range(size):
                tree[node].value, tree[node].output = rate * tree[node].value, k
                if abs(tree[node].value) > _LARGEST_STEP and not tree[node].jump:
                    for earlier in range(k):
                        sizes[done * len(F) + earlier] = 0
                    return done + 1, DIVERGED
            for row in range(len(y)):
                F[k, row] += tree[leaves[row]].value
            sizes[done * len(F) + k] = size
            used += size
    return len(sizes) // len(F), GOES_ON
