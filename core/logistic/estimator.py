"""Logistic regression: P(class 1) = 1 / (1 + e^−z), with z = a0 + a1·x1 + … chosen by maximum likelihood."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints
from core.embedding import Embedding
from core.logistic.features import MAX_FEATURES, Features, one_hot_budget, polynomial_count
from core.logistic.likelihood import indicators, probabilities, settled, terms_and_probabilities
from core.logistic.optimisers import MAX_HESSIAN, MEMORY, Path
from core.logistic.training import Training
from core.model import Classifier, Plane, Table
from core.problem import Problem
from core.work import THREADS, in_parallel

_PART_ROWS = 4096
_STRIP_CELLS = 15_000  # a plane is worked in strips that stay in the cache
_RANGES = {
    "l2": (Real, 0, 1e50),
    "learning_rate": (Real, 1e-50, 1e50),
    "max_iter": (Integral, 0, 1_000_000),
    "degree": (Integral, 1, 30),
    "threshold": (Real, 0, 1),
}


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
        self._centre, self._scale = np.zeros(self.features_.count), np.ones(self.features_.count)
        if self.degree == 1:
            sources = [column for column, _ in self.features_.plain]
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
        return self._training.separable()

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
        answers = np.empty((len(plane.ys), len(plane.xs), len(self.classes_)))
        step = 1 + _STRIP_CELLS // (len(plane.xs) * len(self._weights) + 1)
        for start in range(0, len(plane.ys), step):
            columns[down] = (plane.ys[start : start + step, None] - centre[down]) / scale[down]
            z = settled(self.features_.z(self._weights, columns), self.intercept_[:, None, None])
            probabilities(z, out=answers[start : start + step])
        return answers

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
        return terms_and_probabilities(z, indicators(self._training.labels, len(z)))[0]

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

    def _climb(self) -> Self:
        start = self._checked_start()
        if self.solver == "newton":
            path = self._training.newton_path(self._to_weights(start), self.max_iter)
        else:
            path = self._training.gradient_path(self._to_weights(start), self.max_iter, self.learning_rate)
        # a·(x − centre)/scale = (a/scale)·x − (a/scale)·centre
        coefficients, gradient = path.coefficients.copy(), path.gradient.copy()
        coefficients[..., 1:] /= self._scale
        coefficients[..., 0] -= (coefficients[..., 1:] * self._centre).sum(axis=-1)
        coefficients[0] = start
        gradient[..., 1:] = gradient[..., 1:] * self._scale + gradient[..., :1] * self._centre
        self._whole_path = replace(path, coefficients=coefficients, gradient=gradient)
        self._whole_standardised_path, self._steps_allowed = path, self.max_iter
        return self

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
        def part(start: int) -> Floats:
            points = self.embedding_.points(rows[start : start + _PART_ROWS])
            return settled(self.features_.z(weights, np.ascontiguousarray(points.T)), intercepts[:, None])

        return np.hstack(in_parallel(part, range(0, max(len(rows), 1), _PART_ROWS)))

    def _with(self, **parameters: float) -> Self:
        model = copy(self)
        for name, value in parameters.items():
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
        if self.solver not in ("newton", "gradient"):
            message = f"solver must be 'newton' or 'gradient'; got {self.solver!r}."
            raise Problem("logistic_bad_solver", message, value=self.solver)
        for name, (kind, low, high) in _RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, kind) and low <= float(value) <= high):
                noun = "whole number" if kind is Integral else "number"
                message = f"{name} must be a {noun} from {low} to {high}; got {value!r}."
                raise Problem("logistic_bad_parameter", message, name=name, low=low, high=high, value=value)


def least_squares_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """(a0, a1) of the line y = a0 + a1·x that the sigmoid is compared with; level if x is constant."""
    xs, ys = np.asarray(x, np.float64), np.asarray(y, np.float64)
    offsets = xs - xs.mean()
    slope = float(offsets @ (ys - ys.mean()) / (offsets @ offsets)) if np.ptp(xs) else 0.0
    return float(ys.mean() - slope * xs.mean()), slope
