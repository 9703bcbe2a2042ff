"""What surrounds every page: navigation, language, style, and the server that holds them."""

import asyncio
import gc
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.middleware import Middleware

from core.problem import Problem
from ui import background, bridge, heap, hosting, session
from ui.controls import control
from ui.departures import see_off
from ui.experiments import bench
from ui.gate import Gate
from ui.lessons import navigation
from ui.live import warmup
from ui.own import choices, review
from ui.page import PAGES
from ui.paths import Paths
from ui.sharing import menu
from ui.text import ASSETS, Text, plain

ICON = ASSETS / "icon.svg"


def draw() -> None:
    """One run of the Streamlit script."""
    st.set_page_config(layout="wide", page_icon=ICON, initial_sidebar_state=280)
    state = session.current()
    choices.take_edits()  # first, since what the tab reports may have come after them
    bridge.hear()
    # The page is known only after st.navigation, whose titles need the language; so that is read first.
    t = Text(session.language())
    first = next(iter(PAGES))
    state.links = {
        name: st.Page(_drawn_below, title=t(f"{name}.nav"), url_path=name, default=name == first)
        for name in PAGES
    }
    link = st.navigation(list(state.links.values()), position="top")
    routed = PAGES[link.url_path or first]
    session.on("back", navigation.go_back)
    if not state.knows_tab:
        navigation.follow(routed, st.query_params.to_dict())
    page = bridge.page_to_draw(routed)
    scene = bridge.open_scene(page)
    bench.keep_log()
    if scene["projector"]:
        st.html(ASSETS / "css" / "projector.css")
    arranged = navigation.arranged(scene)
    menu.header_buttons(arranged)
    st.set_page_config(page_title=f"{scene.t('title')} · Boundary Lab")
    with st.sidebar:
        control(scene, "lang", labelled=False)
    navigation.draw_bar(scene)
    review.above_page(scene)
    try:
        page.draw(arranged)
    except Problem as problem:
        st.warning(plain(scene.t.problem(problem)))


def _drawn_below() -> None:
    """Streamlit only routes; `draw` draws the page that it picks."""


def middleware() -> list[Middleware]:
    hosting.check_settings()
    return [Middleware(Paths), Middleware(Gate)]


def _send_without_delay() -> None:
    """Streamlit's listening socket leaves Nagle's algorithm on, which holds each small frame for 40 ms.

    It offers no handle on that socket, so the collector finds it. Connections inherit the option.
    """
    for found in gc.get_objects():
        if type(found) is socket.socket and found.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):  # one that is closed
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    _send_without_delay()
    heap.prepare()
    background.share_the_interpreter()
    warmup.start()
    if hosting.is_shared():
        hosting.announce()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an st.App
        address = hosting.invitation(hosting.local_address())
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    departures = asyncio.create_task(see_off())
    yield
    departures.cancel()
