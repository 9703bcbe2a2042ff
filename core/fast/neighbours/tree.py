"""A k-d tree over the training rows, for many rows in few dimensions.

A leaf holds LANES rows and a branch holds LANES leaves, so one `measure` covers a node's children.
"""

import numpy as np

from core.arrays import Bools2D, Floats, Floats3D, Ints
from core.fast.neighbours.boxes import ROUNDING, kth_smallest, spatial_order
from core.fast.neighbours.lanes import LANES
from core.kernels import kernel
from core.minkowski import Space, measure


class Tree:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.order = spatial_order(space.points, LANES)
        self.leaves = _in_blocks(space.points[self.order])
        lows, highs = _in_blocks(self.leaves.min(axis=2)), _in_blocks(self.leaves.max(axis=2))
        # Blocks of boxes: one per branch for its leaves, and then those of the branches themselves.
        self.lows = np.concatenate([lows, _in_blocks(lows.min(axis=2))])
        self.highs = np.concatenate([highs, _in_blocks(highs.max(axis=2))])

    def candidates(self, blocks: Floats, k: int) -> list[Ints]:
        """For each block, ascending rows that include the k nearest to each of its queries."""
        queries = blocks.swapaxes(1, 2).copy().reshape(-1, blocks.shape[1])
        wanted = np.zeros((len(blocks), len(self.order)), np.bool_)
        _descend(Space(queries, *self.space[1:]), self.order, self.leaves, self.lows, self.highs, k, wanted)
        return [np.flatnonzero(line) for line in wanted]


def _in_blocks(points: Floats) -> Floats:
    """(blocks, coordinates, LANES). The last point fills the last block."""
    padded = np.pad(points, ((0, -len(points) % LANES), (0, 0)), mode="edge")
    return padded.reshape(-1, LANES, points.shape[1]).swapaxes(1, 2).copy()


@kernel
def _descend(
    space: Space, order: Ints, leaves: Floats3D, lows: Floats3D, highs: Floats3D, k: int, wanted: Bools2D
) -> None:
    """Visit the nodes within each query's limit, nearest first. The points of `space` are the queries."""
    queries, caps, p = space
    branches = (len(leaves) + LANES - 1) // LANES
    corners, measured, spare = np.empty((len(caps), LANES)), np.empty((1, LANES)), np.empty((2, LANES))
    keys, rows, query = np.empty(len(order) + 1), np.empty(len(order) + 1, np.int64), np.empty(1, np.int64)
    # Waiting nodes: a leaf's number, or ~block for a block of boxes.
    nodes, bounds = np.empty(LANES * len(lows), np.int64), np.empty(LANES * len(lows))
    for q in range(len(queries)):
        query[0], limit, count, next_cut, waiting = q, np.inf, 0, k, len(lows) - branches
        for i in range(waiting):
            nodes[i], bounds[i] = ~(branches + i), 0.0
        while waiting:
            nearest = 0
            for i in range(waiting):
                nearest = i if bounds[i] < bounds[nearest] else nearest
            if bounds[nearest] > limit:
                break
            node, waiting = nodes[nearest], waiting - 1
            nodes[nearest], bounds[nearest] = nodes[waiting], bounds[waiting]
            if node < 0:
                for j in range(len(caps)):
                    x = queries[q, j]
                    for lane in range(LANES):
                        corners[j, lane] = min(max(x, lows[~node, j, lane]), highs[~node, j, lane])
                measure(corners, queries, query, caps, p, measured, spare)
                of_leaves = ~node < branches
                first = (~node if of_leaves else ~node - branches) * LANES
                for lane in range(min(LANES, (len(leaves) if of_leaves else branches) - first)):
                    nodes[waiting] = first + lane if of_leaves else ~(first + lane)
                    bounds[waiting] = measured[0, lane] * (1 - ROUNDING)
                    waiting += bounds[waiting] <= limit
                continue
            measure(leaves[node], queries, query, caps, p, measured, spare)
            for lane in range(min(LANES, len(order) - node * LANES)):
                keys[count], rows[count] = measured[0, lane], node * LANES + lane
                count += measured[0, lane] <= limit
            if count >= next_cut:
                limit, next_cut = kth_smallest(keys[:count], k), count + max(k, count // 4)
                kept = 0
                for i in range(waiting):
                    nodes[kept], bounds[kept] = nodes[i], bounds[i]
                    kept += bounds[i] <= limit
                waiting = kept
        limit = kth_smallest(keys[:count], k)
        for i in range(count):
            if keys[i] <= limit:
                wanted[q // LANES, order[rows[i]]] = True
