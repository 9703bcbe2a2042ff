"""Any estimator with `fit` and `predict` as a model of ours: each value of the slider is a fit of its own."""

import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Self

import numpy as np
from cachetools import LRUCache
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints
from core.embedding import Embedding
from core.model import Classifier, Model, Regressor, Table
from core.model_file import ModelFile, blaming
from core.problem import Problem
from core.work import checkpoint

ROWS_AT_ONCE = 4096  # between two chances to cancel
MOST_FITS = 128
COPIES = 8  # of its training matrix that a fit is taken to hold

_drawing = threading.Lock()


@contextmanager
def _seeded() -> Iterator[None]:
    """Students draw from the global generators, and the same settings must give the same fit."""
    with _drawing:
        np.random.seed(0)  # noqa: NPY002
        random.seed(0)
        yield


class Refitted(Model):
    """`main` names the estimator's parameter that takes `value`, if any. `settings` are its others."""

    swept = "value"
    refits = True

    def __init__(
        self,
        file: ModelFile,
        main: str = "",
        value: float = 0,
        settings: Sequence[tuple[str, Any]] = (),
        standardize: bool = False,
    ) -> None:
        self.file = file
        self.main = main
        self.value = value
        self.settings = settings
        self.standardize = standardize

    def at(self, value: float) -> Self:
        other = copy(self)
        other.value, other.fitted_ = value, self._fitted_at(value)
        return other

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        return COPIES * 8 * n_rows * (n_columns + n_categories)

    def answer(self, rows: Floats) -> Floats:
        answers = []
        for start in range(0, len(rows), ROWS_AT_ONCE):
            checkpoint()
            answers.append(self._answer(self._matrix(rows[start : start + ROWS_AT_ONCE])))
        return np.concatenate(answers)

    def _answer(self, X: Floats) -> Floats:
        return self._asked("predict", X, (len(X),))

    def _fit(self, rows: Floats, targets: Floats | Ints) -> Self:
        self.embedding_, self.targets_ = Embedding(rows, self.columns_, self.standardize), targets
        self._fits: LRUCache[float, Any] = LRUCache(MOST_FITS)
        self._lock = threading.Lock()
        self.fitted_ = self._fitted_at(self.value)
        return self

    def _fitted_at(self, value: float) -> Any:
        with self._lock:
            estimator = self._fits.get(value)
        if estimator is None:
            checkpoint()
            X, y = self._matrix(self.embedding_.training_rows), self.targets_.copy()
            with _seeded(), blaming(self.file.path):
                estimator = self.file.made(dict(self.settings) | ({self.main: value} if self.main else {}))
                estimator.fit(X, y)
            with self._lock:
                self._fits[value] = estimator
        return estimator

    def _matrix(self, rows: Floats) -> Floats:
        """A new array with no gaps, and a column of 0 or 1 for each category."""
        points = self.embedding_.points(rows)
        columns = [
            column[:, None] == np.arange(size) if size else column[:, None]
            for column, size in zip(points.T, self.columns_.sizes, strict=True)
        ]
        return np.hstack(columns, dtype=np.float64)

    def _asked(self, method: str, X: Floats, shape: tuple[int, ...]) -> Floats:
        with blaming(self.file.path):
            answers = np.asarray(getattr(self.fitted_, method)(X.copy()))
        try:
            answers = answers.astype(np.float64)
        except (TypeError, ValueError):
            answers = np.full(answers.shape, np.nan)
        if answers.shape not in (shape, (*shape, 1)) or not np.isfinite(answers).all():
            facts = {"file": self.file.path.name, "method": method, "shape": shape, "got": answers.shape}
            message = "In {file}, {method} must give finite numbers in the shape {shape}; it gave {got}."
            raise Problem("model_bad_answer", message.format(**facts), **facts)
        return answers.reshape(shape)


class RefittedClassifier(Classifier, Refitted):
    """The estimator sees the classes as 0, 1, 2, …"""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        return self._fit(*self._training_set(X, y))

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.fitted_, "predict_proba")

    def _answer(self, X: Floats) -> Floats:
        """Where `predict` and `predict_proba` differ, as in a tie, the predicted class is put just ahead."""
        K = len(self.classes_)
        P = (
            self._asked("predict_proba", X, (len(X), K))
            if self.gives_probabilities
            else np.zeros((len(X), K))
        )
        if not hasattr(self.fitted_, "predict"):
            return P
        labels = self._asked("predict", X, (len(X),))
        if len(strange := labels[~np.isin(labels, range(K))]):
            facts = {"file": self.file.path.name, "value": f"{strange[0]:g}", "last": K - 1}
            message = "In {file}, predict gave {value}, but the classes are 0 to {last}."
            raise Problem("model_bad_class", message.format(**facts), **facts)
        behind = np.flatnonzero((P.argmax(axis=1) != labels) | ~P.any(axis=1))
        P[behind, labels[behind].astype(np.int64)] = P[behind].max(axis=1) + 1e-9
        P[behind] /= P[behind].sum(axis=1, keepdims=True)
        return P


class RefittedRegressor(Regressor, Refitted):
    def fit(self, X: Table, y: ArrayLike) -> Self:
        return self._fit(*self._training_set(X, y))
