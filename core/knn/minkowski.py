"""The Minkowski distance (Σ |a_j − b_j|^p)^(1/p), from one training row to a block of queries at once.

Rows are compared by their *key*, which orders them as the distance does: the sum before its root is taken,
or the distance itself where p is so large that the sum could overflow.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.work import inline, kernel

LANES = 64  # queries in a block; the innermost loops run over them, and so compile to vector instructions
TILE = 8  # a block of a plane is TILE × TILE cells
LARGE_P = 16.0


class Space(NamedTuple):
    """The training rows, and how distance to them is measured."""

    points: Floats  # (rows, coordinates)
    caps: Floats  # the widest gap in each coordinate: any two categories are equally far apart
    p: float


def distances_of(keys: Floats, p: float) -> Floats:
    return keys if p > LARGE_P else keys ** (1 / p)


@inline
def _gap(query: float, point: float, cap: float) -> float:
    """A query has NaN in a coordinate that does not count for it."""
    gap = abs(query - point)
    return (gap if gap < cap else cap) if query == query else 0.0


@kernel
def measure(
    block: Floats, points: Floats, rows: Ints, caps: Floats, p: float, keys: Floats, spare: Floats
) -> None:
    """keys[i, lane] = the key from points[rows[i]] to the query block[:, lane]."""
    for i in range(len(rows)):
        for lane in range(LANES):
            keys[i, lane] = 0.0
        for j in range(len(caps)):
            x, cap = points[rows[i], j], caps[j]
            if p == 2:
                for lane in range(LANES):
                    gap = _gap(block[j, lane], x, cap)
                    keys[i, lane] += gap * gap
            elif p == 1:
                for lane in range(LANES):
                    keys[i, lane] += _gap(block[j, lane], x, cap)
            elif p > LARGE_P:
                for lane in range(LANES):
                    gap = _gap(block[j, lane], x, cap)
                    keys[i, lane] = gap if gap > keys[i, lane] else keys[i, lane]
            elif 2 * p == int(2 * p):  # products and a square root are far quicker than a power
                whole = int(p)
                for lane in range(LANES):
                    spare[lane] = np.sqrt(_gap(block[j, lane], x, cap)) if whole < p else 1.0
                for _ in range(whole):
                    for lane in range(LANES):
                        spare[lane] *= _gap(block[j, lane], x, cap)
                for lane in range(LANES):
                    keys[i, lane] += spare[lane]
            else:
                for lane in range(LANES):  # the cells of a tile share their coordinates, and so their powers
                    if lane >= TILE and block[j, lane] == block[j, lane - TILE]:
                        spare[lane] = spare[lane - TILE]
                    elif lane >= 1 and block[j, lane] == block[j, lane - 1]:
                        spare[lane] = spare[lane - 1]
                    else:
                        spare[lane] = _gap(block[j, lane], x, cap) ** p
                    keys[i, lane] += spare[lane]
        if LARGE_P < p < np.inf:  # in units of the widest gap, no power can overflow or vanish
            for lane in range(LANES):
                widest, total = keys[i, lane], 0.0
                if 0 < widest < np.inf:
                    for j in range(len(caps)):
                        share = _gap(block[j, lane], points[rows[i], j], caps[j]) / widest
                        total += share**p if share < 1 else 1.0
                    keys[i, lane] = widest * total ** (1 / p)
