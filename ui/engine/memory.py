"""What the server remembers between requests, and how much one fit may take."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from cachetools import LRUCache

from core.data.split import Split
from core.model import Model
from core.problem import Problem
from core.turns import Lane
from core.work import Job, can_restart, checkpoint, present_job, running, signal

Result = TypeVar("Result")
Address = tuple[str, Hashable]  # an owner and a key

MEGABYTE = 2**20
VISITOR_BUDGET = int(os.environ.get("BOUNDARY_LAB_FIT_MB", "1024")) * MEGABYTE
SERVER_BUDGET = 2 * VISITOR_BUDGET  # for all the fits that are running at once
LARGE_SHARE = 0.9  # of that budget
PATIENCE = 120  # seconds; work that waits for memory is refused if no large work ends for this long
LARGE_ENTRY = 16 * MEGABYTE
ENTRY_OVERHEAD = 20_000  # for the key, and the Python objects that `size_of` does not count

EVERYONE = ""  # the owner of what is computed from built-in data

_MISSING = object()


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


@dataclass(frozen=True)
class Computation:
    """A result that is on its way. Whoever needs it follows its job."""

    job: Job
    over: Future[None] = field(default_factory=signal)


class Underway(BaseException):
    """Frees a thread that would only wait. Start the work again once the other is over.

    Like asyncio's CancelledError, it is no failure, and `except Exception` lets it pass.
    """

    def __init__(self, other: Computation) -> None:
        self.other = other


class Memo:
    """Least-recently-used results, bounded in bytes. Identical work that overlaps in time is done once.

    Small and large results have a shelf each, so a class on small data neither fills the room that one big
    fit needs nor pushes that fit out.
    """

    def __init__(self, small: int, large: int) -> None:
        self._shelves: list[LRUCache[Address, tuple[Any, int]]] = [
            LRUCache(capacity, lambda entry: entry[1]) for capacity in (small, large)
        ]
        self._underway: dict[Address, Computation] = {}
        self._lock = threading.RLock()  # a collected visitor is forgotten from whichever thread is running

    def peek(self, owner: str, key: Hashable, default: Any = None) -> Any:
        with self._lock:
            for shelf in self._shelves:
                if (owner, key) in shelf:
                    return shelf[owner, key][0]
        return default

    def get(self, owner: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        while (found := self.peek(owner, key, _MISSING)) is _MISSING:
            checkpoint()
            job, mine = present_job(), Computation(Job(turn=present_job().turn, restartable=can_restart()))
            with job.following(mine.job), job.turn.sharing(mine) if job.turn else nullcontext():
                with self._lock:
                    if (found := self.peek(owner, key, _MISSING)) is not _MISSING:
                        break
                    other = self._underway.setdefault((owner, key), mine)
                if other is mine:
                    return self._compute((owner, key), mine, compute)
            _wait_for(other, job)
        return cast(Result, found)

    def _compute(self, address: Address, mine: Computation, compute: Callable[[], Result]) -> Result:
        try:
            with running(mine.job):
                result = compute()
            size = size_of(result) + ENTRY_OVERHEAD
            shelf = self._shelves[size > LARGE_ENTRY]
            with self._lock:
                if self._underway.get(address) is mine:  # unless its owner was forgotten meanwhile
                    shelf[address] = (result, min(size, int(shelf.maxsize)))
            return result
        finally:
            with self._lock:
                if self._underway.get(address) is mine:
                    del self._underway[address]
            mine.over.set_result(None)

    def forget(self, owner: str) -> None:
        with self._lock:
            places: list[MutableMapping[Address, Any]] = [*self._shelves, self._underway]
            for held in places:
                for address in [address for address in list(held) if address[0] == owner]:
                    held.pop(address, None)


def _wait_for(other: Computation, job: Job) -> None:
    if other.job.turn:
        other.job.turn.hurry(other, job.turn.lane if job.turn else Lane.AWAITED)
    if can_restart():
        raise Underway(other)
    with job.following(other.job):
        job.idle_until(other.over)


results = Memo(small=256 * MEGABYTE, large=VISITOR_BUDGET)

_reserved = 0
_freed = signal()  # replaced each time that it fires
_reserving = threading.Lock()


@contextmanager
def room_for(size: int) -> Iterator[None]:
    """Hold `size` bytes of the server's budget, once the work that has them is done."""
    global _reserved, _freed
    stuck = size > SERVER_BUDGET
    while True:
        with _reserving:
            # Large work leaves some over, so that a small fit never waits for it.
            if _reserved + size <= SERVER_BUDGET * (1 if size <= LARGE_ENTRY else LARGE_SHARE):
                _reserved += size
                break
            freed = _freed
        if stuck:
            needed = size // MEGABYTE
            raise Problem("server_full", f"The server cannot spare {needed} MB now.", needed=needed)
        present_job().idle_until(freed, PATIENCE)
        stuck = not freed.done()
    try:
        yield
    finally:
        with _reserving:
            _reserved -= size
            if size > LARGE_ENTRY or not _reserved:
                freed, _freed = _freed, signal()
                freed.set_result(None)


def reserve(model: Model, split: Split) -> AbstractContextManager[None]:
    """Hold the memory for fitting `model`, or refuse before any of it is allocated."""
    outputs, categories = max(len(split.dataset.classes), 1), int(split.columns.sizes.sum())
    size = model.fit_bytes(len(split.train), split.rows.shape[1], outputs, categories)
    if size > VISITOR_BUDGET:
        needed, budget = size // MEGABYTE, VISITOR_BUDGET // MEGABYTE
        message = f"This fit needs about {needed} MB; the limit is {budget} MB."
        raise Problem("fit_too_large", message, needed=needed, budget=budget)
    return room_for(size)
