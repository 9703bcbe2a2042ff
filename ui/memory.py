"""What the server remembers between requests, and how much one fit may take."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from cachetools import LRUCache

from core.data.split import Split
from core.model import Model
from core.problem import Problem
from core.work import checkpoint

Result = TypeVar("Result")

MEGABYTE = 2**20
VISITOR_BUDGET = int(os.environ.get("BOUNDARY_LAB_FIT_MB", "1024")) * MEGABYTE
SERVER_BUDGET = 2 * VISITOR_BUDGET  # for all the fits that are running at once
LARGE_ENTRY = 16 * MEGABYTE
ENTRY_OVERHEAD = 20_000  # for the key, and the Python objects that `size_of` does not count

EVERYONE = ""  # the owner of what is computed from built-in data


def size_of(value: object) -> int:
    """The bytes in the arrays, tables and strings that `value` holds."""
    total, seen, waiting = 0, set(), [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            total += item.nbytes + 100
        elif isinstance(item, pd.DataFrame):
            total += 8 * item.size
        elif isinstance(item, bytes | str):
            total += len(item)
        elif isinstance(item, dict):
            waiting.extend(item.values())
        elif isinstance(item, list | tuple):
            waiting.extend(item)
        elif hasattr(item, "__dict__") and not callable(item):
            waiting.extend(vars(item).values())
    return total


class Memo:
    """Least-recently-used results, bounded in bytes. Identical work that overlaps in time is done once.

    Small and large results have a shelf each, so a class on small data neither fills the room that one big
    fit needs nor pushes that fit out.
    """

    def __init__(self, small: int, large: int) -> None:
        self._shelves: list[LRUCache[tuple[str, Hashable], tuple[Any, int]]] = [
            LRUCache(capacity, lambda entry: entry[1]) for capacity in (small, large)
        ]
        self._underway: dict[Hashable, threading.Event] = {}
        self._lock = threading.RLock()  # a collected visitor is forgotten from whichever thread is running

    def get(self, owner: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        key = (owner, key)
        while True:
            with self._lock:
                for shelf in self._shelves:
                    if key in shelf:
                        return cast(Result, shelf[key][0])
                other = self._underway.get(key)
                if other is None:
                    done = self._underway[key] = threading.Event()
                    break
            other.wait(0.1)
            checkpoint()
        try:
            result = compute()
            size = size_of(result) + ENTRY_OVERHEAD
            shelf = self._shelves[size > LARGE_ENTRY]
            with self._lock:
                shelf[key] = (result, min(size, int(shelf.maxsize)))
            return result
        finally:
            with self._lock:
                del self._underway[key]
            done.set()

    def forget(self, owner: str) -> None:
        with self._lock:
            for shelf in self._shelves:
                for key in [key for key in shelf if key[0] == owner]:
                    del shelf[key]


results = Memo(small=256 * MEGABYTE, large=VISITOR_BUDGET)

_reserved = 0
_reserving = threading.Lock()


@contextmanager
def reserve(model: Model, split: Split) -> Iterator[None]:
    """Hold the memory for fitting `model`, or refuse before any of it is allocated."""
    global _reserved
    outputs, categories = max(len(split.dataset.classes), 1), int(split.columns.sizes.sum())
    size = model.fit_bytes(len(split.train), split.rows.shape[1], outputs, categories)
    needed, budget = size // MEGABYTE, VISITOR_BUDGET // MEGABYTE
    if size > VISITOR_BUDGET:
        message = f"This fit needs about {needed} MB; the limit is {budget} MB."
        raise Problem("fit_too_large", message, needed=needed, budget=budget)
    with _reserving:
        if _reserved + size > SERVER_BUDGET:
            raise Problem("server_full", f"The server cannot spare {needed} MB now.", needed=needed)
        _reserved += size
    try:
        yield
    finally:
        with _reserving:
            _reserved -= size
