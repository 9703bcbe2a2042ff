"""The x_i of z = a0 + a1·x1 + a2·x2 + …: numbers, one-hot categories, and products of numbers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from core.arrays import Floats
from core.columns import Columns
from core.embedding import Embedding
from core.problem import Problem

MAX_FEATURES = 1000  # of polynomial features, and of one-hot ones
MAX_VALUE = 1e100  # sums of squares of such values are still finite
_ONE_HOT_CELLS = 1 << 23
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def polynomial_count(numeric_columns: int, degree: int) -> int:
    return comb(numeric_columns + degree, degree) - 1


def one_hot_budget(n_rows: int, category_columns: int) -> int:
    return max(min(_ONE_HOT_CELLS // max(n_rows, 1), MAX_FEATURES), 2 * category_columns)


class Features:
    """The table's columns in their order, and then the products in scikit-learn's order."""

    def __init__(self, embedding: Embedding, columns: Columns, degree: int) -> None:
        numeric = np.flatnonzero(embedding.is_numeric).tolist()
        count = polynomial_count(len(numeric), degree)
        if degree > 1 and count > MAX_FEATURES:
            message = f"Degree {degree} would make {count} features; the limit is {MAX_FEATURES}."
            raise Problem(
                "logistic_too_many_features", message, degree=degree, count=count, limit=MAX_FEATURES
            )
        self.columns = columns
        self.degree = degree
        self.unexpanded = [(column, None) for column in numeric] + _frequent_categories(embedding)
        self.unexpanded.sort(key=lambda feature: feature[0])  # (column, category code or None)
        self.products = [
            factors
            for size in range(2, degree + 1)
            for factors in combinations_with_replacement(numeric, size)
        ]
        self.count = len(self.unexpanded) + len(self.products)
        # How many categories were too rare to get a feature. They count as unseen ones do.
        self.left_out = int(columns.sizes.sum()) + len(numeric) - len(self.unexpanded)

    def names(self, word: Callable[[str], str] = str) -> list[str]:
        """`word` gives the wording of a column's or a category's name."""
        names, categories = list(map(word, self.columns.names)), self.columns.categories
        unexpanded = [
            names[j] if code is None else f"{names[j]}={word(categories[j][code])}"
            for j, code in self.unexpanded
        ]
        return unexpanded + [
            "·".join(
                names[j] + (str(power).translate(_SUPERSCRIPTS) if power > 1 else "")
                for j, power in Counter(factors).items()
            )
            for factors in self.products
        ]

    def values(self, columns: Sequence[Floats] | Floats) -> Iterator[Floats]:
        """Each feature in turn, from the columns of points. These need only broadcast together."""
        for column, code in self.unexpanded:
            yield columns[column] if code is None else (columns[column] == code) * 1.0
        lower: dict[tuple[int, ...], Floats] = {}
        for factors in self.products:
            with np.errstate(over="ignore"):
                product = lower.get(factors[:-1], columns[factors[0]]) * columns[factors[-1]]
            product = np.clip(product, -MAX_VALUE, MAX_VALUE)
            if len(factors) < self.degree:
                lower[factors] = product
            yield product

    def write_design(self, points: Floats, design: Floats) -> None:
        """Fill (1 + features, rows), with a first line of ones for the intercept."""
        design[0] = 1
        if self.count == points.shape[1] and not self.columns.sizes.any():
            for start in range(0, len(points), 256):  # a transpose is quick only within the cache
                design[1:, start : start + 256] = points[start : start + 256].T
        else:
            for line, values in zip(design[1:], self.values(points.T), strict=True):
                line[:] = values

    def z(self, coefficients: Floats, columns: Sequence[Floats] | Floats) -> Floats:
        """(outputs, …). Term by term, since a matrix product would round a row and its cell differently."""
        intercepts, *slopes = coefficients.T.reshape(-1, len(coefficients), *[1] * np.ndim(columns[0]))
        z: Floats = intercepts
        for slope, values in zip(slopes, self.values(columns), strict=True):
            z = z + slope * values
        return z


def _frequent_categories(embedding: Embedding) -> list[tuple[int, int | None]]:
    """Every (column, code), or the most frequent of them if all would take too much memory."""
    columns = np.flatnonzero(~embedding.is_numeric).tolist()
    if not columns:
        return []
    rows = embedding.filled(embedding.training_rows)
    counts = Counter(
        {
            (column, code): count
            for column in columns
            for code, count in enumerate(np.bincount(rows[:, column].astype(np.int64)).tolist())
        }
    )
    return sorted(category for category, _ in counts.most_common(one_hot_budget(len(rows), len(columns))))
