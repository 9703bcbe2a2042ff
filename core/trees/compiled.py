"""What the tree kernels share: a way to compile their inner parts, and seeded random draws."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

from core.kernels import Function

# An index that is known not to be negative, which saves a test in the innermost loops.
at = cast(Callable[[Any], int], np.uint64)
# A plain integer. Numba would compile a function again for a constant, or for a narrower integer.
plain = cast(Callable[[Any], int], np.int64)

_INNER: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}


def part(function: Function) -> Function:
    """Compile a function that only kernels call and that makes no array.

    It then needs no reference counting, which would cost more than a small node's whole split.
    """
    return cast(Function, numba.njit(**_INNER)(function))


def step(function: Function) -> Function:
    """A `part` that is merged into its callers. Long loops run faster as parts, with registers to spare."""
    return cast(Function, numba.njit(forceinline=True, **_INNER)(function))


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
