"""Sending rows down one tree, whatever its kinds of node."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from core.arrays import Floats, Floats2D, Floats3D, Int32s, Ints
from core.fast.integers import unsigned
from core.fast.packed_trees import Grid, as_grid
from core.kernels import kernel, part, step
from core.trees.structure import BINNED, LEAF, ONE_VS_REST, SPREAD, STOP, THRESHOLD, Tree
from core.work import in_parallel

if TYPE_CHECKING:  # the processes that compile these kernels do without scikit-learn
    from core.model import Plane

# kind, feature, threshold, first_child, n_children, fallback, and the bin edges as one padded row per feature
Rules = tuple[Int32s, Int32s, Floats, Int32s, Int32s, Int32s, Floats2D]
Facts = tuple[Int32s, Floats, Floats2D, Ints, Floats]

_ROWS_PER_TASK = 8_192
_BLOCK = 256


def answers(tree: Tree, rows: Floats) -> Floats:
    """(rows, outputs): the value of the leaf that each row reaches, or the blend of several."""
    answered: Floats = staged_answers(tree, rows, [int(tree.depth[-1])])[0]
    return answered


def staged_answers(tree: Tree, rows: Floats, depths: Sequence[int]) -> Floats:
    """(depths, rows, outputs): the answers of `tree.cut(depth)` for each of the ascending `depths`."""
    rows, stages = np.require(rows, np.float64, ("C", "W")), np.array(depths, np.int64)
    rules, out = _rules(tree), np.zeros((len(stages), len(rows), tree.value.shape[1]))

    def task(first: int) -> None:
        _answer_rows(rules, _facts(tree), rows[first : first + _ROWS_PER_TASK], stages, first, out)

    in_parallel(task, range(0, len(rows) if len(stages) else 0, _ROWS_PER_TASK))
    return out


def plane_answers(tree: Tree, plane: "Plane") -> Floats:
    """(ys, xs, outputs): `answers` in every cell."""
    out = np.empty((len(plane.ys), len(plane.xs), tree.value.shape[1]))
    _answer_plane(_rules(tree), _facts(tree), as_grid(plane), np.array([tree.depth[-1]], np.int64), out)
    return out


def path(tree: Tree, row: Floats) -> list[int]:
    """The nodes that an encoded row visits, root first. Where it is spread, that is every branch taken."""
    branches = _branches(_rules(tree), np.arange(tree.n_nodes), row[np.maximum(tree.feature, 0)])
    visited = [0]
    for node in visited:
        if branches[node] == SPREAD:
            visited.extend(child for child in tree.children(node) if tree.weight[child] > 0)
        elif branches[node] != STOP:
            visited.append(tree.children(node)[branches[node]])
    return visited


def reach(tree: Tree, rows: Floats, node: int) -> Floats:
    """The share of each row that reaches `node`: 0 or 1, unless a missing value was spread on the way."""
    rules, shares = _rules(tree), np.ones(len(rows))
    for child in tree.lineage(node)[1:]:
        parent, alive = tree.parents[child], np.flatnonzero(shares)
        branches = _branches(rules, np.full(len(alive), parent), rows[alive, tree.feature[parent]])
        spread = tree.weight[child] / tree.weight[parent] if tree.weight[child] else 0.0
        shares[alive] *= np.where(branches == SPREAD, spread, branches == child - tree.first_child[parent])
    return shares


def _rules(tree: Tree) -> Rules:
    edges = np.require(tree.padded_edges, requirements="W")
    return tree.kind, tree.feature, tree.threshold, tree.first_child, tree.n_children, tree.fallback, edges


def _facts(tree: Tree) -> Facts:
    """With room for the nodes that a spread row has yet to visit, and its shares of them."""
    return tree.depth, tree.weight, tree.value, np.empty(tree.n_nodes, np.int64), np.empty(tree.n_nodes)


@step
def _branch(
    kind: int, threshold: float, n_children: int, fallback: int, edges: Floats2D, feature: int, x: float
) -> int:
    """Which child a value follows, or SPREAD, or STOP."""
    if kind == LEAF:
        return STOP
    if np.isnan(x):
        return fallback
    if kind == THRESHOLD:
        return int(x > threshold)
    if kind == ONE_VS_REST:
        return int(x != threshold)
    if kind == BINNED:
        interval = 0
        for edge in range(edges.shape[1]):
            interval += x > edges[unsigned(feature), edge]
        return interval
    return int(x) if 0 <= x < n_children else fallback


@kernel
def _branches(rules: Rules, nodes: Ints, values: Floats) -> Ints:
    kind, feature, threshold, _, n_children, fallback, edges = rules
    out = np.empty(len(nodes), np.int64)
    for i in range(len(nodes)):
        node, x = nodes[i], values[i]
        out[i] = _branch(
            kind[node], threshold[node], n_children[node], fallback[node], edges, feature[node], x
        )
    return out


@part
def _walk(
    rules: Rules,
    facts: Facts,
    row: Floats,
    start: int,
    stages: Ints,
    out: Floats3D,
    slot: int,
    limits: Floats,
) -> None:
    """Add the row's answer at each stage to `out[stage, slot]`, going down from the node `start`.

    Each column's entry of `limits` is lowered to how far its value can rise before a test on the way changes.
    """
    kind, feature, threshold, first_child, n_children, fallback, edges = rules
    depth, weight, value, pending, shares = facts
    pending[0], shares[0], waiting = start, 1.0, 1
    while waiting:
        waiting -= 1
        node, share, stage = pending[waiting], shares[waiting], 0
        while stage < len(stages) and stages[stage] < depth[node]:
            stage += 1
        while stage < len(stages):
            branch, column = STOP, feature[node]
            if kind[node] != LEAF:
                x = row[column]
                branch = _branch(
                    kind[node], threshold[node], n_children[node], fallback[node], edges, column, x
                )
                limit = x
                if kind[node] == THRESHOLD:
                    limit = np.inf if branch else threshold[node]
                elif kind[node] == BINNED and not np.isnan(x):
                    limit = edges[column, branch]
                limits[column] = min(limits[column], limit)
            while stage < len(stages) and (branch == STOP or stages[stage] == depth[node]):
                for output in range(value.shape[1]):
                    out[stage, slot, output] += share * value[node, output]
                stage += 1
            if branch == SPREAD:
                for child in range(first_child[node], first_child[node] + n_children[node]):
                    if weight[child] > 0:
                        pending[waiting], shares[waiting] = child, share * weight[child] / weight[node]
                        waiting += 1
            if branch < 0:
                break
            node = first_child[node] + branch


@kernel
def _answer_rows(
    rules: Rules, facts: Facts, rows: Floats2D, stages: Ints, offset: int, out: Floats3D
) -> None:
    kind, feature, threshold, first_child, n_children, fallback, edges = rules
    value = facts[2]
    reached, moving, limits = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64), np.empty(rows.shape[1])
    for first in range(0, len(rows), _BLOCK):
        block = rows[first : first + _BLOCK]
        for row in range(len(block)):
            reached[row], moving[row] = 0, row
        # Tests above the first stage are passed a level at a time, with no branch to mispredict.
        count, level = len(block) if kind[0] != LEAF else 0, 0
        while count and level < stages[0]:
            still = 0
            for i in range(count):
                row = moving[i]
                node = unsigned(reached[unsigned(row)])
                column = feature[node]
                x = block[unsigned(row), unsigned(column)]
                branch = _branch(
                    kind[node], threshold[node], n_children[node], fallback[node], edges, column, x
                )
                if branch >= 0:
                    child = first_child[node] + branch
                    reached[unsigned(row)], moving[unsigned(still)] = child, row
                    still += kind[unsigned(child)] != LEAF
            count, level = still, level + 1
        for row in range(len(block)):
            node, slot = unsigned(reached[row]), offset + first + row
            if kind[node] == LEAF and len(stages) == 1:
                for output in range(value.shape[1]):
                    out[0, unsigned(slot), output] += value[node, output]
            else:
                _walk(rules, facts, block[row], reached[row], stages, out, slot, limits)


@kernel
def _answer_plane(rules: Rules, facts: Facts, grid: Grid, stages: Ints, out: Floats3D) -> None:
    """One walk answers a whole box of cells: as far right and up as no test on the way changes."""
    xs, ys, x_axis, y_axis, row = grid
    limits, found = np.empty(len(row)), np.empty((1, len(xs), out.shape[2]))
    box_right, box_top = np.empty(len(xs), np.int64), np.empty(len(xs))  # by the box's left edge
    for y in range(len(ys)):
        x = 0
        while x < len(xs):
            if y == 0 or ys[y] > box_top[x]:
                row[x_axis], row[y_axis] = xs[x], ys[y]
                limits[x_axis] = limits[y_axis] = np.inf
                for output in range(out.shape[2]):
                    found[0, x, output] = 0.0
                _walk(rules, facts, row, 0, stages, found, x, limits)
                right = x + 1
                while right < len(xs) and xs[right] <= limits[x_axis]:
                    for output in range(out.shape[2]):
                        found[0, right, output] = found[0, x, output]
                    box_top[right] = -np.inf
                    right += 1
                box_right[x], box_top[x] = right, limits[y_axis]
            x = box_right[x]
        line, same = out[y].reshape(-1), found.reshape(-1)
        for i in range(len(line)):
            line[i] = same[i]
