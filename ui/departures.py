"""Frees what a closed tab left behind.

Streamlit lets an expired session lie until another one ends, and its reference cycles until a collection.
"""

import asyncio
import time
from typing import NoReturn

import streamlit as st
from streamlit import runtime

from ui.visitor import visitors


async def see_off() -> NoReturn:
    """Close each session that has been away a while, before Streamlit's own time-out puts it out of reach."""
    time_out, server = st.get_option("server.disconnectedSessionTTL"), runtime.get_instance()
    away_since: dict[str, float] = {}
    while True:
        await asyncio.sleep(max(time_out / 4, 0.1))
        now = time.monotonic()
        away = [visitor for visitor in visitors() if not server.is_active_session(visitor.session_id)]
        away_since = {visitor.token: away_since.get(visitor.token, now) for visitor in away}
        for visitor in away:
            if now - away_since[visitor.token] >= time_out / 2:
                server.close_session(visitor.session_id)
                visitor.leave()
