"""The HTTP routes behind live views: frames, their progress, and the scripts that paint them."""

import asyncio
from pathlib import Path
from typing import Any

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from core.work import Job
from ui.live import warmup
from ui.live.orders import Order, progress_of
from ui.own import routes as own
from ui.sharing import routes as sharing
from ui.text import ASSETS

ROOT = "/lab"
PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
LARGEST_REQUEST = 2**20


async def _frames(request: Request) -> Response:
    # A page from elsewhere cannot send this content type without a preflight, which is never granted.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    if int(request.headers.get("content-length", LARGEST_REQUEST + 1)) > LARGEST_REQUEST:
        return Response(status_code=413)
    try:
        order = Order.read(await request.json())
    except (ValueError, KeyError, TypeError, AttributeError):
        return Response(status_code=400)

    job = Job()
    hang_up = asyncio.ensure_future(request.receive())
    hang_up.add_done_callback(lambda _: job.cancel())
    try:
        packed = await order.fill(job)
    finally:
        hang_up.cancel()
    if packed is None:
        return Response(status_code=204)
    headers = {"content-encoding": "gzip", "cache-control": "no-store"}
    return Response(packed, media_type="application/octet-stream", headers=headers)


async def _progress(request: Request) -> Response:
    state = {"compiled": warmup.progress, "done": progress_of(request.query_params.get("id", ""))}
    return JSONResponse(state, headers={"cache-control": "no-store"})


async def _plotly(_: Request) -> Response:
    # Marked as encoded so that the server does not spend a third of a second zipping it for each visitor.
    return FileResponse(PLOTLY_JS, headers={"content-encoding": "identity", "cache-control": "max-age=86400"})


class _Revalidated(StaticFiles):
    """Browsers check before reusing a script, so an upgrade never mixes old scripts with new frames."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update({"cache-control": "no-cache", "content-encoding": "identity"})
        # Windows' registry may call .js plain text, which browsers refuse to run as a module.
        if str(args[0]).endswith(".js"):
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def routes() -> list[BaseRoute]:
    return [
        Route(f"{ROOT}/frames", _frames, methods=["POST"]),
        Route(f"{ROOT}/progress", _progress),
        Route(f"{ROOT}/plotly.js", _plotly),
        *own.routes(ROOT),
        *sharing.routes(ROOT),
        *(Mount(f"{ROOT}/{name}", _Revalidated(directory=ASSETS / name)) for name in ("js", "vendor")),
    ]
