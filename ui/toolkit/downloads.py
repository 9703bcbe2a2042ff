"""Files that are made when their button is pressed; assets/js/file.js is the other half.

The tab asks for the file and holds that request open, so the work has progress and stops with it. The answer
is a ticket, and the file then comes from an ordinary address, since some WebViews cannot save a blob.
"""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, unquote

import streamlit as st
from cachetools import TTLCache
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from core.tables.remark import excerpt
from ui.engine.memory import MEGABYTE
from ui.engine.text import LANGUAGES, Text
from ui.engine.visitor import Visitor
from ui.toolkit import session
from ui.toolkit.elements import element
from ui.toolkit.receiver import receiver

KEPT_FOR = 30  # seconds; not just once, since a WebView asks and then has its download manager ask again
ROOM = 512 * MEGABYTE
COOKIE = "boundary_lab_download_"  # and the ticket


@dataclass(frozen=True)
class _File:
    name: str
    mime: str
    content: bytes
    secret: str  # in a cookie of the browser that asked, so the address alone opens nothing


_ready: TTLCache[str, _File] = TTLCache(ROOM, KEPT_FOR, getsizeof=lambda file: min(len(file.content), ROOM))
_lock = threading.Lock()


def download_button(
    label: str, make: Callable[[], str | bytes], name: str, mime: str, *, key: str, wide: bool = False
) -> None:
    """`make` runs outside the script, and may call `checkpoint` and `subtask`."""
    with st.container(width="stretch" if wide else "content"):
        element("file", key, {"key": key, "label": label, "wide": wide})
    offer(key, make, name, mime)


def offer(key: str, make: Callable[[], str | bytes], name: str, mime: str) -> None:
    """Let this tab ask for a file, until its next rerun."""

    def answer() -> Response:
        made = make()
        return _ticket_for(name, mime, made.encode(errors="replace") if isinstance(made, str) else made)

    session.current().visitor.downloads[key] = answer


def _make(visitor: Visitor, headers: Headers, _: bytes) -> Response:
    answer = visitor.downloads.get(headers.get("x-download", ""))
    return answer() if answer else PlainTextResponse("The page does not offer this file at present.", 409)


def _send_back(_: Visitor, headers: Headers, content: bytes) -> Response:
    """A file that the browser has made. It is never given a type that a browser would run."""
    return _ticket_for(excerpt(unquote(headers.get("x-name", "file"))), "application/octet-stream", content)


def _ticket_for(name: str, mime: str, content: bytes) -> Response:
    ticket, file = secrets.token_hex(12), _File(name, mime, content, secrets.token_hex(16))
    with _lock:
        _ready[ticket] = file
    response = JSONResponse({"ticket": ticket})
    # With no path, the cookie gets this route's folder, under whatever prefix the app is served.
    response.set_cookie(COOKIE + ticket, file.secret, KEPT_FOR, path=None, httponly=True)
    return response


async def _fetch(request: Request) -> Response:
    ticket = request.path_params["ticket"]
    with _lock:
        file = _ready.get(ticket)
    shown = request.cookies.get(COOKIE + ticket, "").encode(errors="replace")
    if file is None or not secrets.compare_digest(shown, file.secret.encode()):
        return PlainTextResponse("\n".join(Text(lang)("waiting.download_gone") for lang in LANGUAGES), 404)
    name = quote(file.name, safe="")
    headers = {
        "content-disposition": f"attachment; filename=\"{name}\"; filename*=utf-8''{name}",
        "content-encoding": "identity",  # or the event loop would compress it while everyone waits
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
    }
    return Response(file.content, media_type=file.mime, headers=headers)


def drop_expired() -> None:
    with _lock:
        _ready.expire()


def routes() -> list[BaseRoute]:
    return [
        receiver("download", _make),
        receiver("send-back", _send_back),
        Route("/lab/own/file/{ticket}", _fetch),
    ]
