"""The tree that ID3 and C4.5 grow: the nodes that wait for a test, and the tests made so far."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.fast.gain_scan import TOLERANCE, Scores, score
from core.trees.multiway.table import NO_CUT, Cases, CodedTable, Division
from core.trees.working import Refusal
from core.work import checkpoint


class Verdict(NamedTuple):
    """What a criterion makes of one node's scores. Arrays have one entry per feature."""

    merit: Floats  # what it maximises
    refusals: dict[Refusal, Bools]  # the features that it rules out, by reason; the first reason counts
    correction: Floats  # what it takes off the gain
    average_gain: float | None = None

    def winners(self) -> Ints:
        """The eligible features that tie for the highest merit. The first is chosen."""
        merit = self.merit.copy()
        for refused in self.refusals.values():
            merit[refused] = -1.0
        return (merit >= max(merit.max() - TOLERANCE, -TOLERANCE)).nonzero()[0]


Criterion = Callable[[CodedTable, Cases, Scores], Verdict]


class Tests(NamedTuple):
    """The grown tree's inner nodes, depth first. A branch that leads to no test is a leaf.

    Leaves stay implicit, so a test of thousands of categories costs no more than any other.
    """

    parent: Ints  # −1 for the root
    branch: Ints  # which of the parent's branches leads here
    depth: Ints
    feature: Ints
    cut: Ints  # the largest code that goes left, or NO_CUT
    end: Ints  # the test and all below it are those in range(test, end[test])
    errors_saved: Floats  # training errors as a leaf, less those of its branches as leaves
    by_parent: Ints  # the tests ordered by parent, then by branch
    children_start: Ints  # by_parent[children_start[test] : children_start[test + 1]] are a test's children

    def path(self, test: int, branch: int) -> list[tuple[int, int]]:
        """Each (test, branch) from the root down to the given pair. Empty for test −1."""
        path = []
        while test >= 0:
            path.append((test, branch))
            test, branch = int(self.parent[test]), int(self.branch[test])
        return path[::-1]


@dataclass(frozen=True)
class Splitter:
    table: CodedTable
    criterion: Criterion
    min_cases: int

    def judge(self, cases: Cases) -> tuple[Scores, Verdict]:
        scores = score(self.table, cases, self.min_cases)
        return scores, self.criterion(self.table, cases, scores)

    def cut(self, scores: Scores, feature: int) -> int:
        if self.table.sizes[feature]:
            return NO_CUT
        return self.table.cut_between(feature, *scores.codes_around(feature, scores.best[feature]))

    def worth_testing(self, weight: Floats, errors: Floats) -> Bools:
        return (errors > TOLERANCE) & (weight >= 2 * self.min_cases - TOLERANCE)

    def cases_along(self, tests: Tests, path: list[tuple[int, int]]) -> Cases:
        """The cases that pass each (test, branch) in turn."""
        cases = self.table.all_cases()
        for test, branch in path:
            cases = Division(self.table, cases, tests.feature[test], tests.cut[test]).cases_in(branch)
        return cases


class GrowingTree:
    """Hands out the nodes that are worth a test, depth first. One that is not split stays a leaf."""

    def __init__(self, splitter: Splitter, max_depth: int) -> None:
        self.splitter, self.table, self.max_depth = splitter, splitter.table, max_depth
        self._found: list[tuple[int, int, int, int, int]] = []
        self._errors_saved: list[float] = []
        # Parent, branch, depth, weight, and the parent's division. A branch gets its cases only in its turn.
        self._waiting: list[tuple[int, int, int, float, Division | None]] = []
        self._place = -1, 0, 0  # the present node's parent, branch and depth
        self._unfinished = n_rows = len(self.table.labels) * 1.0
        root_errors = n_rows - np.bincount(self.table.labels).max()
        if max_depth > 0 and splitter.worth_testing(np.array(n_rows), np.array(root_errors)):
            self._waiting.append((*self._place, n_rows, None))

    def impure_nodes(self) -> Iterator[Cases]:
        while self._waiting:
            checkpoint(1 - self._unfinished / len(self.table.labels))
            parent, branch, depth, weight, above = self._waiting.pop()
            self._place = parent, branch, depth
            self._unfinished -= weight
            yield above.cases_in(branch) if above else self.table.all_cases()

    def split(self, cases: Cases, feature: int, cut: int = NO_CUT) -> None:
        """Give the present node a test: one branch for each value, or two at a `cut`."""
        division, depth = Division(self.table, cases, feature, cut), self._place[2] + 1
        counts = division.class_weights()
        weights, majorities = counts.sum(axis=1), counts.max(axis=1)
        if depth < self.max_depth:
            onward = self.splitter.worth_testing(weights, weights - majorities).nonzero()[0]
            # The heaviest branch goes last, so few divisions are alive at once however deep the tree is.
            for size, child in sorted(zip(weights[onward].tolist(), onward.tolist(), strict=True))[::-1]:
                self._waiting.append((len(self._found), child, depth, size, division))
                self._unfinished += size
        self._found.append((*self._place, feature, cut))
        self._errors_saved.append(majorities.sum() - counts.sum(axis=0).max())

    def tests(self) -> Tests:
        return _as_tests(self._found, self._errors_saved)


def _as_tests(found: list[tuple[int, int, int, int, int]], errors_saved: list[float]) -> Tests:
    parent, branch, depth, feature, cut = np.array(found, np.int64).reshape(-1, 5).T.copy()
    end = np.arange(len(found)) + 1
    for test in range(len(found) - 1, 0, -1):
        end[parent[test]] = max(end[parent[test]], end[test])
    by_parent = np.lexsort((branch, parent))
    children_start = np.searchsorted(parent[by_parent], np.arange(len(found) + 1))
    return Tests(parent, branch, depth, feature, cut, end, np.array(errors_saved), by_parent, children_start)
