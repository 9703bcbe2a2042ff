"""The HTTP routes behind live views: frames, their progress, and the scripts that paint them."""

import asyncio

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from core.work import Job
from ui.live import files, warmup
from ui.live.orders import Order, progress_of
from ui.own import routes as own
from ui.sharing import routes as sharing

ROOT = "/lab"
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


def routes() -> list[BaseRoute]:
    return [
        Route(f"{ROOT}/frames", _frames, methods=["POST"]),
        Route(f"{ROOT}/progress", _progress),
        *own.routes(ROOT),
        *sharing.routes(ROOT),
        *files.routes(ROOT),
    ]
