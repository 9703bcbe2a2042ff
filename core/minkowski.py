"""The Minkowski distance (Σ |a_j − b_j|^p)^(1/p), from a training row b to each query a[:, q] of a block.

The root changes no order, so rows are compared by a *key*: the sum itself, or the distance where p is so
large that the sum could overflow. A comment such as `# 1.` begins a step of the page's Code view.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Floats2D, Ints
from core.fast.neighbours.lanes import LANES, add_powers
from core.kernels import part, step

LARGE_P = 16.0


class Space(NamedTuple):
    """The training rows, and how distance to them is measured."""

    points: Floats2D  # (rows, coordinates)
    caps: Floats  # the widest gap in each coordinate: any two categories are equally far apart
    p: float


@step
def gap(a: float, b: float, cap: float) -> float:
    """|a − b|, up to the cap. A query has NaN in a category's coordinate that does not count for it."""
    size = abs(a - b)
    if cap == np.inf:
        return size
    return (size if size < cap else cap) if a == a else 0.0


@step
def manhattan(a: Floats2D, b: Floats, caps: Floats, d: Floats) -> None:
    # 1. The distance, for p = 1
    for j in range(len(b)):
        b_j, cap = b[j], caps[j]
        for q in range(LANES):
            d[q] += gap(a[j, q], b_j, cap)


@step
def euclidean(a: Floats2D, b: Floats, caps: Floats, d: Floats) -> None:
    # 1. The distance, for p = 2
    for j in range(len(b)):
        b_j, cap = b[j], caps[j]
        for q in range(LANES):
            d[q] += gap(a[j, q], b_j, cap) ** 2


@step
def chebyshev(a: Floats2D, b: Floats, caps: Floats, d: Floats) -> None:
    # 1. The distance, for p = ∞
    for j in range(len(b)):
        b_j, cap = b[j], caps[j]
        for q in range(LANES):
            d[q] = max(d[q], gap(a[j, q], b_j, cap))


@step
def minkowski(a: Floats2D, b: Floats, caps: Floats, p: float, d: Floats, spare: Floats2D) -> None:
    # 1. The distance, for any p
    gaps = spare[0]
    for j in range(len(b)):
        b_j, cap = b[j], caps[j]
        for q in range(LANES):
            gaps[q] = gap(a[j, q], b_j, cap)
        add_powers(d, gaps, p, spare[1])  # d += gaps ** p


@step
def minkowski_of_large_p(a: Floats2D, b: Floats, caps: Floats, p: float, d: Floats) -> None:
    """In units of the widest gap, no power can overflow or vanish."""
    # 1. The distance, for a large p
    chebyshev(a, b, caps, d)
    for q in range(LANES):
        widest, total = d[q], 0.0
        if 0 < widest < np.inf:
            for j in range(len(b)):
                total += (gap(a[j, q], b[j], caps[j]) / widest) ** p
            d[q] = widest * total ** (1 / p)


@part
def measure(
    block: Floats2D, points: Floats2D, rows: Ints, caps: Floats, p: float, keys: Floats2D, spare: Floats2D
) -> None:
    """keys[i, q] = the key from points[rows[i]] to the query block[:, q]. `spare` is (2, LANES)."""
    for i in range(len(rows)):
        b, d = points[rows[i]], keys[i]
        for q in range(LANES):
            d[q] = 0.0
        if p == 1:
            manhattan(block, b, caps, d)
        elif p == 2:
            euclidean(block, b, caps, d)
        elif p == np.inf:
            chebyshev(block, b, caps, d)
        elif p <= LARGE_P:
            minkowski(block, b, caps, p, d, spare)
        else:
            minkowski_of_large_p(block, b, caps, p, d)


def distances_of(keys: Floats, p: float) -> Floats:
    return keys if p > LARGE_P else keys ** (1 / p)
