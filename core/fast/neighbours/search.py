"""The parts of the one neighbour search, for a block of queries. Rows are always kept in training order."""

from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Bytes, Floats, Floats2D, Floats3D, Ints, Ints2D, Ints3D
from core.fast.neighbours.boxes import kth_smallest, narrow
from core.fast.neighbours.lanes import LANES
from core.kernels import inner_kernel, kernel
from core.minkowski import Space, measure
from core.work import stop_flag

_BATCH = 32  # rows measured at a time
_FIRST_CUT = 512  # rows kept before the first cut-off is worked out


class Search(NamedTuple):
    """Some blocks of queries, and the room to search for them one after another."""

    space: Space
    blocks: Floats3D  # (blocks, coordinates, LANES)
    boxes: Floats3D  # (blocks, 2, coordinates): each block's lowest and highest; empty if boxes are not used
    classes: Ints  # of the training rows; empty if a unanimous block still needs its neighbours
    stop: Bytes
    rows: Ints2D  # rows[level, :counts[level]] serve the box at that level; level 0 has all the candidates
    counts: Ints
    sure: Bools  # which of the present block's rows are neighbours of all its queries
    keys: Floats2D
    taken: Floats2D
    cutoff: Floats  # for each query, no neighbour has a larger key


def new_search(space: Space, blocks: Floats, candidates: Ints, boxed: bool, classes: Ints) -> Search:
    size, levels = len(candidates), 2 + (len(blocks) - 1).bit_length() * boxed
    rows = np.empty((levels, size), np.int64)
    rows[0] = candidates
    return Search(
        space,
        blocks,
        _boxes(blocks if boxed else blocks[:0]),
        classes,
        stop_flag(),
        rows,
        np.full(levels, size, np.int64),
        np.zeros(size, np.bool_),
        np.empty((size, LANES + 8)),  # padded, or one query's keys would share a few cache sets
        np.empty((size, LANES)),
        np.empty(LANES),
    )


def _boxes(blocks: Floats) -> Floats:
    boxes = np.stack([blocks.min(axis=2), blocks.max(axis=2)], axis=1)
    return np.where(np.isnan(boxes), [[-np.inf], [np.inf]], boxes)


@inner_kernel
def rows_near(search: Search, block: int, k: int) -> Ints:
    """Rows that include the k nearest to each query of a block. Ask for the blocks in order.

    The blocks are halved again and again, and each half keeps only the rows near its box.
    """
    space, boxes, rows, counts = search.space, search.boxes, search.rows, search.counts
    low, high = np.empty(len(space.caps)), np.empty(len(space.caps))
    start, end, level = 0, len(boxes), 1
    while len(boxes):  # walk down to this block, narrowing for each box that it is the first to enter
        if start == block:
            for j in range(len(low)):
                low[j], high[j] = np.inf, -np.inf
                for inner in range(start, end):
                    low[j], high[j] = min(low[j], boxes[inner, 0, j]), max(high[j], boxes[inner, 1, j])
            above = rows[level - 1, : counts[level - 1]]
            counts[level] = narrow(space, low, high, k, above, rows[level], search.sure)
        if end - start == 1:
            break
        middle, level = (start + end) // 2, level + 1
        start, end = (start, middle) if block < middle else (middle, end)
    near, classes, alike = rows[level, : counts[level]], search.classes, 0
    for i in range(0 if len(boxes) else len(near)):
        near[i] = rows[0, i]
    while len(classes) and alike < len(near) and classes[near[alike]] == classes[near[0]]:
        alike += 1
    if alike < len(near):
        return near
    search.sure[0] = False
    return near[:1]  # they are all of one class, so one can speak for the rest


@inner_kernel
def _cut(keys: Floats2D, sure: Bools, k: int, cutoff: Floats) -> Ints:
    """Lower each query's cut-off to its k-th smallest key, and give the seats left for rows with that key."""
    contested, column, seats = np.empty(len(keys), np.uint64), np.empty(len(keys)), np.empty(LANES, np.int64)
    rivals = 0
    for i in range(len(keys)):
        contested[rivals] = i
        rivals += not sure[i]
    open_seats = k - (len(keys) - rivals)
    for q in range(LANES):
        seats[q] = open_seats
    for q in range(LANES if rivals >= open_seats else 0):
        size, limit = 0, cutoff[q]
        for i in range(rivals):
            column[np.uint64(size)] = key = keys[contested[i], q]
            size += key <= limit
        cutoff[q] = limit = kth_smallest(column[:size], open_seats)
        nearer = 0
        for i in range(size):
            nearer += column[i] < limit
        seats[q] -= nearer
    return seats


@inner_kernel
def distances(search: Search, block: int, rows: Ints, k: int) -> Floats2D:
    """d[i, q] is the key from rows[i] to query q. Rows that prove too far for all are dropped from both."""
    (points, caps, p), keys, sure, cutoff = search.space, search.keys, search.sure, search.cutoff
    batch, spare = np.empty((_BATCH, LANES)), np.empty((2, LANES))
    for q in range(LANES):
        cutoff[q] = np.inf
    count, next_cut = 0, _FIRST_CUT + 4 * k
    if len(rows) <= next_cut:
        measure(search.blocks[block], points, rows, caps, p, keys, spare)
        return keys[: len(rows)]
    for start in range(0, len(rows), _BATCH):
        if count >= next_cut:
            _cut(keys[:count], sure, k, cutoff)
            next_cut = 3 * count
        measure(search.blocks[block], points, rows[start : start + _BATCH], caps, p, batch, spare)
        for i in range(min(_BATCH, len(rows) - start)):
            wanted = 0
            for q in range(LANES):
                wanted += batch[i, q] <= cutoff[q]
            if wanted:
                for q in range(LANES):
                    keys[count, q] = batch[i, q]
                rows[count], sure[count] = rows[start + i], sure[start + i]
                count += 1
    return keys[:count]


@inner_kernel
def k_nearest(search: Search, d: Floats2D, k: int) -> Floats2D:
    """1 for each query's k nearest rows, and 0 for the rest. At equal distance the earlier row is taken."""
    cutoff, taken = search.cutoff, search.taken[: len(d)]
    seats = _cut(d, search.sure, k, cutoff)
    for i in range(len(d)):
        for q in range(LANES):
            tied = d[i, q] == cutoff[q]
            taken[i, q] = (d[i, q] < cutoff[q]) | (tied & (seats[q] > 0))
            seats[q] -= tied
    return taken


@kernel
def list_nearest(search: Search, k: int, listed: Ints3D, keys: Floats3D, tied_out: Ints2D) -> None:
    """Fill (blocks, LANES, k) with the neighbours and their keys, and count the rows that tie but miss."""
    counts, cutoff = np.empty(LANES, np.int64), search.cutoff
    for block in range(len(listed)):
        if search.stop[0]:
            return
        rows = rows_near(search, block, k)
        d = distances(search, block, rows, k)
        taken = k_nearest(search, d, k)
        for q in range(LANES):
            counts[q], tied_out[block, q] = 0, -k
        for i in range(len(d)):
            for q in range(LANES):
                tied_out[block, q] += d[i, q] <= cutoff[q]
            for q in range(LANES):
                if taken[i, q]:
                    listed[block, q, counts[q]], keys[block, q, counts[q]] = rows[i], d[i, q]
                    counts[q] += 1
