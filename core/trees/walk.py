"""Sending rows down one tree, whatever its kinds of node."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Int32s, Ints
from core.model import Plane
from core.trees.structure import BINNED, LEAF, ONE_VS_REST, SPREAD, STOP, THRESHOLD, Tree
from core.work import in_parallel, kernel

# kind, feature, threshold, first_child, n_children, fallback, and the bin edges as one padded row per feature
Rules = tuple[Int32s, Int32s, Floats, Int32s, Int32s, Int32s, Floats]

_ROWS_PER_TASK = 16_384


def answers(tree: Tree, rows: Floats) -> Floats:
    """(rows, outputs): the value of the leaf that each row reaches, or the blend of several."""
    answered: Floats = staged_answers(tree, rows, [int(tree.depth[-1])])[0]
    return answered


def staged_answers(tree: Tree, rows: Floats, depths: Sequence[int]) -> Floats:
    """(depths, rows, outputs): the answers of `tree.cut(depth)` for each of the ascending `depths`."""
    return _run(tree, rows, -1, np.zeros(1), depths)[:, :, 0]


def plane_answers(tree: Tree, plane: Plane) -> Floats:
    """(ys, xs, outputs): `answers` in every cell."""
    lines = np.tile(plane.through, (len(plane.ys), 1))
    lines[:, plane.axes[1]] = plane.ys
    answered: Floats = _run(tree, lines, plane.axes[0], plane.xs, [int(tree.depth[-1])])[0]
    return answered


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
    edges = np.full((len(tree.bin_edges), 1 + max(map(len, tree.bin_edges), default=0)), np.inf)
    for padded, own in zip(edges, tree.bin_edges, strict=True):
        padded[: len(own)] = own
    return tree.kind, tree.feature, tree.threshold, tree.first_child, tree.n_children, tree.fallback, edges


def _run(tree: Tree, rows: Floats, axis: int, xs: Floats, depths: Sequence[int]) -> Floats:
    rows, xs = np.require(rows, np.float64, ("C", "W")), np.require(xs, np.float64, ("C", "W"))
    rules, stages = _rules(tree), np.array(depths, np.int64)
    out = np.zeros((len(stages), len(rows), len(xs), tree.value.shape[1]))

    def task(first: int) -> None:
        last = min(first + _ROWS_PER_TASK, len(rows))
        pending, shares = np.empty(tree.n_nodes, np.int64), np.empty(tree.n_nodes)
        facts = tree.depth, tree.weight, tree.value
        _answer(rules, *facts, rows, first, last, int(axis), xs, stages, pending, shares, out)

    in_parallel(task, range(0, len(rows), _ROWS_PER_TASK))
    return out


@kernel
def _branch(
    kind: int, threshold: float, n_children: int, fallback: int, edges: Floats, feature: int, x: float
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
        while x > edges[feature, interval]:
            interval += 1
        return interval
    return int(x) if 0 <= x < n_children else fallback


@kernel
def _branches(rules: Rules, nodes: Ints, values: Floats) -> Ints:
    kind, feature, threshold, _, n_children, fallback, edges = rules
    out = np.empty(len(nodes), np.int64)
    for i in range(len(nodes)):
        at = nodes[i]
        out[i] = _branch(kind[at], threshold[at], n_children[at], fallback[at], edges, feature[at], values[i])
    return out


@kernel
def _answer(
    rules: Rules,
    depth: Int32s,
    weight: Floats,
    value: Floats,
    rows: Floats,
    first: int,
    last: int,
    axis: int,
    xs: Floats,
    stages: Ints,
    pending: Ints,
    shares: Floats,
    out: Floats,
) -> None:
    """Answer each row with its column `axis` set to each of the ascending `xs`.

    A walk notes how far x can rise before any test on the way changes, so a run of cells costs one walk.
    """
    kind, feature, threshold, first_child, n_children, fallback, edges = rules
    for row in range(first, last):
        cell = 0
        while cell < len(xs):
            holds_until = np.inf
            pending[0], shares[0], waiting = 0, 1.0, 1
            while waiting:
                waiting -= 1
                at, share, stage = pending[waiting], shares[waiting], 0
                while stage < len(stages) and stages[stage] < depth[at]:
                    stage += 1
                while stage < len(stages):
                    branch = STOP
                    if kind[at] != LEAF:
                        column = feature[at]
                        x = xs[cell] if column == axis else rows[row, column]
                        branch = _branch(
                            kind[at], threshold[at], n_children[at], fallback[at], edges, column, x
                        )
                        if column == axis and (kind[at] != THRESHOLD or branch == 0):
                            holds_until = min(holds_until, threshold[at] if kind[at] == THRESHOLD else x)
                    while stage < len(stages) and (branch == STOP or stages[stage] == depth[at]):
                        for output in range(value.shape[1]):
                            out[stage, row, cell, output] += share * value[at, output]
                        stage += 1
                    if branch == SPREAD:
                        for child in range(first_child[at], first_child[at] + n_children[at]):
                            if weight[child] > 0:
                                pending[waiting], shares[waiting] = child, share * weight[child] / weight[at]
                                waiting += 1
                    if branch < 0:
                        break
                    at = first_child[at] + branch
            walked = cell
            cell += 1
            while cell < len(xs) and xs[cell] <= holds_until:
                cell += 1
            for output in range(value.shape[1]):
                answer = out[0, row, walked, output]
                for same in range(walked + 1, cell):
                    out[0, row, same, output] = answer
