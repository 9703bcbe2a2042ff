"""A run of the Streamlit script as a job: it takes its turn, shows progress, and can be stopped in a fit.

Streamlit itself stops a run only at its next element. assets/js/waiting.js is the other half.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.routing import BaseRoute

from core import work
from core.turns import Lane, Turn
from core.work import Cancelled, Job, checkpoint, running
from ui.engine import background
from ui.engine.text import Text
from ui.engine.visitor import Visitor
from ui.toolkit import session
from ui.toolkit.receiver import receiver
from ui.toolkit.streamlit_internals import is_connected

GRACE = 0.5  # seconds in which the run that replaces another may take over its fit

_runs: dict[Job, Visitor] = {}


@contextmanager
def script_run() -> Iterator[None]:
    visitor, turn = session.current().visitor, Turn(work.line, Lane.RERUN)
    job = Job(turn=turn)
    try:
        with background.watched(job, visitor.run_id), turn.in_line(), running(job):
            _runs[job] = visitor
            checkpoint()
            yield
    except Cancelled:
        st.warning(Text(session.language())("live.cancelled"))
    finally:
        _runs.pop(job, None)


async def stop_abandoned() -> NoReturn:
    """Cancel the runs whose tab has closed, or has started another."""
    while True:
        abandoned = [
            job
            for job, visitor in _runs.copy().items()
            if job is not background.job_with(visitor.run_id) or not is_connected(visitor.session_id)
        ]
        await asyncio.sleep(GRACE)
        while abandoned:
            abandoned.pop().cancel()


def _cancel(visitor: Visitor, _: Headers, __: bytes) -> Response:
    """Only a run that waits for a result. One that is merely queued would leave an empty page."""
    if (job := background.job_with(visitor.run_id)) and job.is_following:
        job.cancel()
    return Response(status_code=204)


def routes() -> list[BaseRoute]:
    return [receiver("cancel", _cancel)]
