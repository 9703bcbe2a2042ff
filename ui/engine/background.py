"""Runs a request's work off the event loop: in its turn, with progress, and only while someone waits."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from starlette.requests import Request

from core import work
from core.turns import Lane, Turn
from core.work import Cancelled, Job, Result, checkpoint, running
from ui.engine.memory import Underway

# The line decides who computes. Slow work keeps its thread while it gives way, so there must be many.
_threads = ThreadPoolExecutor(1024, thread_name_prefix="work")
_watched: dict[str, Job] = {}  # by the id that the waiting tab knows


def share_the_interpreter() -> None:
    """The event loop gives up the GIL at each read and write, and by default waits 5 ms to get it back."""
    sys.setswitchinterval(0.001)


@contextmanager
def watched(job: Job, work_id: str) -> Iterator[Job]:
    _watched[work_id] = job
    try:
        yield job
    finally:
        if _watched.get(work_id) is job:
            _watched.pop(work_id, None)


def job_with(work_id: str) -> Job | None:
    return _watched.get(work_id)


def progress_of(work_id: str) -> float:
    return job.share_done() if (job := job_with(work_id)) else 0.0


@contextmanager
def job_for(request: Request, work_id: str) -> Iterator[Job]:
    """A job that is cancelled when the browser hangs up. The request's body must have been read."""
    with watched(Job(), work_id) as job:
        hang_up = asyncio.ensure_future(request.receive())
        hang_up.add_done_callback(lambda _: job.cancel())
        try:
            yield job
        finally:
            hang_up.cancel()


async def run(job: Job, compute: Callable[[], Result], lane: Lane = Lane.AWAITED) -> Result:
    """Raises Cancelled. `compute` starts again after any wait for what another job is computing."""
    turn = job.turn = Turn(work.line, lane)
    job.restartable = True

    def attempt() -> Result:
        with turn.in_line(), running(job):
            checkpoint()
            return compute()

    while True:
        try:
            return await asyncio.get_running_loop().run_in_executor(_threads, attempt)
        except Underway as underway:
            other = underway.other
        await follow(job, other.job, asyncio.wrap_future(other.over))


async def follow(job: Job, other: Job, over: asyncio.Future[Any]) -> None:
    """Wait, with no thread, until `other`'s work is over. Raises Cancelled if `job` is cancelled first."""
    with job.following(other):
        cancelled = asyncio.wrap_future(job.cancelled)
        await asyncio.wait([over, cancelled], return_when=asyncio.FIRST_COMPLETED)
        cancelled.cancel()
    if job.stop[0]:
        raise Cancelled
