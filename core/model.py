"""What every estimator offers, so that one workbench serves them all.

A model *answers* encoded rows: a classifier with (rows, classes) probabilities, a regressor with (rows,)
values. `predict`, `predict_proba`, `surface` and the score curves are all read off those answers.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y, validate_data

from core.arrays import Floats, Ints
from core.columns import Columns
from core.problem import Problem

Table = ArrayLike | pd.DataFrame

_AS_ROWS = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan", "force_writeable": True}


def _is_encoded(X: Table) -> TypeGuard[Floats]:
    """Whether these are encoded rows already. scikit-learn's checks take longer than a tree's answers."""
    if type(X) is not np.ndarray or X.dtype != np.float64 or X.ndim != 2:
        return False
    return X.size > 0 and X.flags.carray and not np.isinf(X).any()


def _is_bare_target(y: ArrayLike, n_rows: int) -> TypeGuard[NDArray[Any]]:
    if type(y) is not np.ndarray or y.shape != (n_rows,) or y.dtype.kind not in "iuf":
        return False
    return y.flags.c_contiguous and bool(np.isfinite(y).all())


@dataclass(frozen=True)
class Plane:
    """A grid over two columns, with every other column held at its value in the row `through`."""

    xs: Floats  # ascending
    ys: Floats  # ascending
    axes: tuple[int, int]
    through: Floats

    def rows(self) -> Floats:
        """One encoded row per cell, xs running fastest."""
        rows = np.tile(self.through, (len(self.ys) * len(self.xs), 1))
        rows[:, self.axes[0]] = np.tile(self.xs, len(self.ys))
        rows[:, self.axes[1]] = np.repeat(self.ys, len(self.xs))
        return rows


class Model(BaseEstimator, ABC):
    swept: ClassVar[str]  # the parameter whose every smaller value one fit also answers
    refits: ClassVar[bool] = False  # unless each value takes a fit of its own

    columns_: Columns

    @abstractmethod
    def answer(self, rows: Floats) -> Floats:
        """Answers for encoded rows (C-ordered float64), unchecked."""

    @abstractmethod
    def at(self, value: int) -> Self:
        """What a fresh fit with the swept parameter at `value` would be, from this fit's work."""

    @abstractmethod
    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        """An upper estimate of the memory that a fit takes.

        `n_outputs` is 1, or the number of classes. `n_categories` counts those of all columns together.
        """

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        """`at(value).answer(rows)` for each of the ascending `values`, stacked."""
        return np.stack([self.at(value).answer(rows) for value in values])

    def answer_plane(self, plane: Plane) -> Floats:
        """`answer` in every cell: (ys, xs, classes), or (ys, xs) for a regressor."""
        answers = self.answer(plane.rows())
        return answers.reshape(len(plane.ys), len(plane.xs), *answers.shape[1:])

    def encode(self, X: Table) -> Floats:
        """Check `X` against the training columns, and give it as encoded rows."""
        if self._takes_bare_numbers() and _is_encoded(X) and X.shape[1] == self.n_features_in_:
            return X
        check_is_fitted(self)
        rows: Floats
        if isinstance(X, pd.DataFrame) or self.columns_.sizes.any():
            validate_data(self, X, reset=False, skip_check_array=True)
            rows = check_array(self.columns_.encode(pd.DataFrame(X)), **_AS_ROWS)  # type: ignore[arg-type]
        else:
            rows = validate_data(self, X, reset=False, **_AS_ROWS)
        return rows

    def _takes_bare_numbers(self) -> bool:
        """Whether it was fitted on columns with neither names nor categories."""
        unnamed = hasattr(self, "columns_") and not hasattr(self, "feature_names_in_")
        return unnamed and not any(self.columns_.categories)

    def _learn_columns(self, X: Table, y: ArrayLike) -> tuple[Floats, NDArray[Any]]:
        if _is_encoded(X) and _is_bare_target(y, len(X)):
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_, self.columns_ = X.shape[1], Columns.numeric(X.shape[1])
            return X, y
        if isinstance(X, list | np.ndarray) and np.asarray(X).dtype.kind == "U":
            X = pd.DataFrame(np.array(X, object))
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, y, skip_check_array=True)
            self.columns_ = Columns.learn(X)
            rows, targets = check_X_y(self.columns_.encode(X), y, estimator=self, **_AS_ROWS)
        else:
            rows, targets = validate_data(self, X, y, **_AS_ROWS)
            self.columns_ = Columns.numeric(rows.shape[1])
        return rows, targets

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Classifier(ClassifierMixin, Model):
    classes_: NDArray[Any]

    @property
    def gives_probabilities(self) -> bool:
        """If not, its answer is 1 for the class that it predicts, however sure it is."""
        return True

    @property
    def surest_(self) -> float:
        """The highest probability that this kind of model can give."""
        return 1.0

    def decide(self, answers: Floats) -> Ints:
        """The index of the predicted class. A tie goes to the first class, as in scikit-learn."""
        return np.asarray(answers.argmax(axis=-1))

    def predict_proba(self, X: Table) -> Floats:
        return self.answer(self.encode(X))

    def predict(self, X: Table) -> NDArray[Any]:
        answers = self.predict_proba(X)
        return self.classes_[self.decide(answers)]

    def _training_set(self, X: Table, y: ArrayLike) -> tuple[Floats, Ints]:
        """Learn `columns_` and `classes_`; give the encoded rows and each row's class index."""
        rows, targets = self._learn_columns(X, y)
        # A few whole numbers are surely classes. Anything else may earn a refusal or a warning.
        if targets.dtype.kind not in "iu" or int(targets.max()) - int(targets.min()) >= len(targets) // 2:
            check_classification_targets(targets)
        self.classes_, labels = np.unique(targets, return_inverse=True)
        return rows, labels.astype(np.int64)


class Regressor(RegressorMixin, Model):
    def predict(self, X: Table) -> Floats:
        return self.answer(self.encode(X))

    def _training_set(self, X: Table, y: ArrayLike) -> tuple[Floats, Floats]:
        """Learn `columns_`; give the encoded rows and their targets."""
        rows, targets = self._learn_columns(X, y)
        return rows, np.array(targets, np.float64)


def surface(
    model: Model,
    xs: ArrayLike,
    ys: ArrayLike,
    *,
    axes: tuple[int, int] = (0, 1),
    through: Floats | None = None,
) -> Floats:
    """The model's answers on a grid: (len(ys), len(xs), classes), with no last axis for a regressor.

    With more than two columns the grid is a slice along `axes` that passes `through` an encoded row.
    """
    if not hasattr(model, "columns_"):
        check_is_fitted(model)
    if through is None:
        if model.n_features_in_ != 2:
            message = f"A surface needs 2 features or a row to slice through; got {model.n_features_in_}."
            raise Problem("surface_needs_two", message, count=model.n_features_in_)
        through = np.zeros(2)
    xs, ys = np.array(xs, np.float64), np.array(ys, np.float64)
    if (np.diff(xs) > 0).all() and (np.diff(ys) > 0).all():
        return model.answer_plane(Plane(xs, ys, axes, through))
    (xs, columns), (ys, lines) = np.unique(xs, return_inverse=True), np.unique(ys, return_inverse=True)
    return model.answer_plane(Plane(xs, ys, axes, through))[lines][:, columns]
