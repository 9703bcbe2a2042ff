"""Who is let in: this machine alone, or in a classroom, whoever has its code."""

import ipaddress
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ui import classroom
from ui.text import LANGUAGES, Text

COOKIE = "boundary_lab_code"
# Whatever text reaches a page, the browser fetches nothing from elsewhere.
POLICY = "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'"


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = POLICY
            await send(message)

        answer = None if scope["type"] == "lifespan" else _stop(HTTPConnection(scope))
        await (answer or self.app)(scope, receive, send_with_policy)


def _stop(connection: HTTPConnection) -> ASGIApp | None:
    """What to answer in place of the app, if anything."""
    code = classroom.code()
    admitted = _matches(connection.cookies.get(COOKIE), code) if code else _is_local(connection)
    if connection.scope["type"] == "websocket":
        # Streamlit would judge another origin by asking an outside host for this machine's public address.
        origin = connection.headers.get("origin")
        same_origin = origin is None or origin.partition("://")[2] == connection.headers.get("host")
        return None if admitted and same_origin else WebSocketClose(1008)
    if code and _matches(connection.query_params.get("code"), code):
        return _welcome(connection, code)
    if admitted or connection.url.path == "/_stcore/health":
        return None
    reason = "classroom.needs_code" if code else "classroom.closed"
    return PlainTextResponse("\n".join(Text(lang)(reason) for lang in LANGUAGES), 403)


def _matches(offered: str | None, code: str) -> bool:
    return secrets.compare_digest((offered or "").encode(errors="replace"), code.encode())


def _is_local(connection: HTTPConnection) -> bool:
    try:
        address = ipaddress.ip_address(connection.client.host if connection.client else "")
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _welcome(connection: HTTPConnection, code: str) -> Response:
    """Trade the link's code for a cookie, which frames and the WebSocket then carry."""
    url = connection.url.remove_query_params("code")
    response = RedirectResponse(f"/{url.path.strip('/')}{'?' if url.query else ''}{url.query}", 303)
    response.set_cookie(COOKIE, code, httponly=True, samesite="lax")
    return response
