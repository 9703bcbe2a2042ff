"""For p = 2 in many dimensions: a rough matrix product rules out most rows before the exact search.

|x − q|² = |x|² − 2·x·q + |q|² is one product in float32. Its rounding error has a known bound, and a row
is dropped only if it is too far by more than that, so the neighbours are exactly those of a full search.
"""

import numpy as np

from core.arrays import Bools2D, Float32s2D, Floats, Floats2D, Ints, Ints2D
from core.kernels import kernel
from core.knn.boxes import kth_smallest
from core.knn.minkowski import LANES
from core.work import checkpoint

MAX_COORDINATE = 1e15  # its square fits a float32
_CELLS = 1 << 18  # of the product, at a time
_RUN = 32  # rough keys that are tested together


class Screen:
    def __init__(self, points: Floats) -> None:
        self.centre = points[:: 1 + len(points) // 1024].mean(axis=0)
        self.rows = np.ones((len(points), points.shape[1] + 2), np.float32)  # x, |x|², 1
        centred = np.subtract(points, self.centre, out=self.rows[:, :-2], casting="same_kind")
        self.rows[:, -2] = np.einsum("ij,ij->i", centred, centred)

    def candidates(self, blocks: Floats, k: int) -> list[Ints]:
        """For each block, ascending rows that include the k nearest to each of its queries."""
        centred = blocks.swapaxes(1, 2).reshape(-1, len(self.centre)) - self.centre
        squares = (centred**2).sum(axis=1)
        queries = np.column_stack([-2 * centred, np.ones(len(centred)), squares]).astype(np.float32)
        # A rough key is off by at most error × (|x| + |q|)², which is below error × (8|q|² + 2 × key).
        error = (len(self.centre) + 8) * float(np.finfo(np.float32).eps)
        slack, stretch = 16 * error * squares + 1e-30, 1 + 8 * error
        limits, counts = np.full(len(queries), np.inf), np.zeros(len(queries), np.int64)
        keys, rows = np.empty((len(queries), 2 * k + _RUN)), np.empty((len(queries), 2 * k + _RUN), np.int64)
        wanted = np.zeros((len(blocks), len(self.rows)), np.bool_)
        step = _CELLS // len(queries) // _RUN * _RUN
        for start in range(0, len(self.rows), step):
            checkpoint()
            rough = queries @ self.rows[start : start + step].T
            _sift(rough, start, k, slack, stretch, limits, counts, keys, rows, wanted)
        return [np.flatnonzero(line) for line in wanted]


@kernel
def _sift(
    rough: Float32s2D,
    start: int,
    k: int,
    slack: Floats,
    stretch: float,
    limits: Floats,
    counts: Ints,
    keys: Floats2D,
    rows: Ints2D,
    wanted: Bools2D,
) -> None:
    """Each query gathers the rows within its limit, and tightens the limit whenever it has gathered many."""
    width, room = rough.shape[1], keys.shape[1] - _RUN
    for query in range(len(rough)):
        limit, count = limits[query], counts[query]
        for first in range(0, width, _RUN):
            size, hits = min(_RUN, width - first), False
            for i in range(size):
                hits |= rough[query, np.uint64(first + i)] <= np.float32(limit)
            for i in range(first, first + size if hits else first):
                key = rough[query, np.uint64(i)]
                keys[query, np.uint64(count)], rows[query, np.uint64(count)] = abs(key), start + i
                count += key <= limit
            last = start + first + size == wanted.shape[1]
            if count < room and not last:
                continue
            if count >= k:
                limit = min(limit, (kth_smallest(keys[query, :count], k) + slack[query]) * stretch)
            gathered, count = count, 0
            for i in range(gathered):
                keys[query, count], rows[query, count] = keys[query, i], rows[query, i]
                count += keys[query, i] <= limit
            if last or count >= room:  # ties that leave no room are passed on as they are
                for i in range(count):
                    wanted[query // LANES, rows[query, i]] = True
                count = 0
        limits[query], counts[query] = limit, count
