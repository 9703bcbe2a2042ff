"""Logistic regression: P(class 1) = 1 / (1 + e^−z), with z = a0 + a1·x1 + … chosen by maximum likelihood.

core/likelihood.py has the likelihood, and here are the two ways up it.
A comment such as `# 3.` begins a step of the page's Code view.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core import parameters
from core.arrays import Floats, Ints
from core.blas import one_blas_thread
from core.embedding import Embedding
from core.fast.climbing.blocks import Climb, Likelihood, Point
from core.fast.climbing.curvature import MAX_HESSIAN, MEMORY, Curvature, hessian_period
from core.fast.climbing.training import Training
from core.fast.climbing.whitening import whiten
from core.features import MAX_FEATURES, Features, one_hot_budget, polynomial_count
from core.likelihood import chances, indicators, probabilities, settled
from core.logistic_explained.separation import Separation
from core.model import Classifier, Plane, Table
from core.problem import Problem
from core.work import THREADS, checkpoint, in_parallel

_BATCH_ROWS = 4096
_FLAT_GRADIENT = 1e-8  # of the mean log-likelihood, for a feature of size 1
_RUNAWAY = 1e100


def newton(likelihood: Likelihood, a: Floats, H: Curvature) -> Climb:
    here = likelihood.at(a)
    while True:
        # 3. Divide the gradient by the curvature
        g = here.gradient
        H.move_to(here)  # H = Σ p(1 − p)·x·xᵀ + penalty
        step = H.solve(g)
        # 4. Step uphill, or stop at the top
        promising = np.vdot(step, g) > H.least_gain
        there = uphill(likelihood, here, step) if promising else here
        yield here, there is here
        if there is here:
            return
        here = there


def uphill(likelihood: Likelihood, here: Point, step: Floats) -> Point:
    """a + step, with the step halved while it overshoots. It stays here if rounding hides every gain."""
    # Far from the top the surface is nearly straight, and the full step would be astronomical.
    reach = 10 * (np.linalg.norm(here.weights) + np.sqrt(likelihood.rows))
    step = step * min(1.0, reach / np.linalg.norm(step))
    for _ in range(40):
        there = likelihood.at(here.weights + step)
        if there.penalised > here.penalised + 1e-4 * np.vdot(step, here.gradient):
            return there
        step = step / 2
    return here


def gradient_ascent(likelihood: Likelihood, a: Floats, rate: float) -> Climb:
    n, (flat, farthest) = likelihood.rows, _limits(likelihood)
    while True:
        # 3. Stop where the slope is flat
        here = likelihood.at(a)
        g = here.gradient
        yield here, bool((abs(g / n) <= flat).all())
        # 4. Step along the gradient
        a = a + rate * (g / n)
        if not (abs(a) < farthest).all():  # a runaway
            return


def _limits(likelihood: Likelihood) -> tuple[Floats, Floats]:
    """For each feature, the slope that counts as flat, and the coefficient past which z could overflow."""
    sizes = np.sqrt(sum((block.x**2).sum(axis=1) for block in likelihood.blocks) / likelihood.rows)
    return _FLAT_GRADIENT * sizes, _RUNAWAY / np.maximum(sizes, 1)


@dataclass(frozen=True)
class Path:
    """One entry per step, step 0 included. Coefficients are (outputs, 1 + features), the intercept first."""

    coefficients: Floats
    log_likelihood: Floats  # summed over the rows
    penalised: Floats  # the same, less l2/2 × the squared coefficients: what the optimiser climbs
    gradient: Floats  # of `penalised`, by `coefficients`
    levelled_off: bool  # the last step is as high as the optimiser gets

    @classmethod
    def of(cls, climb: Climb, steps: int) -> Self:
        points = []
        for point, at_top in islice(climb, steps + 1):
            points.append((point.weights, point.log_likelihood, point.penalised, point.gradient))
            checkpoint(len(points) / (steps + 1))
            if at_top:
                break
        weights, log_likelihood, penalised, gradient = map(np.array, zip(*points, strict=True))
        return cls(weights, log_likelihood, penalised, gradient, at_top)

    def until(self, step: int) -> "Path":
        steps, whole = slice(step + 1), step + 1 >= len(self.penalised)
        arrays = self.coefficients[steps], self.log_likelihood[steps], self.penalised[steps]
        return Path(*arrays, self.gradient[steps], self.levelled_off and whole)


class LogisticRegression(Classifier):
    """*Coefficients* are (outputs, 1 + features), the intercept first; two classes have one output.

    They are in the data's units, except that a standardised polynomial is one of the standardised columns.
    `l2` is scikit-learn's 1/C. `start` gives the coefficients of step 0, which are otherwise all zero.
    """

    swept = "max_iter"

    embedding_: Embedding
    features_: Features
    path_: Path
    standardised_path_: Path  # the same steps, in the units that the optimiser works in
    coef_: Floats
    intercept_: Floats
    n_iter_: int  # the steps taken: max_iter, or fewer if the climb ended

    def __init__(
        self,
        l2: float = 0.0,
        solver: str = "newton",
        learning_rate: float = 0.1,
        max_iter: int = 100,
        degree: int = 1,
        threshold: float = 0.5,
        standardize: bool = False,
        start: ArrayLike | None = None,
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.degree = degree
        self.threshold = threshold
        self.standardize = standardize
        self.start = start

    def fit(self, X: Table, y: ArrayLike) -> Self:
        self._check_parameters()
        rows, labels = self._training_set(X, y)
        if len(self.classes_) < 2:
            raise Problem("logistic_one_class", "Logistic regression needs two classes; got only one class.")
        self.embedding_ = Embedding(rows, self.columns_, self.standardize)
        self.features_ = Features(self.embedding_, self.columns_, int(self.degree))
        self._training = Training(self.embedding_, self.features_, labels, float(self.l2))
        self._separation = Separation(self._training, newton)
        self._centre, self._scale = np.zeros(self.features_.count), np.ones(self.features_.count)
        if self.degree == 1:
            sources = [column for column, _ in self.features_.unexpanded]
            self._centre, self._scale = self.embedding_.centre[sources], self.embedding_.scale[sources]
        return self._climb()._stand_at_max_iter()

    def at(self, value: int) -> Self:
        model = self._with(max_iter=value)
        if value > self._steps_allowed and not self._whole_path.levelled_off:
            model._climb()
        return model._stand_at_max_iter()

    def with_threshold(self, threshold: float) -> Self:
        return self._with(threshold=threshold)

    @property
    def separable_(self) -> bool:
        """Whether no finite estimate exists. It is worked out when first asked, once for all steps."""
        return self._separation.found

    @property
    def converged_(self) -> bool:
        """Whether step `n_iter_` is the maximum."""
        return self.path_.levelled_off and not self.separable_

    def z(self, rows: Floats) -> Floats:
        """For encoded rows: (rows,) with two classes, else (rows, classes)."""
        z = self._z(rows, self._weights, self.intercept_)
        return z[0] if len(z) == 1 else z.T

    def decision_function(self, X: Table) -> Floats:
        return self.z(self.encode(X))

    def answer(self, rows: Floats) -> Floats:
        return probabilities(self._z(rows, self._weights, self.intercept_))

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        last = self.at(values[-1])
        path, intercepts = last.standardised_path_.coefficients, last.path_.coefficients[..., 0]
        steps, places = np.unique(np.minimum(values, len(path) - 1), return_inverse=True)
        z = self._z(rows, np.concatenate(path[steps]), intercepts[steps].ravel())
        return probabilities(z.reshape(len(steps), path.shape[1], len(rows)).swapaxes(0, 1))[places]

    def answer_plane(self, plane: Plane) -> Floats:
        (across, down), centre, scale = plane.axes, self.embedding_.centre, self.embedding_.scale
        columns = list(self.embedding_.points(np.array(plane.through, np.float64)).reshape(-1, 1, 1))
        columns[across] = (plane.xs[None, :] - centre[across]) / scale[across]
        columns[down] = (plane.ys[:, None] - centre[down]) / scale[down]
        z = settled(self.features_.z(self._weights, columns), self.intercept_[:, None, None])
        return probabilities(np.broadcast_to(z, (len(z), len(plane.ys), len(plane.xs))))

    def decide(self, answers: Floats) -> Ints:
        """Of two classes, class 1 when its probability is at least the threshold."""
        if len(self.classes_) > 2:
            return super().decide(answers)
        return (answers[..., 1] >= self.threshold).astype(np.int64)

    def feature_values(self, row: Floats) -> Floats:
        """1, x1, x2, … of one encoded row, in the units of the coefficients."""
        point = self.embedding_.filled(row) if self.degree == 1 else self.embedding_.points(row)
        return np.array([1.0, *self.features_.values(point)])

    def terms(self, row: Floats) -> Floats:
        """a0, a1·x1, a2·x2, … of one encoded row: (outputs, 1 + features). Each line sums to its z."""
        return np.asarray(self.path_.coefficients[-1] * self.feature_values(row))

    def row_log_likelihoods(self) -> Floats:
        """ln P(own class) of each training row."""
        z = self._z(self.embedding_.training_rows, self._weights, self.intercept_)
        return chances(z, indicators(self._training.labels, len(z)))[1]

    def log_likelihood(self, coefficients: ArrayLike) -> Floats:
        """Penalised, on the training rows, for (…, outputs, 1 + features) coefficients; the result is (…)."""
        stack = self._to_weights(np.array(coefficients, np.float64, ndmin=2))
        return self._training.penalised(stack.reshape(-1, *self._training.shape)).reshape(stack.shape[:-2])

    def likelihood_surface(self, a0s: Floats, a1s: Floats) -> Floats:
        """`log_likelihood` as (a1s, a0s). Any other coefficients stay as they are at this step."""
        grid = np.tile(self.path_.coefficients[-1], (len(a1s), len(a0s), 1, 1))
        grid[:, :, 0, 0], grid[:, :, 0, 1] = a0s, np.asarray(a1s)[:, None]
        return self.log_likelihood(grid)

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        products = min(polynomial_count(n_columns, self.degree), MAX_FEATURES) if self.degree > 1 else 0
        width = 1 + n_columns + products + min(one_hot_budget(n_rows, n_columns), n_categories)
        size = width * n_outputs
        rows = n_rows * (2 * n_columns + width + 3 * n_outputs + 4)
        blocks = THREADS * 4 * min(n_rows, 2048) * (width + 2 * n_outputs)
        squares = 10 * width**2 + 5 * min(size, MAX_HESSIAN) ** 2
        return 8 * (rows + blocks + squares + size * (8 * (self.max_iter + 1) + 2 * MEMORY)) + (1 << 22)

    @one_blas_thread()
    def _climb(self) -> Self:
        start, likelihood = self._checked_start(), self._training.likelihood()
        weights = self._to_weights(start)
        if self.solver == "newton":
            path = self._newton_path(likelihood, weights)
        else:
            path = Path.of(gradient_ascent(likelihood, weights, self.learning_rate), self.max_iter)
        # a·(x − centre)/scale = (a/scale)·x − (a/scale)·centre
        coefficients, gradient = path.coefficients.copy(), path.gradient.copy()
        coefficients[..., 1:] /= self._scale
        coefficients[..., 0] -= (coefficients[..., 1:] * self._centre).sum(axis=-1)
        coefficients[0] = start
        gradient[..., 1:] = gradient[..., 1:] * self._scale + gradient[..., :1] * self._centre
        self._whole_path = replace(path, coefficients=coefficients, gradient=gradient)
        self._whole_standardised_path, self._steps_allowed = path, self.max_iter
        return self

    def _newton_path(self, likelihood: Likelihood, start: Floats) -> Path:
        """The steps are the same along any axes, so they are taken along those that cost least accuracy."""
        likelihood, to_features, from_features = whiten(likelihood)
        a = start @ from_features
        if len(a) > 1:
            a -= a.mean(axis=0)
        H = Curvature(likelihood, hessian_period(likelihood.rows, a.size))
        path = Path.of(newton(likelihood, a, H), self.max_iter)
        coefficients = path.coefficients @ to_features
        coefficients[0] = start
        if not start.any():
            self._separation.highest = coefficients[-1]
        return replace(path, coefficients=coefficients, gradient=path.gradient @ from_features.T)

    def _to_weights(self, coefficients: Floats) -> Floats:
        """From the data's units to the standardised features'."""
        weights = coefficients.copy()
        weights[..., 0] += coefficients[..., 1:] @ self._centre
        weights[..., 1:] *= self._scale
        return weights

    def _stand_at_max_iter(self) -> Self:
        self.path_ = self._whole_path.until(self.max_iter)
        self.n_iter_ = len(self.path_.coefficients) - 1
        self.intercept_, self.coef_ = self.path_.coefficients[-1, :, 0], self.path_.coefficients[-1, :, 1:]
        self.standardised_path_ = self._whole_standardised_path.until(self.max_iter)
        self._weights: Floats = self.standardised_path_.coefficients[-1]
        return self

    def _z(self, rows: Floats, weights: Floats, intercepts: Floats) -> Floats:
        def batch_z(start: int) -> Floats:
            points = self.embedding_.points(rows[start : start + _BATCH_ROWS])
            return settled(self.features_.z(weights, np.ascontiguousarray(points.T)), intercepts[:, None])

        return np.hstack(in_parallel(batch_z, range(0, max(len(rows), 1), _BATCH_ROWS)))

    def _with(self, **changes: float) -> Self:
        model = copy(self)
        for name, value in changes.items():
            setattr(model, name, value)
        model._check_parameters()
        return model

    def _checked_start(self) -> Floats:
        shape = self._training.shape
        start = np.zeros(shape) if self.start is None else np.array(self.start, np.float64, ndmin=2)
        if start.shape != shape or not (np.abs(start) < 1e30).all():
            message = f"start must be {shape[0]} × {shape[1]} finite numbers, the intercept first."
            raise Problem("logistic_bad_start", message, outputs=shape[0], count=shape[1])
        return start

    def _check_parameters(self) -> None:
        parameters.one_of("solver", self.solver, "newton", "gradient")
        parameters.number("l2", self.l2, 0, 1e50)
        parameters.number("learning_rate", self.learning_rate, 1e-50, 1e50)
        parameters.whole("max_iter", self.max_iter, 0, 1_000_000)
        parameters.whole("degree", self.degree, 1, 30)
        parameters.number("threshold", self.threshold, 0, 1)
