"""How to read the coefficients: against reference categories, and with care where columns are collinear."""

from collections import defaultdict

import numpy as np

from core.arrays import Floats
from core.logistic import LogisticRegression

COLLINEAR = 1000  # a variance inflation factor, 1 / (1 − R²), that makes a coefficient mean little
_SAMPLE_ROWS = 2000
_MOST_COMPARED = 300  # features


def references(model: LogisticRegression) -> dict[int, list[int]]:
    """The coefficient of each column's first category by name, with those of its other categories.

    Without a penalty, a0 can take over any one category's coefficient, so textbooks set that one to 0.
    """
    features, by_column = model.features_, defaultdict(list)
    for index, (column, code) in enumerate(features.unexpanded, 1):
        if code is not None and not model.l2:
            by_column[column].append((features.columns.categories[column][code], index))
    whole = (sorted(own) for column, own in by_column.items() if len(own) == features.columns.sizes[column])
    return {first: [index for _, index in others] for (_, first), *others in whole}


def against(coefficients: Floats, references: dict[int, list[int]]) -> Floats:
    """(…, 1 + features): the same z for every category seen in training, with 0 for each reference."""
    shifted = coefficients.copy()
    for first, others in references.items():
        shifted[..., 0] += coefficients[..., first]
        shifted[..., [first, *others]] -= coefficients[..., [first]]
    return shifted


def typical_values(model: LogisticRegression) -> Floats:
    """(1 + features, rows): 1, x1, x2, … of some training rows, in the units of the coefficients."""
    embedding, width = model.embedding_, 1 + model.features_.count
    rows = embedding.training_rows[:: 1 + len(embedding.training_rows) // _SAMPLE_ROWS]
    values = np.empty((width, len(rows)))
    model.features_.write_design((embedding.filled if model.degree == 1 else embedding.points)(rows), values)
    return values


def collinear(model: LogisticRegression) -> list[int]:
    """The coefficients of the numeric features that the other numeric features all but determine."""
    values = typical_values(model)
    one_hot = {index for index, (_, code) in enumerate(model.features_.unexpanded, 1) if code is not None}
    numeric = [index for index in np.flatnonzero(np.ptp(values, axis=1)).tolist() if index not in one_hot]
    if not 1 < len(numeric) < min(values.shape[1], _MOST_COMPARED):
        return []
    x = values[numeric] / np.abs(values[numeric]).max(axis=1, keepdims=True)
    spreads, directions = np.linalg.eigh(np.corrcoef(x))
    inflation = (directions**2 / np.maximum(spreads, 1e-13)).sum(axis=1)  # the diagonal of the inverse
    return [index for index, factor in zip(numeric, inflation, strict=True) if factor > COLLINEAR]
