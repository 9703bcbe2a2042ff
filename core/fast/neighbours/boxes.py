"""An index over the queries, best where they are dense: a box of them needs only the rows near it."""

import numpy as np

from core.arrays import Bools, Floats, Floats2D, Ints
from core.fast.neighbours.lanes import LANES
from core.kernels import inner_kernel, kernel, part
from core.minkowski import Space, measure

ROUNDING = 1e-12  # bounds are widened by this share, so that rounding never rules out a neighbour


@kernel
def spatial_order(places: Floats2D, leaf: int) -> Ints:
    """The order of a k-d tree: the rows are halved along their widest column, down to groups of `leaf`."""
    order = np.empty(len(places), np.int64)
    for i in range(len(order)):
        order[i] = i
    ranges = np.empty((64, 2), np.int64)
    ranges[0, 0], ranges[0, 1], top = 0, len(order), 0
    while top >= 0:
        start, end = ranges[top, 0], ranges[top, 1]
        if end - start <= leaf:
            top -= 1
            continue
        axis, widest = 0, 0.0
        for j in range(places.shape[1]):
            low, high = np.inf, -np.inf
            for i in range(start, end, 1 + (end - start) // 128):
                low, high = min(low, places[order[i], j]), max(high, places[order[i], j])
            if high - low > widest:
                axis, widest = j, high - low
        middle = start + (end - start + leaf - 1) // leaf // 2 * leaf
        first, last = start, end - 1
        while first < last:  # Hoare's selection
            pivot, left, right = places[order[middle], axis], first, last
            while left <= right:
                while places[order[left], axis] < pivot:
                    left += 1
                while places[order[right], axis] > pivot:
                    right -= 1
                if left <= right:
                    order[left], order[right] = order[right], order[left]
                    left, right = left + 1, right - 1
            first, last = left if right < middle else first, right if middle < left else last
        ranges[top, 1], ranges[top + 1, 0], ranges[top + 1, 1] = middle, middle, end
        top += 1
    return order


@part
def kth_smallest(values: Floats, k: int) -> float:
    """Of values ≥ 0, whose bits sort as they do. Bisection only counts, which vectorises."""
    bits = values.view(np.int64)
    low, high = bits[0], bits[0]
    for i in range(len(bits)):
        low, high = min(low, bits[i]), max(high, bits[i])
    while low < high:
        middle, count = low + (high - low) // 2, 0
        for i in range(len(bits)):
            count += bits[i] <= middle
        if count < k:
            low = middle + 1
        else:
            high = middle
        if count == k:
            break
    found = 0
    for i in range(len(bits)):
        found = max(found, bits[i] if bits[i] <= high else 0)
    return np.int64(found).view(np.float64)


@inner_kernel
def narrow(space: Space, low: Floats, high: Floats, k: int, rows: Ints, kept: Ints, sure: Bools) -> int:
    """Copy to `kept` the `rows` that can be among the k nearest somewhere in a box, and count them.

    `sure` marks those that are nearer than the k-th everywhere in the box.
    """
    points, caps, p = space
    half, width = LANES // 2, len(caps)
    near, far = np.empty(len(rows)), np.empty(len(rows))
    gaps, keys, spare = np.zeros((width, LANES)), np.empty((1, LANES)), np.empty((2, LANES))
    origin, only_row = np.zeros((1, width)), np.zeros(1, np.int64)
    for start in range(0, len(rows), half):
        count = min(half, len(rows) - start)
        for j in range(width):
            for i in range(count):
                x = points[rows[start + i], j]
                gaps[j, i] = max(low[j] - x, x - high[j], 0.0)
                gaps[j, half + i] = max(x - low[j], high[j] - x)
        measure(gaps, origin, only_row, caps, p, keys, spare)
        for i in range(count):
            near[start + i] = keys[0, i] * (1 - ROUNDING)
            far[start + i] = keys[0, half + i] * (1 + ROUNDING)
    least, most = kth_smallest(near, k), kth_smallest(far, k)  # the k-th key lies between these
    count = 0
    for i in range(len(rows)):
        kept[count], sure[count] = rows[i], far[i] < least
        count += near[i] <= most
    return count
