"""Scripts, styles and fonts, Streamlit's among them, each compressed once for all visitors."""

import gzip
import threading
from functools import lru_cache
from pathlib import Path

from anyio import to_thread
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from ui.engine.text import ASSETS
from ui.toolkit.streamlit_internals import ICON_FONT, STATIC

# By suffix, because Windows' registry may call a script plain text, which browsers refuse to run as a module.
TEXT_TYPES = {".js": "text/javascript", ".css": "text/css"}
FOR_EVER = "max-age=31536000, immutable"

_compressing = threading.Lock()  # a class arrives all at once


@lru_cache(1024)
def _gzipped(path: Path, _version: str) -> bytes:
    return gzip.compress(path.read_bytes(), mtime=0)


def _gzipped_once(path: Path, version: str) -> bytes:
    with _compressing:
        return _gzipped(path, version)


class _Files(StaticFiles):
    """In gzip, the only compression that browsers accept over a classroom's plain HTTP."""

    def __init__(self, directory: Path, cache_control: str) -> None:
        super().__init__(directory=directory.resolve(), follow_symlink=True)
        self.cache_control = cache_control

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        headers = {"etag": response.headers["etag"], "cache-control": self.cache_control}
        # A stated encoding keeps Streamlit from compressing the file again for each visitor.
        if isinstance(response, FileResponse):
            file = Path(response.path)
            kind = TEXT_TYPES.get(file.suffix)
            if kind and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
                body = await to_thread.run_sync(_gzipped_once, file, headers["etag"])
                headers |= {"content-encoding": "gzip", "vary": "accept-encoding"}
                return Response(body, headers=headers, media_type=kind)
            return FileResponse(file, headers=headers | {"content-encoding": "identity"}, media_type=kind)
        return Response(status_code=response.status_code, headers=headers)


async def _icons(_: Request) -> Response:
    """Streamlit's icon font, less the thousands of icons that it never shows."""
    return FileResponse(ASSETS / "vendor" / "icons.woff2", headers={"cache-control": FOR_EVER})


def routes() -> list[BaseRoute]:
    # Streamlit's names change with their content. Ours are checked before each reuse, so an upgrade never
    # mixes old scripts with new frames.
    return [
        Route(f"/lab/static/{ICON_FONT}", _icons),
        Mount("/lab/static", _Files(STATIC, FOR_EVER)),
        *(Mount(f"/lab/{name}", _Files(ASSETS / name, "no-cache")) for name in ("js", "css", "vendor")),
    ]
