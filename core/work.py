"""How heavy work runs: one shared thread pool, progress and cancellation."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from core.arrays import Bytes

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = int(os.environ.get("BOUNDARY_LAB_THREADS") or min(os.cpu_count() or 1, 8))

# Numba's own parallel layer is not safe under a server's threads, so kernels release the GIL and share this.
_pool = ThreadPoolExecutor(max(THREADS - 1, 1), thread_name_prefix="kernel")


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over the pool. The caller works too, so nested calls and a busy pool never make it wait idle."""
    work = list(items)
    results: dict[int, Result] = {}
    unclaimed = iter(range(len(work)))

    def drain() -> None:
        for index in unclaimed:
            checkpoint()
            results[index] = function(work[index])

    helpers = [_pool.submit(copy_context().run, drain) for _ in range(min(THREADS, len(work)) - 1)]
    try:
        drain()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
    for helper in started:
        helper.result()
    return [results[index] for index in range(len(work))]


class Cancelled(Exception):
    """Nobody is waiting for this result any more."""


@dataclass
class Job:
    """A handle on work that runs on another thread."""

    stop: Bytes = field(default_factory=lambda: np.zeros(1, np.uint8))  # kernels poll stop[0]
    progress: float = 0.0

    def cancel(self) -> None:
        self.stop[0] = 1


_job: ContextVar[Job | None] = ContextVar("job", default=None)
_part: ContextVar[tuple[float, float]] = ContextVar("part", default=(0.0, 1.0))  # its start and its width


@contextmanager
def running(job: Job) -> Iterator[Job]:
    """Make `job` the one that fits inside this block report to."""
    token = _job.set(job)
    try:
        yield job
    finally:
        _job.reset(token)


def stop_flag() -> Bytes:
    """The flag to hand to a long kernel. Call `checkpoint` after it, since it may have returned early."""
    return (_job.get() or Job()).stop


def checkpoint(progress: float | None = None) -> None:
    """Report the share of the present job that is done, and leave it if it was cancelled."""
    job = _job.get()
    if job is None:
        return
    if job.stop[0]:
        raise Cancelled
    if progress is not None:
        start, width = _part.get()
        reached = start + width * progress
        # A part may hold several steps that each count from 0, such as a fit and its scoring.
        job.progress = reached if width == 1 else max(job.progress, reached)


@contextmanager
def part(index: int, count: int) -> Iterator[None]:
    """Inside this block, progress is that of one among `count` equal parts of the work. Parts nest."""
    checkpoint(index / count)
    start, width = _part.get()
    token = _part.set((start + width * index / count, width / count))
    try:
        yield
    finally:
        _part.reset(token)
