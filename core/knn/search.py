"""The one neighbour search, for blocks of queries. Rows are always visited in training order."""

from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Bytes, Floats, Floats2D, Floats3D, Ints, Ints2D, Ints3D
from core.kernels import inner_kernel, kernel, step
from core.knn.boxes import kth_smallest, narrow
from core.knn.minkowski import LANES, LARGE_P, Space, measure

_BATCH = 32  # rows measured at a time
_FIRST_CUT = 512  # rows kept before the first cut-off is worked out


class Ballot(NamedTuple):
    """Neighbour i adds weight × values[i] to output slots[i]: 1 to its class, or its target to the mean."""

    slots: Ints
    values: Floats
    by_distance: bool
    rounder: float  # adding and removing it rounds a weight, so that sums are exact in any order


class Found(NamedTuple):
    """A search fills either `answers`, or the lists. The others have no room."""

    answers: Floats3D  # (blocks, LANES, outputs)
    rows: Ints3D  # (blocks, LANES, k), in training order
    keys: Floats3D  # the same shape
    tied_out: Ints2D  # (blocks, LANES)


@inner_kernel
def _shortlist(
    space: Space,
    block: Floats2D,
    rows: Ints,
    sure: Bools,
    k: int,
    keys: Floats2D,
    cutoff: Floats,
    seats: Ints,
) -> int:
    """Find each lane's k-th smallest key, `cutoff`, and how many `seats` are left for rows with that key.

    The rows that some lane may need move to the front of `rows` and `keys`, and are counted.
    """
    batch, spare, column = np.empty((_BATCH, LANES)), np.empty(LANES), np.empty(len(rows))
    contested, open_seats = np.empty(len(rows), np.uint64), k
    for i in range(len(rows)):
        open_seats -= sure[i]
    for lane in range(LANES):
        cutoff[lane] = np.inf
    count, rivals, next_cut = 0, 0, _FIRST_CUT + 4 * open_seats
    for start in range(0, len(rows), _BATCH):
        measure(block, space.points, rows[start : start + _BATCH], space.caps, space.p, batch, spare)
        for i in range(min(_BATCH, len(rows) - start)):
            wanted = 0
            for lane in range(LANES):
                wanted += batch[i, lane] <= cutoff[lane]
            if wanted:
                for lane in range(LANES):
                    keys[count, lane] = batch[i, lane]
                rows[count], contested[rivals] = rows[start + i], count
                count, rivals = count + 1, rivals + (not sure[start + i])
        if rivals < next_cut and start + _BATCH < len(rows):
            continue
        next_cut = 3 * rivals
        for lane in range(LANES):
            size, limit = 0, cutoff[lane]
            for i in range(rivals):
                column[np.uint64(size)] = key = keys[contested[i], lane]
                size += key <= limit
            cutoff[lane] = limit = kth_smallest(column[:size], open_seats)
            nearer = 0
            for i in range(size):
                nearer += column[i] < limit
            seats[lane] = open_seats - nearer
    return count


