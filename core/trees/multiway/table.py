"""The training table as whole-number codes, so that one scan serves categories, bins and thresholds."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import xlogy

from core.arrays import Floats, Ints
from core.lazy import cached_property

MISSING = 2**31 - 1  # sorts after every other code
NO_CUT = -1  # the `cut` of a test with one branch per code


class Cases(NamedTuple):
    """The training rows at a node. A row that lacked a tested value arrives as a fraction of itself."""

    rows: Ints
    weights: Floats


@dataclass(frozen=True)
class CodedTable:
    codes: Ints  # (features, rows): the index of a category, of a bin, or of a number in `levels`
    sizes: Ints  # per feature, how many categories or bins; 0 if it is split at a threshold
    levels: Floats  # (features, rows): each thresholded feature's distinct values, ascending, then infinity
    resolution: Floats  # per feature, how far apart two values must be for a threshold to part them
    bin_edges: tuple[Floats, ...]
    labels: Ints
    n_classes: int
    w_log_w: Floats  # w·log₂w for w = 0, 1, … rows

    @classmethod
    def of(cls, rows: Floats, labels: Ints, n_categories: Ints, bin_edges: tuple[Floats, ...] = ()) -> Self:
        """With `bin_edges`, numeric columns are binned; without, they are left for thresholds."""
        codes = np.full(rows.T.shape, MISSING)
        levels = np.full(rows.T.shape, np.inf)
        sizes = n_categories.copy()
        resolution = np.zeros(len(sizes))
        for feature, column in enumerate(rows.T):
            known = ~np.isnan(column)
            if sizes[feature]:
                codes[feature, known] = column[known]
            elif bin_edges:
                codes[feature, known] = np.searchsorted(bin_edges[feature], column[known])
                sizes[feature] = len(bin_edges[feature]) + 1
            elif known.any():
                distinct, codes[feature, known] = np.unique(column[known], return_inverse=True)
                levels[feature, : len(distinct)] = distinct
                # C4.5 takes values within 10⁻⁵ as equal, which must not blind it to a column in tiny units.
                resolution[feature] = min(1e-5, distinct[-1] / 1000 - distinct[0] / 1000)
        whole = np.arange(len(rows) + 1.0)
        w_log_w = xlogy(whole, whole) / np.log(2)
        return cls(codes, sizes, levels, resolution, bin_edges, labels, int(labels.max()) + 1, w_log_w)

    def all_cases(self) -> Cases:
        return Cases(np.arange(len(self.labels)), np.ones(len(self.labels)))

    def midpoint(self, feature: int, below: Ints, above: Ints) -> Floats:
        return np.asarray(self.levels[feature, below] / 2 + self.levels[feature, above] / 2)

    def cut_between(self, feature: int, below: Ints, above: Ints) -> int:
        """C4.5's threshold, as a code: the whole table's largest value that is not above the midpoint."""
        reach = self.midpoint(feature, below, above) + self.resolution[feature] / 10  # forgive rounding
        return min(int(self.levels[feature].searchsorted(reach, "right")), int(above)) - 1


class Division:
    """Cases divided by one test. Those without a value go down every branch, in the known cases' shares."""

    def __init__(self, table: CodedTable, cases: Cases, feature: int, cut: int) -> None:
        codes = table.codes[feature][cases.rows]
        n_branches = int(table.sizes[feature]) or 2
        self._cases = cases
        self._missing = codes == MISSING
        self._branches = np.where(self._missing, n_branches, codes if cut == NO_CUT else codes > cut)
        cells = self._branches * table.n_classes + table.labels[cases.rows]
        sums = np.bincount(cells, cases.weights, (n_branches + 1) * table.n_classes)
        counts = np.asarray(sums, np.float64).reshape(-1, table.n_classes)
        self.known: Floats = counts[:-1]  # (branches, classes)
        self.unknown: Floats = counts[-1]  # (classes,)
        self._spreads = np.count_nonzero(self.unknown) > 0

    @cached_property
    def shares(self) -> Floats:
        sizes: Floats = self.known.sum(axis=1)
        return sizes / (float(sizes.sum()) or 1.0)

    def class_weights(self) -> Floats:
        """(branches, classes), fractions of the unknown cases included."""
        return self.known + self.shares[:, None] * self.unknown if self._spreads else self.known

    def cases_in(self, branch: int) -> Cases:
        rows, weights = self._cases
        taken = self._branches == branch
        if self._spreads and self.shares[branch]:
            taken |= self._missing
            weights = np.where(self._missing, weights * self.shares[branch], weights)
        return Cases(rows[taken], weights[taken])
