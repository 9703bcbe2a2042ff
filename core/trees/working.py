"""The working at one node of any single tree, as data. Its gains come from the scan that grew the tree."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from core.arrays import Bools, Floats, Ints
from core.lazy import cached_property

# The node has a test; or why growth made it a leaf; or how it lost the test that it had.
Outcome = Literal[
    "split", "pure", "max_depth",
    "smallest_leaf", "same_rows", "ccp_pruned",  # CART
    "empty", "too_few_cases", "no_test", "collapsed", "pruned",  # ID3 and C4.5
]  # fmt: skip

Refusal = Literal[
    "one_value",  # the cases with a value all have the same one, or there are none
    "too_few_cases",  # no test leaves enough cases in two branches
    "no_gain",  # none is left after the correction
    "many_values",  # the only tests are of columns with so many categories that they set no average
    "below_average_gain",
]


@dataclass(frozen=True)
class Statistics:
    """Sets of rows, one per line."""

    weight: Floats  # for XGBoost, H
    impurity: Floats  # Gini, entropy in bits, or mean squared error; for XGBoost, −G² / (H + λ)
    class_weights: Floats | None = None
    mean: Floats | None = None


@dataclass(frozen=True)
class Split:
    """One candidate, worked out."""

    branches: Statistics  # yes and no, or a line for each category or bin
    known: Statistics | None = None  # the branches together, if they leave out rows that miss the value
    split_info: float = math.nan
    gain_ratio: float = math.nan  # (gain − correction) / split_info; 0 if split_info is


@dataclass(frozen=True, kw_only=True)
class Candidates(ABC):
    """Every test of one node on one feature, by ascending threshold or category code."""

    feature: int
    kind: int  # THRESHOLD, ONE_VS_REST, or PER_CATEGORY: a single test, of categories or of bins
    thresholds: Floats  # ∞ parts the rows that have a value from those that miss it
    missing_left: Bools  # CART tries each threshold twice if values are missing: right, then left
    gains: Floats  # the fall in impurity, the branches weighted by their shares; for XGBoost, its own gain
    allowed: Bools  # False where a side would be too small
    tied: Bools  # allowed, and as good as this feature's best
    best: int | None  # its index, if any is allowed

    refusal: Refusal | None = None  # why ID3 or C4.5 rules the feature out
    correction: float = 0.0  # C4.5's log₂(allowed thresholds) / weight
    gain_ratio: float = math.nan  # of the best
    lowered: float | None = None  # C4.5's best threshold, moved down to a value in the table

    @property
    def gain(self) -> float:
        return 0.0 if self.best is None else float(self.gains[self.best])

    def split(self, index: int) -> Split:
        """Computed on demand, since a page shows one of thousands."""
        return self._best_split if index == self.best else self._split(index)

    @cached_property
    def _best_split(self) -> Split:
        return self._split(self.best or 0)

    @abstractmethod
    def _split(self, index: int) -> Split: ...


@dataclass(frozen=True)
class Comparison:
    """Estimated errors, as C4.5's pruning saw them when it weighed a node's test."""

    as_leaf: float
    as_subtree: float
    as_largest_branch: float  # equal to as_leaf if that branch was a leaf


@dataclass(frozen=True)
class Pruning:
    weight: float  # N, in the final tree
    errors: float  # E: the weight outside its commonest class
    confidence: float
    z: float  # the normal deviate that the confidence stands for
    as_leaf: float  # estimated errors of the node in the final tree
    last: Comparison | None  # what kept the test, or pruned it
    raising: Comparison | None  # what replaced the test grown here by one from below


@dataclass(frozen=True)
class Working:
    """The node as it was grown: for a test that C4.5 raised, at its old place."""

    outcome: Outcome
    rows: Ints  # the training rows in the node
    criterion: str  # the name of its impurity
    own: Statistics  # one line
    features: Sequence[Candidates]  # those that the tree may use, ascending; none in an empty node
    tied_features: list[int]  # the eligible features whose best is as good as any; the first is chosen
    chosen: tuple[int, int] | None  # the tree's test, as an index of `features` and one of its candidates

    by_ratio: bool = False  # whether features compete by gain ratio, as in C4.5
    average_gain: float | None = None  # C4.5's bar for a corrected gain
    grown_on_other_rows: bool = False  # whether subtree raising has changed the node's rows since
    pruning: Pruning | None = None

    @property
    def impurity(self) -> float:
        return float(self.own.impurity[0])
