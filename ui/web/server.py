"""What Streamlit's server is given besides the script: routes, middleware, and work at its start."""

import asyncio
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute

from ui.engine import background
from ui.engine.site import Site
from ui.toolkit import downloads, hosting, streamlit_internals
from ui.web import files, frame_routes, heap, reruns, shell, warmup
from ui.web.departures import clean_up_after_tabs
from ui.web.gate import Gate
from ui.web.paths import Paths


def routes(site: Site) -> list[BaseRoute]:
    return [
        *frame_routes.routes(site),
        *(route for feature in site.features for route in feature.routes(site)),
        *downloads.routes(),
        *reruns.routes(),
        *files.routes(),
        *shell.routes(site),
    ]


def middleware(site: Site) -> list[Middleware]:
    hosting.check_settings()
    return [Middleware(Paths, site.pages.keys()), Middleware(Gate)]


@asynccontextmanager
async def lifespan(site: Site, _: st.App) -> AsyncIterator[None]:
    streamlit_internals.send_without_delay()
    heap.prepare()
    background.share_the_interpreter()
    warmup.start(site)
    if hosting.is_shared():
        hosting.announce()
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an st.App
        address = hosting.invitation(hosting.local_address())
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    departures = asyncio.create_task(clean_up_after_tabs())
    yield
    departures.cancel()
