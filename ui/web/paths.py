"""Brings each request's path to the form that the routes expect."""

from collections.abc import Container

from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ui.toolkit import hosting, streamlit_internals
from ui.web.refusal import refusal

FOLDERS = ("lab", *streamlit_internals.FOLDERS)  # all that is not a page lies in these


class Paths:
    """Under a public address such as /ml/, a proxy may pass that prefix on or take it off. Both work."""

    def __init__(self, app: ASGIApp, pages: Container[str]) -> None:
        self.app, self.pages = app, pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None
        if scope["type"] != "lifespan":
            given = hosting.given_address()
            prefix, path = given.path if given else "", scope["path"]
            # What remains is checked, since the prefix may itself be /lab.
            if path.startswith(f"{prefix}/") and self._is_ours(path.removeprefix(prefix)):
                scope = {**scope, "path": path.removeprefix(prefix)}
            if scope["type"] == "http":
                answer = self._detour(scope["path"], prefix, scope["query_string"].decode("latin-1"))
        await (answer or self.app)(scope, receive, send)

    def _is_ours(self, path: str) -> bool:
        first, slash, rest = path[1:].partition("/")
        return first in FOLDERS if rest else first in self.pages or not (first or slash)

    def _detour(self, path: str, prefix: str, query: str) -> Response | None:
        """Pages lie directly under the app's address, because everything else is found relative to them."""
        first, slash, rest = path[1:].partition("/")
        if path == prefix and first not in self.pages:
            return RedirectResponse(f"{prefix}/?{query}".removesuffix("?"))
        if first in self.pages and slash and not rest:
            return RedirectResponse(f"../{first}?{query}".removesuffix("?"))
        return refusal("no_path", 404) if slash and first not in FOLDERS else None
