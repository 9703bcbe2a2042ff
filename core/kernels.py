"""Turns plain loops into machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile plain loops to machine code, cached on disk. Call each kernel with one set of types."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def inline(function: Function) -> Function:
    """A small step of a kernel, compiled into its callers."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
