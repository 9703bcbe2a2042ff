"""Encoded rows as points with no gaps, for the models that do arithmetic on features."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from core.arrays import Floats, Ints
from core.columns import UNSEEN, Columns

_DENSE_CATEGORIES = 64  # with more one-hot columns than this, the zeros are not stored


@dataclass(frozen=True)
class Embedding:
    """Learned from the training rows alone. Each array has one entry per column."""

    columns: Columns
    fill: Floats  # stands in for a missing value: the median, or the most frequent category
    centre: Floats  # the mean of a standardised column, else 0
    scale: Floats  # the standard deviation of a standardised column, else 1

    @classmethod
    def learn(cls, rows: Floats, columns: Columns, standardize: bool) -> Self:
        numeric = columns.sizes == 0
        fill = np.array([_typical(rows[:, index], is_number) for index, is_number in enumerate(numeric)])
        plain = cls(columns, fill, np.zeros(len(fill)), np.ones(len(fill)))
        if not standardize:
            return plain
        mean, deviation = mean_and_deviation(plain.filled(rows))
        return cls(columns, fill, np.where(numeric, mean, 0), np.where(numeric, deviation, 1))

    def filled(self, rows: Floats) -> Floats:
        missing = np.isnan(rows)
        return np.where(missing, self.fill, rows) if missing.any() else rows

    def points(self, rows: Floats) -> Floats:
        """Filled and standardised rows, which may be `rows` itself. A category keeps its code."""
        if not self.centre.any() and (self.scale == 1).all():
            return self.filled(rows)
        points = self.filled(rows) - self.centre
        points /= self.scale
        return points

    def one_hot(self, points: Floats) -> "Floats | sparse.csr_array":
        """One column per number and one per category, in the table's order. An unseen category is all 0."""
        sizes = self.columns.sizes
        if not sizes.any():
            return points
        widths = np.maximum(sizes, 1)
        places = np.cumsum(widths) - widths + np.where(sizes > 0, np.maximum(points, 0), 0).astype(np.int64)
        values = np.where(sizes > 0, points != UNSEEN, points)
        starts = np.arange(len(points) + 1) * len(sizes)
        matrix = sparse.csr_array((values.ravel(), places.ravel(), starts), (len(points), widths.sum()))
        return matrix if sizes.sum() > _DENSE_CATEGORIES else matrix.toarray()

    @property
    def one_hot_sources(self) -> Ints:
        """The table's column behind each column of `one_hot`."""
        return np.repeat(np.arange(len(self.fill)), np.maximum(self.columns.sizes, 1))

    @property
    def one_hot_names(self) -> tuple[str, ...]:
        return tuple(
            name
            for column, categories in zip(self.columns.names, self.columns.categories, strict=True)
            for name in [f"{column}={category}" for category in categories] or [column]
        )


def mean_and_deviation(points: Floats) -> tuple[Floats, Floats]:
    """Per column. As in StandardScaler, one that is constant up to rounding gets a deviation of 1."""
    mean, deviation = points.mean(axis=0), points.std(axis=0)
    constant = deviation <= len(points) * np.finfo(np.float64).eps * np.abs(mean)
    return mean, np.where(constant, 1, deviation)


def _typical(column: Floats, is_number: bool) -> float:
    known = np.sort(column)  # NaN sorts last
    known = known[: np.searchsorted(known, np.nan)]
    if not len(known):
        return 0.0
    if is_number:
        return float(known[(len(known) - 1) // 2] / 2 + known[len(known) // 2] / 2)
    return float(np.bincount(known.astype(np.int64)).argmax())
