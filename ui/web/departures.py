"""Stops what a closed tab was waiting for, and frees what it left behind.

Streamlit lets an expired session lie until another one ends, and its reference cycles until a collection.
"""

import asyncio
import time
from typing import NoReturn

import streamlit as st

from core import work
from ui.engine.visitor import visitors
from ui.toolkit import downloads
from ui.toolkit.streamlit_internals import close_session, is_connected
from ui.web import heap, reruns


async def clean_up_after_tabs() -> None:
    """Runs for as long as the server does."""
    await asyncio.gather(reruns.stop_abandoned(), _close_sessions())


async def _close_sessions() -> NoReturn:
    """Close each session that has been away a while, before Streamlit's own time-out puts it out of reach."""
    time_out = st.get_option("server.disconnectedSessionTTL")
    away_since: dict[str, float] = {}
    while True:
        await asyncio.sleep(max(time_out / 4, 0.1))
        now = time.monotonic()
        away = [visitor for visitor in visitors() if not is_connected(visitor.session_id)]
        away_since = {visitor.token: away_since.get(visitor.token, now) for visitor in away}
        gone = [visitor for visitor in away if now - away_since[visitor.token] >= time_out / 2]
        for visitor in gone:
            close_session(visitor.session_id)
            visitor.leave()
        downloads.drop_expired()
        if gone or not work.line.turns:  # it holds up whatever is running
            await asyncio.to_thread(heap.give_back)
