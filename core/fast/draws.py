"""Seeded random draws for kernels."""

import numpy as np

from core.fast.integers import signed
from core.kernels import step


@step
def subseed(seed: int, index: int) -> int:
    """The index-th number of the SplitMix64 stream, as 53 bits. Any draw can be had without those before."""
    bits = np.uint64(seed) + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return signed((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))


@step
def uniform(seed: int, index: int) -> float:
    """The index-th draw from [0, 1)."""
    return subseed(seed, index) * 2.0**-53