@inner_kernel
def _elect(
    rows: Ints,
    keys: Floats2D,
    cutoff: Floats,
    seats: Ints,
    p: float,
    ballot: Ballot,
    found: Found,
    block: int,
) -> None:
    """Seat each lane's neighbours, the earlier row first at equal distance, and list them or their vote."""
    slots, values, by_distance, rounder = ballot
    answers, listed_rows, listed_keys, tied_out = found
    outputs, listed = answers.shape[2], np.zeros(LANES, np.int64)
    weights, total, nearest = np.empty(LANES), np.zeros(LANES), np.empty(LANES)
    sums = np.zeros((outputs, LANES))
    for lane in range(LANES):
        nearest[lane] = np.inf
    for i in range(len(rows) if by_distance else 0):
        for lane in range(LANES):
            nearest[lane] = keys[i, lane] if keys[i, lane] < nearest[lane] else nearest[lane]
    for i in range(len(rows)):
        for lane in range(LANES):
            tied = keys[i, lane] == cutoff[lane]
            weights[lane] = (keys[i, lane] < cutoff[lane]) | (tied & (seats[lane] > 0))
            seats[lane] -= tied
        if not outputs:
            for lane in range(LANES):
                if weights[lane]:
                    listed_rows[block, lane, listed[lane]] = rows[i]
                    listed_keys[block, lane, listed[lane]] = keys[i, lane]
                    listed[lane] += 1
            continue
        if by_distance:  # 1/distance in units of the nearest, so that an exact match leaves the others 0
            for lane in range(LANES):
                weights[lane] *= nearest[lane] / keys[i, lane] if keys[i, lane] > nearest[lane] else 1.0
            if p == 2:
                for lane in range(LANES):
                    weights[lane] = np.sqrt(weights[lane])
            elif p != 1 and p <= LARGE_P:
                for lane in range(LANES):
                    if weights[lane]:
                        weights[lane] **= 1 / p
        slot, value = slots[rows[i]], values[rows[i]]
        for lane in range(LANES):
            weight = (weights[lane] + rounder) - rounder
            sums[slot, lane] += weight * value
            total[lane] += weight
    for lane in range(LANES):
        tied_out[block, lane] = -seats[lane]
        for slot in range(outputs):
            answers[block, lane, slot] = sums[slot, lane] / total[lane]


@kernel
def search(
    space: Space,
    blocks: Floats3D,
    candidates: Ints,
    k: int,
    indexed: bool,
    ballot: Ballot,
    found: Found,
    stop: Bytes,
) -> None:
    """Search the ascending rows `candidates` for each of `blocks` (blocks, coordinates, LANES).

    If `indexed`, the blocks are halved again and again, and each half keeps only the rows near its box.
    """
    width, size, levels = blocks.shape[1], len(candidates), 2
    while 1 << (levels - 2) < len(blocks):
        levels += 1
    lows, highs = np.empty((len(blocks), width)), np.empty((len(blocks), width))
    for block in range(len(blocks)):
        for j in range(width):
            least, most = np.inf, -np.inf
            for lane in range(LANES):
                x = blocks[block, j, lane]
                least, most = (min(least, x), max(most, x)) if x == x else (-np.inf, np.inf)
            lows[block, j], highs[block, j] = least, most
    low, high = np.empty(width), np.empty(width)
    rows, sure = np.empty((levels, size), np.int64), np.zeros(size, np.bool_)
    keys = np.empty((size, LANES + 8))  # padded, or one lane's keys would share a few cache sets
    cutoff, seats = np.empty(LANES), np.empty(LANES, np.int64)
    counts = np.empty(levels, np.int64)  # rows[level, :counts[level]] serve the box at that level
    for i in range(size):
        rows[0, i] = candidates[i]
    counts[0] = size
    for block in range(len(blocks)):
        if stop[0]:
            return
        start, end, level = 0, len(blocks), 1
        while indexed:  # walk down to this block, narrowing for each box that it is the first to enter
            if start == block:
                for j in range(width):
                    low[j], high[j] = np.inf, -np.inf
                    for inner in range(start, end):
                        low[j], high[j] = min(low[j], lows[inner, j]), max(high[j], highs[inner, j])
                above = rows[level - 1, : counts[level - 1]]
                counts[level] = narrow(space, low, high, k, above, rows[level], sure)
            if end - start == 1:
                break
            middle, level = (start + end) // 2, level + 1
            start, end = (start, middle) if block < middle else (middle, end)
        if not indexed:
            counts[level] = size
            for i in range(size):
                rows[level, i] = candidates[i]
        near = rows[level, : counts[level]]
        if found.answers.shape[2] > 1 and _unanimous(near, ballot.slots):
            for lane in range(LANES):
                for slot in range(found.answers.shape[2]):
                    found.answers[block, lane, slot] = slot == ballot.slots[near[0]]
            continue
        count = _shortlist(space, blocks[block], near, sure, k, keys, cutoff, seats)
        _elect(near[:count], keys, cutoff, seats, space.p, ballot, found, block)


@step
def _unanimous(rows: Ints, slots: Ints) -> bool:
    same = 0
    while same < len(rows) and slots[rows[same]] == slots[rows[0]]:
        same += 1
    return same == len(rows)
