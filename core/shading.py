"""A surface of probabilities, reduced to one byte a cell."""

import numpy as np

from core.arrays import Bytes, Floats2D, Ints
from core.kernels import kernel

TIED = 0
TIE_TOLERANCE = 1e-12


@kernel
def shade(probabilities: Floats2D, winners: Ints, levels: int) -> Bytes:
    """Per cell, 1 + winner × levels + confidence, from 0 at chance to levels − 1 at certainty; or TIED."""
    n_cells, n_classes = probabilities.shape
    chance = 1 / max(n_classes, 2)
    shades = np.empty(n_cells, np.uint8)
    for cell in range(n_cells):
        winner = winners[cell]
        best = probabilities[cell, winner]
        confidence = int((best - chance) / (1 - chance) * levels)
        shades[cell] = 1 + winner * levels + min(max(confidence, 0), levels - 1)
        for other in range(n_classes):
            if other != winner and abs(probabilities[cell, other] - best) <= TIE_TOLERANCE:
                shades[cell] = TIED
    return shades
