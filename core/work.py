"""How heavy work runs: one shared thread pool, progress and cancellation."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from core.arrays import Bytes
from core.turns import SLOW, Line, Turn

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = int(os.environ.get("BOUNDARY_LAB_THREADS") or min(os.cpu_count() or 1, 8))

# Numba's own parallel layer is not safe under a server's threads, so kernels release the GIL and share this.
_pool = ThreadPoolExecutor(max(THREADS - 1, 1), thread_name_prefix="kernel")
line = Line(places=max(THREADS // 2, 2))


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over the pool. The caller works too, so nested calls and a busy pool never make it wait idle."""
    work = list(items)
    results: dict[int, Result] = {}
    unclaimed = iter(range(len(work)))

    def drain() -> None:
        for index in unclaimed:
            checkpoint()
            results[index] = function(work[index])

    idle_cores = THREADS - max(line.places_taken(), 1)
    helpers = [_pool.submit(copy_context().run, drain) for _ in range(min(idle_cores, len(work) - 1))]
    try:
        drain()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
    for helper in started:
        helper.result()
    return [results[index] for index in range(len(work))]


class Cancelled(Exception):
    """Nobody is waiting for this result any more."""


def signal() -> Future[None]:
    """An event that threads and coroutines can both wait for. A waiter that gives up cannot cancel it."""
    future: Future[None] = Future()
    future.set_running_or_notify_cancel()
    return future


_links = threading.RLock()  # guards who follows whom


@dataclass(eq=False)
class Job:
    """A handle on work that runs on another thread. If others follow it, it stops with the last of them."""

    stop: Bytes = field(default_factory=lambda: np.zeros(1, np.uint8))  # kernels poll stop[0]
    progress: float = 0.0
    turn: Turn | None = None  # without one, it never gives way
    restartable: bool = False  # whether its caller can begin it again, and little would be lost
    cancelled: Future[None] = field(default_factory=signal)
    _followers: set["Job"] = field(default_factory=set, repr=False)
    _followed: tuple["Job", float, float] | None = field(default=None, repr=False)  # as which part of this

    def cancel(self) -> None:
        with _links:
            if self.stop[0]:
                return
            self.stop[0] = 1
            self._unfollow()
        self.cancelled.set_result(None)
        if self.turn:
            self.turn.wake()

    @property
    def is_following(self) -> bool:
        return self._followed is not None

    def share_done(self) -> float:
        """Its progress, with that of the work that it follows."""
        if (followed := self._followed) is None:
            return self.progress
        other, start, width = followed
        return max(self.progress * (width < 1), start + width * other.share_done())

    @contextmanager
    def following(self, other: "Job") -> Iterator[None]:
        """Inside this block, this job needs `other`'s result."""
        with _links:
            self._followed = (other, *_subtask.get())
            other._followers.add(self)
            if self.stop[0]:
                self._unfollow()
        try:
            yield
        finally:
            with _links:
                self.progress = self.share_done()
                self._unfollow()
                self._followed = None

    def _unfollow(self) -> None:
        if self._followed:
            other = self._followed[0]
            other._followers.discard(self)
            if not other._followers:
                other.cancel()

    def idle_until(self, event: Future[Any], timeout: float | None = None) -> None:
        """Block this thread, and let other work have its place meanwhile."""
        with self.turn.aside() if self.turn else nullcontext():
            wait([event, self.cancelled], timeout, FIRST_COMPLETED)
        checkpoint()


_job: ContextVar[Job | None] = ContextVar("job", default=None)
_subtask: ContextVar[tuple[float, float]] = ContextVar(
    "subtask", default=(0.0, 1.0)
)  # its start and its width


@contextmanager
def running(job: Job) -> Iterator[Job]:
    """Make `job` the one that fits inside this block report to."""
    outer_job, outer_subtask = _job.set(job), _subtask.set((0.0, 1.0))
    try:
        yield job
    finally:
        _job.reset(outer_job)
        _subtask.reset(outer_subtask)


def present_job() -> Job:
    return _job.get() or Job()


def can_restart() -> bool:
    """Not once some of the job's subtasks are done, since those would be lost."""
    return present_job().restartable and _subtask.get()[0] == 0


def expect_long() -> None:
    """Say that the present job will take seconds, so that it need not prove it at quick work's cost."""
    if turn := present_job().turn:
        turn.fall_back(2 * SLOW)
    checkpoint()


def working_time() -> float:
    """A clock in seconds that stands still while the present job gives way."""
    turn = present_job().turn
    return turn.used(turn.line.clock()) if turn else time.perf_counter()


def stop_flag() -> Bytes:
    """The flag to hand to a long kernel. Call `checkpoint` after it, since it may have returned early."""
    return present_job().stop


def checkpoint(progress: float | None = None) -> None:
    """Report the share of the present job that is done, give way to quicker work, and leave if cancelled."""
    job = _job.get()
    if job is None:
        return
    if job.turn:
        job.turn.wait(job.stop.any)
    if job.stop[0]:
        raise Cancelled
    if progress is not None:
        start, width = _subtask.get()
        reached = start + width * progress
        # A subtask may hold several steps that each count from 0, such as a fit and its scoring.
        job.progress = reached if width == 1 else max(job.progress, reached)


@contextmanager
def subtask(index: int, count: int) -> Iterator[None]:
    """Inside this block, progress is that of one among `count` equal subtasks. They nest."""
    checkpoint(index / count)
    start, width = _subtask.get()
    token = _subtask.set((start + width * index / count, width / count))
    try:
        yield
    finally:
        _subtask.reset(token)
