"""Who is let in: this machine alone, whoever has the classroom's code, or everyone."""

import secrets
import unicodedata
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.datastructures import URL, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ui.toolkit import hosting
from ui.toolkit.streamlit_internals import HEALTH
from ui.web.refusal import ask_for_code, refusal

COOKIE = "boundary_lab_code"
# Whatever text reaches a page, the browser fetches nothing from elsewhere.
POLICY = "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'"
VOUCH = "/lab/vouch"


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["content-security-policy"] = POLICY
            await send(message)

        answer: ASGIApp | None = None if scope["type"] == "lifespan" else _stop(HTTPConnection(scope))
        if scope["type"] == "websocket":
            answer = answer and WebSocketClose(1008)
            # Streamlit would judge the origin again, by asking an outside host for this machine's address.
            del MutableHeaders(scope=scope)["origin"]
        await (answer or self.app)(scope, receive, send_with_policy)


def _stop(connection: HTTPConnection) -> Response | None:
    """What to answer in place of the app, if anything."""
    if connection.url.path == HEALTH:
        return None
    if not hosting.is_shared() and not _is_local(connection):
        return refusal("closed")
    opening = connection.scope["type"] == "http" and connection.scope.get("method", "GET") == "GET"
    if not opening and (origin := connection.headers.get("origin")) and not _is_ours(origin, connection):
        return refusal("other_origin", origin=origin[:100])
    if not hosting.code():
        return None
    if opening and _is_code(connection.query_params.get("code")):
        return _welcome(connection)
    admitted = _is_code(connection.cookies.get(COOKIE))
    if connection.url.path == VOUCH:
        return _vouch(connection, admitted)
    if admitted:
        return None
    if opening and "code" not in connection.query_params and _may_be_the_teacher(connection):
        return _ask_loopback("127.0.0.1", str(connection.url))
    return ask_for_code(connection.query_params)


def _is_local(connection: HTTPConnection) -> bool:
    """By its name too, since another site may point a name of its own at this machine."""
    host = connection.url.hostname
    named = hosting.is_loopback(host) or host in st.get_option("server.allowedHosts")
    return named and hosting.is_loopback(connection.client and connection.client.host)


def _is_ours(origin: str, connection: HTTPConnection) -> bool:
    """A proxy may have rewritten the Host, so the address that visitors use counts too."""
    given = hosting.given_address() if hosting.is_shared() else None
    hosts = [connection.headers.get("host"), given and given.netloc]
    return origin.partition("://")[2] in hosts


def _is_code(offered: str | None) -> bool:
    """As a phone may type it: in capitals, in full-width letters, or with a space after it."""

    def folded(text: str) -> bytes:
        return unicodedata.normalize("NFKC", text).strip().casefold().encode(errors="replace")

    return secrets.compare_digest(folded(offered or ""), folded(hosting.code()))


def _welcome(connection: HTTPConnection) -> Response:
    """Trade the link's code for a cookie, which frames and the WebSocket then carry.

    Neither the redirect nor the cookie names a folder, so both keep to the one that the browser is in.
    """
    url, given = connection.url.remove_query_params("code"), hosting.given_address()
    page = quote(url.path.rpartition("/")[2])
    response = RedirectResponse(f"./{page}?{url.query}".removesuffix("?"), 303)
    secure = url.scheme == "https" or bool(given and given.scheme == "https")
    response.set_cookie(COOKIE, hosting.code(), path=None, secure=secure, httponly=True, samesite="lax")
    return response


# A teacher's cookie is for 127.0.0.1 or localhost, and a student hands in an address under another name.
# Coming from this machine proves nothing, as a proxy does so too. So the browser is sent to fetch its proof.


def _may_be_the_teacher(connection: HTTPConnection) -> bool:
    client, server = connection.client and connection.client.host, connection.scope.get("server") or [""]
    return (
        (hosting.is_loopback(client) or client == server[0])
        and hosting.is_loopback(URL(hosting.local_address()).hostname)
        and _is_direct(connection.url)
    )


def _is_direct(url: URL) -> bool:
    """Whether this is one of the addresses that students are given, on this process's own port."""
    ours = [URL(address).netloc for address in hosting.addresses()]
    direct = URL(hosting.direct_address(url.hostname or ""))
    return (
        url.netloc in ours and url.netloc == direct.netloc and url.hostname not in ("127.0.0.1", "localhost")
    )


def _ask_loopback(name: str, wanted: str) -> Response:
    return RedirectResponse(f"{hosting.direct_address(name)}{VOUCH}?{urlencode({'for': wanted})}", 303)


def _vouch(connection: HTTPConnection, admitted: bool) -> Response:
    """Back to the address that was wanted: with the code, or with an empty one, which ends the asking."""
    try:
        wanted = URL(connection.query_params.get("for", ""))
        ours = _is_direct(wanted) and wanted.scheme == connection.url.scheme
    except ValueError:
        ours = False
    if not ours:
        return refusal("no_path", 404)
    if not admitted and connection.url.hostname == "127.0.0.1":
        return _ask_loopback("localhost", str(wanted))
    return RedirectResponse(wanted.include_query_params(code=hosting.code() if admitted else ""), 303)
