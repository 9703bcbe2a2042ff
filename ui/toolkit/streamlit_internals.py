"""All that we use of Streamlit beyond its documented API. requirements.txt caps its version for these."""

import asyncio
import re
import socket
from pathlib import Path
from typing import Any

import streamlit
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

FOLDERS = ("media", "_stcore")  # of its own routes
HEALTH = "/_stcore/health"
STATIC = Path(streamlit.__file__).parent / "static" / "static"
ICON_FONT = "media/MaterialSymbols-{version}"
OUR_ADDRESS = "window.__streamlit.BACKEND_BASE_URL"  # in JavaScript


def session_id() -> str:
    run = get_script_run_ctx()
    assert run is not None
    return run.session_id


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def close_session(session: str) -> None:
    runtime.get_instance().close_session(session)


def start_tags(folder: str) -> list[str]:
    """The tags of its own HTML that load its scripts and styles, for when `STATIC` is served as `folder`."""
    own = (STATIC.parent / "index.html").read_text("utf-8").replace("./static/", f"{folder}/")
    return re.findall(rf'<(?:link|script)\s[^>]*"{folder}/[^>]*>(?:</script>)?', own)


def element_scripts() -> list[Path]:
    """Those that it loads only on meeting the first of our elements."""
    return list((STATIC / "js").glob("BidiComponent.*.js"))


def send_without_delay() -> None:
    """Call it before the server listens. Connections inherit the option.

    Streamlit makes its socket in a way that leaves Nagle's algorithm on, which holds each small frame for
    40 ms. It offers no handle on that socket, but passes it to the event loop.
    """
    loop = asyncio.get_running_loop()
    create_server = loop.create_server

    async def without_delay(*given: Any, **options: Any) -> asyncio.Server:
        server: asyncio.Server = await create_server(*given, **options)
        for listener in server.sockets:
            if listener.family in (socket.AF_INET, socket.AF_INET6):
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return server

    loop.create_server = without_delay  # type: ignore[method-assign]
