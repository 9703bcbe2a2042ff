"""C4.5's error-based pruning, with subtree raising.

A leaf with E errors among N cases is charged N·U(E, N), where U is the upper confidence limit of its error
rate. From the bottom up, each test is compared with a leaf, and with its largest branch given all its cases.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from core.arrays import Floats, Floats2D, Ints
from core.fast.gain_scan import TOLERANCE
from core.fast.routing import NO_TEST, Flow, arrive, next_branch
from core.kernels import kernel, part
from core.trees.multiway.growth import Tests
from core.trees.multiway.table import CodedTable
from core.work import checkpoint

MARGIN = 0.1  # the simpler tree wins unless it is estimated to make this many more errors


class Comparisons(NamedTuple):
    """By slot: the weight, then the errors as leaf, subtree and largest branch. NaN if never made."""

    last: Floats
    raising: Floats  # the last one that raised a branch into the slot


def collapse(tests: Tests, max_depth: int) -> Ints:
    """Each slot's holder, once the tree is cut and rid of subtrees that save no training errors."""
    within = tests.depth < max_depth
    saved = np.concatenate([[0.0], np.cumsum(tests.errors_saved * within)])
    return np.where(within & (saved[tests.end] - saved[:-1] > 1e-3), np.arange(len(within)), NO_TEST)


def prune(table: CodedTable, tests: Tests, holder: Ints, confidence: float) -> Comparisons:
    """Prune by rewriting `holder`."""
    made = Comparisons(np.full((len(holder), 4), np.nan), np.full((len(holder), 4), np.nan))
    if len(holder) and holder[0] != NO_TEST:
        limit = float(confidence), deviate(confidence)
        _prune(Flow.of(table, tests, holder), *limit, np.zeros(table.n_classes), *made)
        checkpoint()
    return made


def deviate(confidence: float) -> float:
    """z: a standard normal variable exceeds it with this probability."""
    return float(ndtri(1 - confidence))


def leaf_errors(class_weights: Floats, confidence: float) -> float:
    """The estimated errors of a leaf with these class weights."""
    n = float(class_weights.sum())
    return _estimate(n, n - float(class_weights.max()), float(confidence), deviate(confidence))


@kernel
def _estimate(n: float, errors: float, confidence: float, z: float) -> float:
    """N·U(E, N): exact for E = 0, Wilson's limit with continuity correction from E = 1, a line between."""
    if n < TOLERANCE:
        return 0.0
    e = max(errors, 1.0) + 0.5
    upper = max(n, e - 0.5)
    if e < n:
        upper = n * (e + z * z / 2 + z * math.sqrt(e * (1 - e / n) + z * z / 4)) / (n + z * z)
    if errors >= 1:
        return upper
    faultless = n * (1 - math.exp(math.log(confidence) / n))
    return faultless + errors * (upper - faultless)


@part
def _as_leaf(
    flow: Flow, low: int, high: int, confidence: float, z: float, tally: Floats
) -> tuple[float, float]:
    """The weight of a run of cases, and its estimated errors as a leaf. `tally` is zero before and after."""
    weight = majority = 0.0
    for index in range(low, high):
        row = flow.rows[index]
        weight += flow.weights[row]
        tally[flow.labels[row]] += flow.weights[row]
    for label in range(len(tally)):
        majority, tally[label] = max(majority, tally[label]), 0.0
    return weight, _estimate(weight, weight - majority, confidence, z)


@kernel
def _prune(flow: Flow, confidence: float, z: float, tally: Floats, last: Floats2D, raising: Floats2D) -> None:
    """Prune bottom up. While a node's largest branch is on trial, visits below it only add up errors."""
    top, trial = 0, -1  # `trial` is the level of that node
    as_subtree = 0.0
    arrive(flow, flow.visits[top], 0, 0, len(flow.rows))
    while top >= 0 and not flow.stop[0]:
        visit = flow.visits[top]
        if top != trial and next_branch(flow, visit):
            child = visit.child
            weight, errors = _as_leaf(flow, visit.low, visit.high, confidence, z, tally)
            if weight >= visit.largest_weight - TOLERANCE:
                visit.largest, visit.largest_weight = child, weight
            if child == NO_TEST:
                visit.errors += errors
            elif abs(weight - last[child, 0]) + abs(weight - (visit.high - visit.low)) < TOLERANCE:
                visit.errors += last[child, 2]  # the same whole cases as when it was last pruned
            else:
                top += 1
                arrive(flow, flow.visits[top], child, visit.low, visit.high)
            continue

        errors = visit.errors
        if trial < 0 and visit.largest != NO_TEST and flow.holder[visit.largest] != NO_TEST:
            trial, as_subtree, visit.errors = top, errors, 0.0
            top += 1
            arrive(flow, flow.visits[top], visit.largest, visit.start, visit.end)
            continue
        if trial < 0 or trial == top:
            weight, as_leaf = _as_leaf(flow, visit.start, visit.end, confidence, z, tally)
            as_subtree, as_branch = (as_subtree, errors) if trial == top else (errors, as_leaf)
            trial, errors, slot = -1, as_subtree, visit.slot
            last[slot, 0], last[slot, 1], last[slot, 2], last[slot, 3] = (
                weight,
                as_leaf,
                as_subtree,
                as_branch,
            )
            if as_leaf <= min(as_subtree, as_branch) + MARGIN + TOLERANCE:
                flow.holder[slot], errors = NO_TEST, as_leaf
            elif as_branch <= as_subtree + MARGIN + TOLERANCE:
                for column in range(4):
                    raising[slot, column] = last[slot, column]
                flow.holder[slot] = flow.holder[visit.largest]
                arrive(flow, visit, slot, visit.start, visit.end)  # prune it again, with its new cases
                continue
        top -= 1
        if top >= 0:
            flow.visits[top].errors += errors
