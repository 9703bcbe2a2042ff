"""Queries travel in blocks. The innermost loops run over a block, and so compile to vector instructions."""

import numpy as np

from core.arrays import Floats
from core.kernels import step

LANES = 64  # queries in a block
TILE = 8  # a block of a plane is TILE × TILE cells


@step
def add_powers(total: Floats, gaps: Floats, p: float, powers: Floats) -> None:
    """total += gaps ** p. Taken one by one, the powers would make the slider for p stutter."""
    if 4 * p == int(4 * p):  # each notch of the slider needs only square roots and products
        whole = int(p)
        for q in range(LANES):
            powers[q] = np.sqrt(gaps[q]) if whole < p else 1.0
        if 2 * p != int(2 * p):
            for q in range(LANES):
                powers[q] = np.sqrt(powers[q]) * (powers[q] if p - whole > 0.5 else 1.0)
        for _ in range(whole):
            for q in range(LANES):
                powers[q] *= gaps[q]
    else:
        for q in range(LANES):  # the cells of a tile share their gaps
            if q >= TILE and gaps[q] == gaps[q - TILE]:
                powers[q] = powers[q - TILE]
            elif q >= 1 and gaps[q] == gaps[q - 1]:
                powers[q] = powers[q - 1]
            else:
                powers[q] = gaps[q] ** p
    for q in range(LANES):
        total[q] += powers[q]
