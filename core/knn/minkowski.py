"""The Minkowski distance (Σ |a_j − b_j|^p)^(1/p), from one training row to a block of queries at once.

Rows are compared by their *key*, which orders them as the distance does: the sum before its root is taken,
or the distance itself where p is so large that the sum could overflow.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Floats2D, Ints
from core.kernels import part, step

LANES = 64  # queries in a block; the innermost loops run over them, and so compile to vector instructions
TILE = 8  # a block of a plane is TILE × TILE cells
LARGE_P = 16.0
_GROUP = 4


class Space(NamedTuple):
    """The training rows, and how distance to them is measured."""

    points: Floats2D  # (rows, coordinates)
    caps: Floats  # the widest gap in each coordinate: any two categories are equally far apart
    p: float


def distances_of(keys: Floats, p: float) -> Floats:
    return keys if p > LARGE_P else keys ** (1 / p)


@step
def _gap(query: float, point: float, cap: float) -> float:
    """A query has NaN in a coordinate that does not count for it."""
    gap = abs(query - point)
    return (gap if gap < cap else cap) if query == query else 0.0


@step
def _add_squares(total: float, a: float, b: float, c: float, d: float) -> float:
    return total + a * a + b * b + c * c + d * d


@part
def measure(
    block: Floats2D, points: Floats2D, rows: Ints, caps: Floats, p: float, keys: Floats2D, spare: Floats
) -> None:
    """keys[i, lane] = the key from points[rows[i]] to the query block[:, lane]."""
    for i in range(len(rows)):
        for lane in range(LANES):
            keys[i, lane] = 0.0
    # Squares are added four to a pass, in the same order, while those lines of the block are in the cache.
    grouped = len(caps) // _GROUP * _GROUP if p == 2 else 0
    for first in range(0, grouped, _GROUP):
        a, b, c, d = block[first], block[first + 1], block[first + 2], block[first + 3]
        cap_a, cap_b, cap_c, cap_d = caps[first], caps[first + 1], caps[first + 2], caps[first + 3]
        for i in range(len(rows)):
            point, key = points[rows[i]], keys[i]
            at_a, at_b, at_c, at_d = point[first], point[first + 1], point[first + 2], point[first + 3]
            if min(cap_a, cap_b, cap_c, cap_d) == np.inf:  # numbers have no cap and no NaN
                for lane in range(LANES):
                    key[lane] = _add_squares(
                        key[lane], a[lane] - at_a, b[lane] - at_b, c[lane] - at_c, d[lane] - at_d
                    )
            else:
                for lane in range(LANES):
                    gap_a, gap_b = _gap(a[lane], at_a, cap_a), _gap(b[lane], at_b, cap_b)
                    gap_c, gap_d = _gap(c[lane], at_c, cap_c), _gap(d[lane], at_d, cap_d)
                    key[lane] = _add_squares(key[lane], gap_a, gap_b, gap_c, gap_d)
    for i in range(len(rows)):
        for j in range(grouped, len(caps)):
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
            elif 4 * p == int(4 * p):  # products and square roots are far quicker than a power
                whole = int(p)
                for lane in range(LANES):
                    spare[lane] = np.sqrt(_gap(block[j, lane], x, cap)) if whole < p else 1.0
                if 2 * p != int(2 * p):
                    for lane in range(LANES):
                        spare[lane] = np.sqrt(spare[lane]) * (spare[lane] if p - whole > 0.5 else 1.0)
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
