"""Sends the training cases down grown tests, depth first and in place, for counting and for pruning.

The cases at a node are one run of `flow.rows`. While its branches are visited, the run reads

    finished branches | cases without a value | the present branch | branches to come

so the present branch and its fractions of the unknown cases are again one run.

Each grown test marks a *slot* in the tree. `holder[slot]` is the test that stands there now: at first its
own, NO_TEST once it is a leaf, and one from further down after subtree raising.
"""

from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bytes, Floats, Floats2D, Ints, Ints2D
from core.kernels import kernel, part, step
from core.trees.multiway.growth import Tests
from core.trees.multiway.table import MISSING, NO_CUT, CodedTable
from core.work import stop_flag

NO_TEST = -1

_VISIT = np.dtype(
    [
        ("slot", np.int64),
        ("test", np.int64),
        ("start", np.int64),  # the node's run
        ("end", np.int64),
        ("n_unknown", np.int64),
        ("known", np.float64),  # the weight of the cases with a value
        ("branch", np.int64),  # the present branch
        ("child", np.int64),  # its slot, or NO_TEST
        ("low", np.int64),  # its run
        ("high", np.int64),
        ("share", np.float64),  # its share of the known weight
        ("errors", np.float64),  # for pruning: estimated errors of the finished branches,
        ("largest", np.int64),  # and the heaviest of them
        ("largest_weight", np.float64),
    ]
)
Visit = Annotated[Any, _VISIT]  # a node whose branches are being visited


class Flow(NamedTuple):
    codes: Ints2D
    labels: Ints
    feature: Ints
    cut: Ints
    branch: Ints
    by_parent: Ints
    children_start: Ints
    holder: Ints
    rows: Ints
    weights: Floats  # by row
    visits: Annotated[NDArray[np.void], _VISIT]  # the stack
    spare_rows: Ints
    places: Ints  # by branch; all zero between calls
    stop: Bytes

    @classmethod
    def of(cls, table: CodedTable, tests: Tests, holder: Ints) -> Self:
        return cls(
            table.codes,
            table.labels,
            tests.feature,
            tests.cut,
            tests.branch,
            tests.by_parent,
            tests.children_start,
            holder,
            *table.all_cases(),
            np.zeros(tests.depth.max() + 2, _VISIT),
            np.empty_like(table.labels),
            np.zeros(max(table.sizes.max(), 2), np.int64),
            stop_flag(),
        )


@step
def _branch_of(code: int, cut: int) -> int:
    return code if cut == NO_CUT else int(code > cut)


@part
def arrive(flow: Flow, visit: Visit, slot: int, start: int, end: int) -> None:
    """Begin to visit a slot's test: put the unknown cases first, and the others in order of branch."""
    test = flow.holder[slot]
    codes, cut, rows, places = flow.codes[flow.feature[test]], flow.cut[test], flow.rows, flow.places
    n_unknown, n_known, known, lowest, highest = 0, 0, 0.0, MISSING, 0
    for index in range(start, end):
        row = rows[index]
        if codes[row] == MISSING:
            rows[start + n_unknown] = row
            n_unknown += 1
        else:
            branch = _branch_of(codes[row], cut)
            lowest, highest = min(lowest, branch), max(highest, branch)
            places[branch] += 1
            flow.spare_rows[n_known] = row
            n_known += 1
            known += flow.weights[row]
    place = start + n_unknown
    for branch in range(lowest, highest + 1):
        places[branch], place = place, place + places[branch]
    for index in range(n_known):
        row = flow.spare_rows[index]
        branch = _branch_of(codes[row], cut)
        rows[places[branch]] = row
        places[branch] += 1
    for branch in range(lowest, highest + 1):
        places[branch] = 0
    visit.slot, visit.test, visit.start, visit.end = slot, test, start, end
    visit.n_unknown, visit.known, visit.low, visit.high = n_unknown, known, start, start + n_unknown
    visit.share, visit.errors, visit.largest_weight = 1.0, 0.0, 0.0


@part
def next_branch(flow: Flow, visit: Visit) -> bool:
    """Move on to the next branch that has cases. After the last, every weight is as it was on arrival."""
    codes, cut = flow.codes[flow.feature[visit.test]], flow.cut[visit.test]
    rows, weights = flow.rows, flow.weights
    low = index = high = visit.high
    while high - low < visit.n_unknown:  # take the unknown cases back from the branch just finished
        index -= 1
        row = rows[index]
        if codes[row] == MISSING:
            low -= 1
            rows[index], rows[low] = rows[low], row
            weights[row] /= visit.share
    if high == visit.end:
        return False

    branch, weight = _branch_of(codes[rows[high]], cut), 0.0
    while high < visit.end and _branch_of(codes[rows[high]], cut) == branch:
        weight += weights[rows[high]]
        high += 1
    visit.branch, visit.low, visit.high, visit.share = branch, low, high, weight / visit.known
    for index in range(low, low + visit.n_unknown):
        weights[rows[index]] *= visit.share

    visit.child = NO_TEST
    first, last = flow.children_start[visit.test], flow.children_start[visit.test + 1]
    while first < last:
        middle = (first + last) // 2
        slot = flow.by_parent[middle]
        if flow.branch[slot] < branch:
            first = middle + 1
        else:
            last = middle
        if flow.branch[slot] == branch and flow.holder[slot] != NO_TEST:
            visit.child = slot
    return True


@kernel
def count_cases(flow: Flow, first_child: Ints, counts: Floats2D) -> None:
    """Add up the class weights of every node below the root. `first_child` is by test, `counts` by node."""
    top = 0
    arrive(flow, flow.visits[top], 0, 0, len(flow.rows))
    while top >= 0 and not flow.stop[0]:
        visit = flow.visits[top]
        if not next_branch(flow, visit):
            top -= 1
            continue
        node = first_child[visit.test] + visit.branch
        for index in range(visit.low, visit.high):
            row = flow.rows[index]
            counts[node, flow.labels[row]] += flow.weights[row]
        if visit.child != NO_TEST:
            top += 1
            arrive(flow, flow.visits[top], visit.child, visit.low, visit.high)
