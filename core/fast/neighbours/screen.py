"""For p = 2 in many dimensions: a rough matrix product rules out most rows before the exact search.

|x − q|² = |x|² − 2·x·q + |q|² is one product in float32. Its rounding error has a known bound, and a row
is dropped only if it is too far by more than that, so the neighbours are exactly those of a full search.
Categories are not spelt out as one-hot columns: counting the codes that differ is several times quicker.
"""

from typing import Annotated

import numpy as np

from core.arrays import Bools2D, Bytes, Float32s2D, Floats, Floats2D, Ints, Ints2D
from core.fast.neighbours.boxes import kth_smallest
from core.fast.neighbours.lanes import LANES
from core.kernels import kernel
from core.work import checkpoint

MAX_COORDINATE = 1e15  # its square fits a float32
MAX_CODES = 255  # categories in a column, and columns of categories: both are counted in a byte
_CELLS = 1 << 18  # of the product, at a time
_RUN = 32  # rough keys that are tested together

Bytes2D = Annotated[Bytes, 2]


class Screen:
    def __init__(self, coordinates: Floats, numeric: Ints, categorical: Ints, unit: float) -> None:
        self.numeric, self.categorical, self.unit = numeric, categorical, unit
        self.codes = np.ascontiguousarray(self._codes(coordinates).T)
        points = coordinates[:, numeric] if len(categorical) else coordinates
        self.centre = points[:: 1 + len(points) // 1024].mean(axis=0)
        self.rows = np.ones((len(points), points.shape[1] + 2), np.float32)  # x, |x|², 1
        centred = np.subtract(points, self.centre, out=self.rows[:, :-2], casting="same_kind")
        self.rows[:, -2] = np.einsum("ij,ij->i", centred, centred)

    def candidates(self, blocks: Floats, k: int) -> list[Ints]:
        """For each block, ascending rows that include the k nearest to each of its queries."""
        coordinates = blocks.swapaxes(1, 2).reshape(-1, blocks.shape[1])
        centred, codes = coordinates[:, self.numeric] - self.centre, self._codes(coordinates)
        squares = (centred**2).sum(axis=1)
        queries = np.column_stack([-2 * centred, np.ones(len(centred)), squares]).astype(np.float32)
        # A rough key is off by at most error × (|x| + |q|)², which is below error × (8|q|² + 2 × key).
        error = (len(self.centre) + 8) * float(np.finfo(np.float32).eps)
        slack, stretch = 16 * error * squares + 1e-30, 1 + 8 * error
        limits, counts = np.full(len(queries), np.inf), np.zeros(len(queries), np.int64)
        room = (8 * k + 64 if len(self.categorical) else 2 * k) + _RUN  # categories tie often
        keys, rows = np.empty((len(queries), room)), np.empty((len(queries), room), np.int64)
        wanted = np.zeros((len(blocks), len(self.rows)), np.bool_)
        step = _CELLS // len(queries) // _RUN * _RUN
        for start in range(0, len(self.rows), step):
            checkpoint()
            rough = queries @ self.rows[start : start + step].T
            if len(self.categorical):
                _add_mismatches(rough, codes, self.codes, start, 2 * self.unit**2)
            _sift(rough, start, k, slack, stretch, limits, counts, keys, rows, wanted)
        return [np.flatnonzero(line) for line in wanted]

    def _codes(self, coordinates: Floats) -> Bytes:
        """An unseen category wraps round to 255. It differs from every row's, and so changes no order."""
        return (coordinates[:, self.categorical] / self.unit).astype(np.int64).astype(np.uint8, order="C")


@kernel
def _add_mismatches(rough: Float32s2D, queries: Bytes2D, codes: Bytes2D, start: int, each: float) -> None:
    """`codes` is (columns, rows), and `rough` is of the rows from `start`."""
    width = rough.shape[1]
    counts = np.zeros(width, np.uint8)
    for query in range(len(rough)):
        for j in range(len(codes)):
            code, column = queries[query, j], codes[j, start : start + width]
            for i in range(width):
                counts[i] += column[i] != code
        for i in range(width):
            rough[query, i] += np.float32(each) * np.float32(counts[i])
            counts[i] = 0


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
