"""Encoded rows as points with no gaps, for the models that do arithmetic on features."""

import numpy as np

from core.arrays import Floats
from core.columns import Columns
from core.lazy import cached_property


class Embedding:
    """Learned from the training rows alone. Each array has one entry per column.

    A category keeps its code, and each model reads that as a one-hot vector without spelling it all out.
    """

    def __init__(self, rows: Floats, columns: Columns, standardize: bool) -> None:
        self.training_rows = rows
        self.is_numeric = columns.sizes == 0
        self.standardize = standardize
        self.centre: Floats = np.zeros(rows.shape[1])  # the mean of a standardised column
        self.scale: Floats = np.ones(rows.shape[1])  # its standard deviation
        self.is_scaled = np.zeros(rows.shape[1], bool)
        if standardize:
            filled = self.filled(rows)
            mean, deviation = filled.mean(axis=0), filled.std(axis=0)
            # As in StandardScaler, a column that varies by rounding alone is not stretched.
            varies = deviation > len(rows) * np.finfo(np.float64).eps * np.abs(mean)
            self.centre = np.where(self.is_numeric, mean, 0)
            self.is_scaled = self.is_numeric & varies
            self.scale = np.where(self.is_scaled, deviation, 1)

    @cached_property
    def fill(self) -> Floats:
        """What stands in for a missing value. Medians are slow, and most tables never need them."""
        return np.array(list(map(_typical, self.training_rows.T, self.is_numeric)))

    def filled(self, rows: Floats) -> Floats:
        missing = np.isnan(rows)
        return np.where(missing, self.fill, rows) if missing.any() else rows

    def points(self, rows: Floats) -> Floats:
        """Filled and standardised rows, which may be `rows` itself."""
        if not self.standardize:
            return self.filled(rows)
        points = self.filled(rows) - self.centre
        points /= self.scale
        return points


def _typical(column: Floats, is_numeric: bool) -> float:
    """The median, or the most frequent category."""
    known = column[~np.isnan(column)]
    if not len(known):
        return 0.0
    return float(np.median(known) if is_numeric else np.bincount(known.astype(np.int64)).argmax())
