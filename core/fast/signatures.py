"""Reads Numba's types from a function's annotations."""

from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types

Signature = tuple[Any, ...]  # the Numba type of each argument

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


def declared_signature(function: Callable[..., Any]) -> Signature:
    hints = get_type_hints(function, include_extras=True)
    return tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")


def _numba_type(hint: Any) -> Any:
    """`Annotated` adds an array's number of dimensions, or the dtype of a record or an array of records."""
    hint, detail = get_args(hint) if get_origin(hint) is Annotated else (hint, 1)
    if isinstance(detail, np.dtype):
        record = numba.from_dtype(detail)
        return record if hint is Any else types.Array(record, 1, "C")
    if hint in _SCALARS:
        return _SCALARS[hint]
    if get_origin(hint) is tuple:
        return types.BaseTuple.from_types([_numba_type(item) for item in get_args(hint)])
    if hasattr(hint, "_fields"):
        return types.BaseTuple.from_types(declared_signature(hint), hint)
    element = get_args(hint)[-1]  # NDArray[T] stands for ndarray[shape, dtype[T]], or in newer NumPy keeps T
    (element,) = get_args(element) or (element,)
    return types.Array(numba.from_dtype(np.dtype(element)), detail, "C")
