"""One feature's tests at a node of an ID3 or C4.5 tree, from the scores that chose among them."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.fast.gain_scan import TOLERANCE, Scores
from core.trees.multiway.growth import Splitter, Verdict
from core.trees.multiway.layout import entropy
from core.trees.multiway.table import MISSING, NO_CUT, Cases, CodedTable, Division
from core.trees.structure import PER_CATEGORY, THRESHOLD
from core.trees.working import Candidates, Split, Statistics


def statistics(class_weights: Floats) -> Statistics:
    lines = np.atleast_2d(class_weights)
    return Statistics(lines.sum(axis=1), entropy(lines), lines)


@dataclass(frozen=True)
class MultiwayCandidates(Candidates):
    table: CodedTable
    cases: Cases
    cuts: Ints  # the largest code that each test sends left, or NO_CUT

    def _split(self, index: int) -> Split:
        division = Division(self.table, self.cases, self.feature, self.cuts[index])
        branches, unknown = statistics(division.known), division.unknown.sum()
        split_info = float(entropy(np.append(branches.weight, unknown)))
        ratio = self.gain_ratio  # the scan's own, to the last digit
        if index != self.best:
            ratio = float(self.gains[index] - self.correction) / split_info if split_info else 0.0
        known = statistics(division.known.sum(axis=0)) if unknown else None
        return Split(branches, known, split_info, ratio)


def candidates(
    splitter: Splitter, cases: Cases, scores: Scores, verdict: Verdict, feature: int
) -> Candidates:
    table = splitter.table
    best = lowered = None
    if table.sizes[feature]:
        kind, best, cuts, thresholds = PER_CATEGORY, 0, np.array([NO_CUT]), np.array([np.nan])
        gains, allowed = scores.gain[[feature]], np.array([True])
        codes = table.codes[feature][cases.rows]
        varies = bool(((codes > codes.min()) & (codes != MISSING)).any())
    else:
        places = np.flatnonzero(~np.isnan(scores.curve[feature]))
        cuts, above = scores.codes_around(feature, places)
        kind, thresholds, varies = THRESHOLD, table.midpoint(feature, cuts, above), len(places) > 0
        gains, allowed = scores.curve[feature, places], scores.allowed[feature, places]
        if scores.n_tests[feature]:
            best = int(places.searchsorted(scores.best[feature]))
            lowered = float(table.levels[feature, splitter.cut(scores, feature)])
    refusal = next((reason for reason, refused in verdict.refusals.items() if refused[feature]), None)
    return MultiwayCandidates(
        table,
        cases,
        cuts,
        feature=feature,
        kind=kind,
        thresholds=thresholds,
        missing_left=np.zeros_like(allowed),
        gains=gains,
        allowed=allowed,
        tied=allowed & (gains >= scores.gain[feature] - TOLERANCE),
        best=best,
        refusal=refusal if varies else "one_value",
        correction=float(verdict.correction[feature]),
        gain_ratio=float(scores.gain_ratio(verdict.correction)[feature]),
        lowered=lowered,
    )
