"""The arithmetic behind one node of an ID3 or C4.5 tree, from the scores that chose its test."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats
from core.fast.gain_scan import TOLERANCE, Scores
from core.trees.multiway.growth import Refusal, Splitter, Verdict
from core.trees.multiway.layout import entropy
from core.trees.multiway.table import NO_CUT, Cases, Division

# The node has a test; or why growth made it a leaf; or how it lost the test that it had.
Outcome = Literal["split", "empty", "pure", "too_few_cases", "max_depth", "no_test", "collapsed", "pruned"]


@dataclass(frozen=True)
class GainCurve:
    """Every way to part a numeric feature's values, ascending."""

    thresholds: Floats  # midway between neighbouring values in the node
    gains: Floats  # before the correction, which is the same for all
    allowed: Bools  # whether each side has enough cases
    tied: Bools  # allowed, and as good as the best


@dataclass(frozen=True)
class Candidate:
    """One feature's best test. A numeric feature with no allowed threshold has no branches, and gain 0."""

    feature: int
    refusal: Refusal | None  # why it is not eligible
    known_share: float  # ρ: the share of the node's weight that has a value
    known_entropy: float
    branch_weights: Floats  # (branches, classes) of the cases with a value; by category, bin, or ≤ and >
    branch_entropies: Floats
    gain: float  # ρ · (known_entropy − the weighted mean of branch_entropies)
    correction: float  # log₂(allowed thresholds) / weight; 0 for categories and bins
    split_info: float
    gain_ratio: float  # (gain − correction) / split_info; 0 if split_info is
    midpoint: float | None
    threshold: float | None  # the midpoint, moved down to a value in the table
    curve: GainCurve | None


@dataclass(frozen=True)
class Comparison:
    """Estimated errors, as pruning saw them when it weighed a node's test."""

    weight: float
    as_leaf: float
    as_subtree: float
    as_largest_branch: float  # equal to as_leaf if that branch was a leaf


@dataclass(frozen=True)
class Pruning:
    weight: float  # N, in the final tree
    errors: float  # E: the weight outside its commonest class
    z: float  # the normal deviate that the confidence stands for
    as_leaf: float  # estimated errors of the node in the final tree
    as_subtree: float  # the sum over its final leaves
    last: Comparison | None  # what kept the test, or pruned it
    raising: Comparison | None  # what replaced the test grown here by one from below


@dataclass(frozen=True)
class Working:
    """Up to `tied_features`, this describes the node as it was grown: for a raised test, at its old place."""

    outcome: Outcome
    cases: Cases
    class_weights: Floats
    entropy: float
    candidates: tuple[Candidate, ...]  # by feature
    average_gain: float | None  # C4.5's bar for a corrected gain
    tied_features: tuple[int, ...]  # the eligible features that tie for best; the first is the one chosen
    present: Cases  # what reaches the node in the final tree
    pruning: Pruning | None

    @property
    def grown_on_other_rows(self) -> bool:
        """Whether subtree raising has changed the node's cases since these candidates were weighed."""
        same_rows = np.array_equal(self.cases.rows, self.present.rows)
        return not (same_rows and np.allclose(self.cases.weights, self.present.weights))


def candidate(splitter: Splitter, cases: Cases, scores: Scores, verdict: Verdict, feature: int) -> Candidate:
    table = splitter.table
    midpoint = threshold = curve = None
    if table.sizes[feature]:
        branches = known = Division(table, cases, feature, NO_CUT).known
    else:
        places = np.flatnonzero(~np.isnan(scores.curve[feature]))
        midpoints = table.midpoint(feature, *scores.codes_around(feature, places))
        gains, allowed = scores.curve[feature, places], scores.allowed[feature, places]
        curve = GainCurve(midpoints, gains, allowed, allowed & (gains >= scores.gain[feature] - TOLERANCE))
        if scores.n_tests[feature]:
            cut = splitter.cut(scores, feature)
            midpoint = float(midpoints[places.searchsorted(scores.best[feature])])
            threshold = float(table.levels[feature, cut])
            branches = known = Division(table, cases, feature, cut).known
        else:
            known = Division(table, cases, feature, 0).known
            branches = known[:0]
    refusal = next((reason for reason, refused in verdict.refusals.items() if refused[feature]), None)
    varies = len(curve.gains) > 0 if curve else np.count_nonzero(known.any(axis=1)) > 1
    return Candidate(
        feature=feature,
        refusal=refusal if varies else "one_value",
        known_share=float(scores.known_share[feature]),
        known_entropy=float(entropy(known.sum(axis=0))),
        branch_weights=branches,
        branch_entropies=entropy(branches),
        gain=float(scores.gain[feature]),
        correction=float(verdict.correction[feature]),
        split_info=float(scores.split_info[feature]),
        gain_ratio=float(scores.gain_ratio(verdict.correction)[feature]),
        midpoint=midpoint,
        threshold=threshold,
        curve=curve,
    )


def candidate_at(splitter: Splitter, cases: Cases, best: Candidate, place: int) -> Candidate:
    """A numeric feature's test at another place on its curve."""
    assert best.curve is not None
    levels, midpoint = splitter.table.levels[best.feature], float(best.curve.thresholds[place])
    cut = int(levels.searchsorted(midpoint, "right")) - 1
    division = Division(splitter.table, cases, best.feature, cut)
    gain = float(best.curve.gains[place])
    split_info = float(entropy(np.append(division.known.sum(axis=1), division.unknown.sum())))
    return replace(
        best,
        branch_weights=division.known,
        branch_entropies=entropy(division.known),
        gain=gain,
        split_info=split_info,
        gain_ratio=(gain - best.correction) / split_info if split_info else 0.0,
        midpoint=midpoint,
        threshold=float(levels[cut]),
    )
