"""Information gain and split information of every feature at one node.

With f(w) = w·log₂w, cases of total weight W and class weights w_k have W·Ent = f(W) − Σ f(w_k). So

    gain       = (known·Ent(known) − Σ branch·Ent(branch)) / all     that is, known share × gain on the known
    split info = (f(all) − Σ f(branch) − f(unknown)) / all           unknown cases count as one more branch
"""

import math
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Bools2D, Floats, Floats2D, Ints, Ints2D
from core.kernels import kernel
from core.trees.multiway.table import MISSING, Cases, CodedTable

TOLERANCE = 1e-6  # gains, ratios and weights that are closer than this are equal

_PLACE_BITS = 32  # a sort key is a code, followed by the case's place in the node
_PLACE = 2**_PLACE_BITS - 1


class Scores(NamedTuple):
    """One entry per feature. A thresholded feature is scored at its best allowed threshold."""

    known_share: Floats
    gain: Floats
    split_info: Floats
    n_tests: Ints  # allowed tests: those that leave enough cases in two branches
    best: Ints  # the place, in sorted order, of the last case below the best threshold
    keys: Ints  # (features, cases), sorted
    curve: Floats  # (features, cases): the gain of a threshold just after each place, or NaN
    allowed: Bools  # (features, cases): whether that threshold is allowed

    def codes_around(self, feature: int, places: Ints) -> tuple[Ints, Ints]:
        return self.keys[feature, places] >> _PLACE_BITS, self.keys[feature, places + 1] >> _PLACE_BITS

    def gain_ratio(self, correction: Floats) -> Floats:
        return (self.gain - correction) / np.where(self.split_info > TOLERANCE, self.split_info, np.inf)


def score(table: CodedTable, cases: Cases, min_cases: int) -> Scores:
    keys = table.codes.take(cases.rows, axis=1)
    keys <<= _PLACE_BITS
    keys += np.arange(len(cases.rows))
    keys.sort()
    reals, wholes = np.zeros((3, len(keys))), np.zeros((2, len(keys)), np.int64)
    curve, allowed = np.full(keys.shape, np.nan), np.zeros(keys.shape, np.bool_)
    scores = Scores(reals[0], reals[1], reals[2], wholes[0], wholes[1], keys, curve, allowed)
    columns = table.sizes, table.levels, table.resolution
    labels, scratch = table.labels[cases.rows], np.empty((4, table.n_classes))
    _scan(*scores, *columns, labels, cases.weights, float(min_cases), table.w_log_w, scratch)
    return scores


@kernel
def _scan(
    known_share: Floats,
    gain: Floats,
    split_info: Floats,
    n_tests: Ints,
    best: Ints,
    keys: Ints2D,
    curve: Floats2D,
    allowed: Bools2D,
    sizes: Ints,
    levels: Floats2D,
    resolution: Floats,
    labels: Ints,
    weights: Floats,
    min_cases: float,
    w_log_w: Floats,
    scratch: Floats2D,
) -> None:
    """Move each feature's sorted cases one by one from `ahead` to `behind`, keeping Σ f(w_k) for both."""

    def f(w: float) -> float:
        whole = int(w)
        return w_log_w[whole] if whole == w else w * math.log2(w) if w > 0 else 0.0

    n_classes = scratch.shape[1]
    ahead, behind, f_ahead, f_behind = scratch[0], scratch[1], scratch[2], scratch[3]
    for feature in range(len(keys)):
        order = keys[feature]
        for label in range(n_classes):
            ahead[label] = behind[label] = f_behind[label] = 0.0
        n_known, known, unknown = 0, 0.0, 0.0
        for key in order:
            weight = weights[key & _PLACE]
            if key >> _PLACE_BITS == MISSING:
                unknown += weight
            else:
                ahead[labels[key & _PLACE]] += weight
                known += weight
                n_known += 1
        total = known + unknown
        known_share[feature] = known / total
        sum_ahead = sum_behind = passed = 0.0
        for label in range(n_classes):
            f_ahead[label] = f(ahead[label])
            sum_ahead += f_ahead[label]
        before = f(known) - sum_ahead

        per_code = sizes[feature] > 0
        # Each side of a threshold needs a tenth of an average class, but never more than 25 cases for that.
        tenth = known / n_classes / 10
        least = (min_cases if per_code or tenth <= min_cases else min(tenth, 25.0)) - TOLERANCE
        after, f_branches, n_large = 0.0, 0.0, 0
        for place in range(n_known):
            code, case = order[place] >> _PLACE_BITS, order[place] & _PLACE
            following = order[place + 1] >> _PLACE_BITS if place + 1 < n_known else MISSING
            label = labels[case]
            passed += weights[case]
            behind[label] += weights[case]
            if per_code:
                if following != code:
                    after += f(passed)
                    for label in range(n_classes):
                        after -= f(behind[label])
                        behind[label] = 0.0
                    f_branches += f(passed)
                    n_large += passed >= least
                    passed = 0.0
                continue
            ahead[label] -= weights[case]
            sum_behind -= f_behind[label]
            sum_ahead -= f_ahead[label]
            f_behind[label], f_ahead[label] = f(behind[label]), f(ahead[label])
            sum_behind += f_behind[label]
            sum_ahead += f_ahead[label]
            if (
                following != MISSING
                and levels[feature, code] + resolution[feature] < levels[feature, following]
            ):
                f_sides = f(passed) + f(known - passed)
                here = max(before - (f_sides - sum_behind - sum_ahead), 0.0) / total
                curve[feature, place] = here
                if passed >= least and known - passed >= least:
                    allowed[feature, place] = True
                    if n_tests[feature] == 0 or here > gain[feature] + TOLERANCE:
                        gain[feature], best[feature], f_branches = here, place, f_sides
                    n_tests[feature] += 1
        if per_code:
            gain[feature] = max(before - after, 0.0) / total
            n_tests[feature] = n_large >= 2
        if per_code or n_tests[feature]:
            split_info[feature] = max(f(total) - f_branches - f(unknown), 0.0) / total
