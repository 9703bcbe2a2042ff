"""What the tree kernels share: integer types, and seeded random draws."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from core.kernels import step

# An index that is known not to be negative, which saves a test in the innermost loops.
at = cast(Callable[[Any], int], np.uint64)
# A signed 64-bit integer, from a narrower or an unsigned one, or from a bool.
plain = cast(Callable[[Any], int], np.int64)


@step
def subseed(seed: int, index: int) -> int:
    """The index-th number of the SplitMix64 stream, as 53 bits. Any draw can be had without those before."""
    bits = np.uint64(seed) + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return plain((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))


@step
def uniform(seed: int, index: int) -> float:
    """The index-th draw from [0, 1)."""
    return subseed(seed, index) * 2.0**-53
