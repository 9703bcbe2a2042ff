"""From the tests that stand to the shared tree structure, with every leaf written out."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.columns import Columns
from core.fast.routing import NO_TEST, Flow, count_cases
from core.fast.split_scan import ENTROPY
from core.problem import Problem
from core.trees.multiway.growth import Tests
from core.trees.multiway.table import CodedTable
from core.trees.sample import class_impurity
from core.trees.structure import BINNED, LEAF, PER_CATEGORY, SPREAD, STOP, THRESHOLD, Tree
from core.work import checkpoint


@dataclass(frozen=True)
class Layout:
    tree: Tree
    slot: Ints  # by node: the test that was grown at its place, or NO_TEST
    test: Ints  # by node: the test that it applies, or NO_TEST


def max_nodes(n_rows: int, n_classes: int) -> int:
    """The size limit. Only many tests of very many categories each, most branches empty, can reach it."""
    return min(n_rows**2, 4 * n_rows + 6_000_000 // (n_classes + 6))


def entropy(class_weights: Floats) -> Floats:
    """In bits, along the last axis; 0 where there is no weight."""
    total = class_weights.sum(axis=-1, keepdims=True)
    shares = np.atleast_2d(class_weights / np.where(total > 0, total, 1))
    return class_impurity(shares, ENTROPY).reshape(class_weights.shape[:-1])


def lay_out(table: CodedTable, tests: Tests, holder: Ints, columns: Columns) -> Layout:
    slots, nodes, depths, n_nodes = _number_nodes(table, tests, holder)
    stands = holder[slots] != NO_TEST
    inner, held = nodes[stands], holder[slots[stands]]
    features = tests.feature[held]
    sizes = table.sizes[features]
    if n_nodes > max_nodes(len(table.labels), table.n_classes):
        column, count = columns.names[features[sizes.argmax()]], int(sizes.max())
        message = f"The tree would have {n_nodes} nodes: each test of {column!r} has {count} branches."
        raise Problem("too_many_branches", message, nodes=n_nodes, column=column, count=count)

    def by_node(at_tests: Ints | Floats | int, at_leaves: float, dtype: type = np.int32) -> np.ndarray:
        values: np.ndarray = np.full(n_nodes, at_leaves, dtype)
        values[inner] = at_tests
        return values

    widths = np.where(sizes > 0, sizes, 2)
    starts = 1 + np.cumsum(widths) - widths
    counts = np.zeros((n_nodes, table.n_classes))
    counts[0] = np.bincount(table.labels)
    if len(inner):
        first_child = np.zeros_like(holder)
        first_child[held] = starts
        count_cases(Flow.of(table, tests, holder), first_child, counts)
        checkpoint()
        counts = counts.round(
            10
        )  # so that rounding in sums of fractions does not break a tie between classes
    weight = counts.sum(axis=1)
    # An empty branch answers as its parent does.
    value = counts[np.where(weight > 0, np.arange(n_nodes), np.append(0, np.repeat(inner, widths)))]
    value /= value.sum(axis=1, keepdims=True)
    kinds = np.where(columns.sizes > 0, PER_CATEGORY, BINNED if table.bin_edges else THRESHOLD)
    tree = Tree(
        kind=by_node(kinds[features], LEAF),
        feature=by_node(features, -1),
        threshold=by_node(
            np.where(sizes > 0, np.nan, table.levels[features, tests.cut[held]]), np.nan, float
        ),
        first_child=by_node(starts, -1),
        n_children=by_node(widths, 0),
        fallback=by_node(SPREAD, STOP),
        depth=np.append(0, np.repeat(depths[stands] + 1, widths)).astype(np.int32),
        weight=weight,
        impurity=entropy(counts),
        value=value,
        bin_edges=table.bin_edges,
    )
    slot = np.full(n_nodes, NO_TEST)
    slot[nodes] = slots
    return Layout(tree, slot, by_node(held, NO_TEST, np.int64))


def _number_nodes(table: CodedTable, tests: Tests, holder: Ints) -> tuple[Ints, Ints, Ints, int]:
    """The slots that remain, breadth first, with their node numbers and depths; and the number of nodes."""
    queue, n_nodes = [(0, 0, 0)] if len(holder) else [], 1
    for slot, _, depth in queue:
        test = holder[slot]
        if test != NO_TEST:
            for child in tests.by_parent[
                tests.children_start[test] : tests.children_start[test + 1]
            ].tolist():
                queue.append((child, n_nodes + tests.branch[child], depth + 1))
            n_nodes += int(table.sizes[tests.feature[test]]) or 2
    slots, nodes, depths = np.array(queue, np.int64).reshape(-1, 3).T
    return slots, nodes, depths, n_nodes
