"""The weighted median of many trees' answers: the lowest value that has half the weight at or below it.

Weights are positive integers, so that no order of addition can move it.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Floats2D, Int32s, Int32s2D, Ints, Ints2D
from core.fast.integers import unsigned
from core.fast.packed_trees import Grid, Nodes, PackedTrees, as_grid, leaf_boxes
from core.kernels import kernel
from core.model import Plane
from core.work import in_parallel

_ANSWERS_PER_TASK = 80_000
_LINES_PER_TASK = 150


def medians(trees: PackedTrees, weights: Ints, rows: Floats, counts: Sequence[int]) -> Floats:
    """(counts, rows): the median of the first `count` trees, for each of the ascending `counts`."""
    stages, weights = np.clip(np.array(counts, np.int64), 1, len(trees)), weights.copy()
    out, size = np.empty((len(stages), len(rows))), max(_ANSWERS_PER_TASK // len(trees), 64)

    def task(first: int) -> None:
        values = np.ascontiguousarray(trees.nodes["value"][trees.leaves(rows[first : first + size]).T])
        _running_medians(values, values.argsort(axis=1), weights, stages, first, out)

    in_parallel(task, range(0, len(rows), size))
    return out


def plane_medians(trees: PackedTrees, weights: Ints, plane: Plane) -> Floats:
    """(ys, xs): paint every leaf's box, lowest value first, on the cells that still lack half the weight."""
    out, grid, weights = np.empty((len(plane.ys), len(plane.xs))), as_grid(plane), weights[: len(trees)]

    def task(bottom: int) -> None:
        top = min(bottom + _LINES_PER_TASK, len(plane.ys))
        boxes = _all_boxes(*trees.arrays(), grid, bottom, top)
        values = trees.nodes["value"][boxes[:, 0]]
        own_weights = weights[np.searchsorted(trees.starts, boxes[:, 0], side="right") - 1]
        lacking = np.full(out.shape, (weights.sum() + 1) // 2)
        _paint_upwards(boxes, values, own_weights, values.argsort(), lacking, out)

    in_parallel(task, range(0, len(plane.ys), _LINES_PER_TASK))
    return out


@kernel
def _running_medians(
    values: Floats2D, orders: Ints2D, weights: Ints, stages: Ints, offset: int, out: Floats2D
) -> None:
    """Each tree drops its weight into its place in the sorted order, and a marker slides to the middle."""
    places, placed = np.empty(values.shape[1], np.int64), np.empty(values.shape[1], np.int64)
    for row in range(len(values)):
        for place in range(len(places)):
            places[orders[row, place]], placed[place] = place, 0
        marker = up_to_marker = total = added = 0
        for stage in range(len(stages)):
            while added < stages[stage]:
                placed[places[added]] = weights[added]
                total += weights[added]
                up_to_marker += weights[added] * (places[added] <= marker)
                added += 1
            while 2 * up_to_marker < total:
                marker += 1
                up_to_marker += placed[unsigned(marker)]
            while 2 * (up_to_marker - placed[unsigned(marker)]) >= total:
                up_to_marker -= placed[unsigned(marker)]
                marker -= 1
            out[stage, offset + row] = values[row, orders[row, marker]]


@kernel
def _all_boxes(nodes: Nodes, starts: Ints, grid: Grid, bottom: int, top: int) -> Int32s:
    scratch = np.empty((2, (top - bottom) * len(grid[0]), 5), np.int32)
    pending, spare = scratch[0], scratch[1]
    count = 0
    for root in starts[:-1]:
        count += leaf_boxes(nodes, root, grid, bottom, top, pending, spare)
    boxes, count = np.empty((count, 5), np.int32), 0
    for root in starts[:-1]:
        count += leaf_boxes(nodes, root, grid, bottom, top, pending, boxes[count:])
    return boxes


@kernel
def _paint_upwards(
    boxes: Int32s2D, values: Floats, weights: Ints, order: Ints, lacking: Ints2D, out: Floats2D
) -> None:
    for i in order:
        value, weight, left, right = values[i], weights[i], unsigned(boxes[i, 1]), unsigned(boxes[i, 2])
        for y in range(unsigned(boxes[i, 3]), unsigned(boxes[i, 4])):
            for x in range(left, right):
                out[y, x] = value if lacking[y, x] > 0 else out[y, x]
                lacking[y, x] -= weight
