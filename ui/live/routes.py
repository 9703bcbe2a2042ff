"""The HTTP routes behind live views: frames, their progress, and the scripts that paint them."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from core.work import Cancelled, Job, checkpoint, running
from ui.live import warmup
from ui.live.frames import frame
from ui.live.wire import pack
from ui.own import routes as own
from ui.page import PAGES
from ui.scene import Scene
from ui.sharing import routes as sharing
from ui.text import ASSETS
from ui.visitor import visitor_with

ROOT = "/lab"
PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
MOST_AHEAD = 32
LARGEST_REQUEST = 2**20

_now = ThreadPoolExecutor(24, thread_name_prefix="frame")
_ahead = ThreadPoolExecutor(1, thread_name_prefix="ahead")
_awaited: dict[str, Job] = {}  # the frames that someone is waiting to see, by the id that their tab made up


@dataclass(frozen=True)
class Order:
    """One frame of some views; or, `ahead` of the hand, one for each of those values of the main slider."""

    scene: Scene
    views: tuple[str, ...]
    ahead: tuple[str, ...]

    @classmethod
    def read(cls, body: Any) -> Self:
        page = PAGES[body["page"]]
        query = {name: str(text) for name, text in body["query"].items() if name in page.params}
        views = tuple(name for name in page.views if name in body["views"])
        ahead = tuple(map(str, body.get("ahead", ())))[:MOST_AHEAD]
        return cls(Scene(page, query, visitor_with(str(body.get("visitor")))), views, ahead)

    def fill(self) -> bytes:
        if not self.ahead:
            return pack([frame(self.scene, self.views)])
        key = (self.scene.page.name, tuple(sorted(self.scene.query.items())), self.views, self.ahead)
        return self.scene.remember(key, self._sweep)

    def _sweep(self) -> bytes:
        frames = []
        for value in self.ahead:
            while _awaited:  # frames that nobody has asked to see yet give way to those that someone has
                checkpoint()
                time.sleep(0.02)
            checkpoint()
            frames.append(frame(self.scene.but(None, **{self.scene.page.main: value}), self.views))
        return pack(frames)


async def _frames(request: Request) -> Response:
    # A page from elsewhere cannot send this content type without a preflight, which is never granted.
    if request.headers.get("content-type") != "application/json":
        return Response(status_code=415)
    if int(request.headers.get("content-length", LARGEST_REQUEST + 1)) > LARGEST_REQUEST:
        return Response(status_code=413)
    try:
        body = await request.json()
        order, ticket = Order.read(body), str(body["id"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return Response(status_code=400)

    job = Job()

    def work() -> bytes | None:
        try:
            with running(job):
                checkpoint()
                return order.fill()
        except Cancelled:
            return None

    if not order.ahead:
        _awaited[ticket] = job
    hang_up = asyncio.ensure_future(request.receive())
    hang_up.add_done_callback(lambda _: job.cancel())
    try:
        packed = await asyncio.wrap_future((_ahead if order.ahead else _now).submit(work))
    finally:
        hang_up.cancel()
        _awaited.pop(ticket, None)
    if packed is None:
        return Response(status_code=204)
    headers = {"content-encoding": "gzip", "cache-control": "no-store"}
    return Response(packed, media_type="application/octet-stream", headers=headers)


async def _progress(request: Request) -> Response:
    job = _awaited.get(request.query_params.get("id", ""))
    state = {"compiled": warmup.progress, "done": job.progress if job else 0}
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
