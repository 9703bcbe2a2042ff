"""Turns plain loops into machine code, which is kept on disk.

A function is compiled before its first call, from its annotations, so they give each array's dimensions.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from core.fast.functions import Compiled, Inner

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function for Python to call. Other kernels may call it too."""
    return cast(Function, Compiled(function, nogil=True))


def inner_kernel(function: Function) -> Function:
    """Compile a function that only kernels call, which saves compiling its entrance from Python."""
    return cast(Function, Inner(function))


def part(function: Function) -> Function:
    """An `inner_kernel` that makes no array.

    It then needs no reference counting, which would cost more than a small node's whole split.
    """
    return cast(Function, Inner(function, _nrt=False))


def step(function: Function) -> Function:
    """A `part` that is merged into its callers. Long loops run faster as parts, with registers to spare."""
    return cast(Function, Inner(function, _nrt=False, forceinline=True))
