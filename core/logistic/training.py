"""One training set and one penalty: what a fit, and every step and threshold of it, share."""

from itertools import islice

import numpy as np

from core.arrays import Floats, Ints
from core.blas import one_blas_thread
from core.embedding import Embedding
from core.logistic.features import MAX_VALUE, Features
from core.logistic.likelihood import Block, Likelihood, indicators, terms_and_probabilities
from core.logistic.optimisers import Climb, Path, gradient_ascent, hessian_period, newton
from core.logistic.separation import is_separable
from core.logistic.whitening import whiten
from core.problem import Problem
from core.work import checkpoint, in_parallel

_BLOCK_CELLS = 1 << 17
_BLOCK_ROWS = 2048  # at least; with fewer, Python's overhead outweighs the arithmetic


class Training:
    """Coefficients here are those of `features`, which are standardised if the model standardises."""

    def __init__(self, embedding: Embedding, features: Features, labels: Ints, l2: float) -> None:
        self.embedding = embedding
        self.features = features
        self.labels = labels
        self.l2 = l2
        classes = int(labels.max()) + 1
        self.shape = (1 if classes == 2 else classes, 1 + features.count)
        self._highest = np.zeros(self.shape)  # where Newton's method got to from zero
        self._separable = False if l2 > 0 else None

    @one_blas_thread()
    def newton_path(self, start: Floats, steps: int) -> Path:
        likelihood, to_features, from_features = whiten(self._likelihood())
        weights = start @ from_features
        if len(weights) > 1:
            weights -= weights.mean(axis=0)
        path = _follow(newton(likelihood, weights, hessian_period(likelihood.rows, weights.size)), steps)
        coefficients = path.coefficients @ to_features
        coefficients[0] = start
        if not start.any():
            self._highest = coefficients[-1]
        gradient = path.gradient @ from_features.T
        return Path(coefficients, path.log_likelihood, path.penalised, gradient, path.levelled_off)

    @one_blas_thread()
    def gradient_path(self, start: Floats, steps: int, learning_rate: float) -> Path:
        return _follow(gradient_ascent(self._likelihood(), start, learning_rate), steps)

    def separable(self) -> bool:
        if self._separable is None:  # cached_property would make every visitor wait, on Python 3.11
            with one_blas_thread():
                likelihood, _, from_features = whiten(self._likelihood())
                self._separable = is_separable(likelihood, self._highest @ from_features)
        return self._separable

    @one_blas_thread()
    def penalised(self, coefficients: Floats) -> Floats:
        """For each of a stack of coefficients."""
        totals: Floats = -self.l2 / 2 * (coefficients[..., 1:] ** 2).sum(axis=(1, 2))
        blocks = self._likelihood().blocks
        step = max(_BLOCK_CELLS // 4 // blocks[0].y.size, 1)

        def add_rows(start: int) -> None:
            some = coefficients[start : start + step]
            for x, y in blocks:
                z = (some.reshape(-1, len(x)) @ x).reshape(len(some), *y.shape)
                totals[start : start + step] += terms_and_probabilities(z, y)[0].sum(axis=-1)

        in_parallel(add_rows, range(0, len(coefficients), step))
        return totals

    def _likelihood(self) -> Likelihood:
        rows, (outputs, width) = self.embedding.training_rows, self.shape
        step = max(_BLOCK_CELLS // (width + 2 * outputs), _BLOCK_ROWS)
        memory = np.empty(len(rows) * width)  # one large array is mapped far sooner than many small ones

        def block(start: int) -> Block:
            x = memory[start * width : (start + step) * width].reshape(width, -1)
            self.features.write_design(self.embedding.points(rows[start : start + step]), x)
            if not max(x.max(), -x.min()) < MAX_VALUE:
                message = f"A feature reaches {MAX_VALUE:g}; standardise, or lower the degree."
                raise Problem("logistic_too_large", message, limit=f"{MAX_VALUE:g}")
            return Block(x, indicators(self.labels[start : start + step], outputs))

        penalty_root = np.sqrt(self.l2) * np.eye(width)[:, 1:] if self.l2 else np.empty((width, 0))
        return Likelihood(in_parallel(block, range(0, len(rows), step)), penalty_root)


def _follow(climb: Climb, steps: int) -> Path:
    points = []
    for point, at_top in islice(climb, steps + 1):
        points.append((point.weights, point.log_likelihood, point.penalised, point.gradient))
        checkpoint(len(points) / (steps + 1))
        if at_top:
            break
    weights, log_likelihood, penalised, gradient = map(np.array, zip(*points, strict=True))
    return Path(weights, log_likelihood, penalised, gradient, at_top)
