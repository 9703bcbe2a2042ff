"""Stops what a closed tab was waiting for, and frees what it left behind.

Streamlit lets an expired session lie until another one ends, and its reference cycles until a collection.
"""

import asyncio
import time
from typing import NoReturn

import streamlit as st
from streamlit import runtime

from core import work
from ui import downloads, heap, reruns
from ui.visitor import visitors


async def see_off() -> None:
    """Runs for as long as the server does."""
    await asyncio.gather(reruns.stop_abandoned(), _close_sessions())


async def _close_sessions() -> NoReturn:
    """Close each session that has been away a while, before Streamlit's own time-out puts it out of reach."""
    time_out, server = st.get_option("server.disconnectedSessionTTL"), runtime.get_instance()
    away_since: dict[str, float] = {}
    while True:
        await asyncio.sleep(max(time_out / 4, 0.1))
        now = time.monotonic()
        away = [visitor for visitor in visitors() if not server.is_active_session(visitor.session_id)]
        away_since = {visitor.token: away_since.get(visitor.token, now) for visitor in away}
        gone = [visitor for visitor in away if now - away_since[visitor.token] >= time_out / 2]
        for visitor in gone:
            server.close_session(visitor.session_id)
            visitor.leave()
        downloads.drop_expired()
        if gone or not work.line.turns:  # it holds up whatever is running
            await asyncio.to_thread(heap.give_back)
