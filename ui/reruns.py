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
from starlette.routing import BaseRoute, Route
from streamlit import runtime

from core import work
from core.turns import Lane, Turn
from core.work import Cancelled, Job, checkpoint, running
from ui import background, session
from ui.own.routes import receiver
from ui.text import Text
from ui.visitor import Visitor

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
    server = runtime.get_instance()
    while True:
        abandoned = [
            job
            for job, visitor in _runs.copy().items()
            if job is not background.job_with(visitor.run_id)
            or not server.is_active_session(visitor.session_id)
        ]
        await asyncio.sleep(GRACE)
        while abandoned:
            abandoned.pop().cancel()


def _cancel(visitor: Visitor, _: Headers, __: bytes) -> Response:
    """Only a run that waits for a result. One that is merely queued would leave an empty page."""
    if (job := background.job_with(visitor.run_id)) and job.is_following:
        job.cancel()
    return Response(status_code=204)


def routes(root: str) -> list[BaseRoute]:
    return [Route(f"{root}/own/cancel", receiver(_cancel), methods=["POST"])]
