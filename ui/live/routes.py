"""The HTTP routes behind live views: frames, their progress, and the scripts that paint them."""

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from core.data.json_text import read_json
from core.problem import Problem
from ui import background, downloads, reruns
from ui.live import files, warmup
from ui.live.orders import Order
from ui.own import routes as own
from ui.sharing import routes as sharing

ROOT = "/lab"
LARGEST_REQUEST = 2**20


async def _frames(request: Request) -> Response:
    headers = request.headers
    # A page from elsewhere cannot send this content type without a preflight, which is never granted.
    if headers.get("content-type") != "application/json":
        return PlainTextResponse("The request's content type must be application/json.", 415)
    if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
        return PlainTextResponse("The request must state its content length.", 411)
    if int(headers["content-length"]) > LARGEST_REQUEST:
        return PlainTextResponse(f"The request is over the limit of {LARGEST_REQUEST:,} bytes.", 413)
    try:
        order = Order.read(read_json(await request.body()))
    except Problem as problem:
        return PlainTextResponse(str(problem), 400)
    except (ValueError, ClientDisconnect):
        return PlainTextResponse("The request is cut short, or is not JSON.", 400)

    with background.job_for(request, order.id) as job:
        packed = await order.fill(job)
    if packed is None:
        return Response(status_code=204)
    encoded = {"content-encoding": "gzip", "cache-control": "no-store"}
    return Response(packed, media_type="application/octet-stream", headers=encoded)


async def _progress(request: Request) -> Response:
    state = {"compiled": warmup.progress, "done": background.progress_of(request.query_params.get("id", ""))}
    return JSONResponse(state, headers={"cache-control": "no-store"})


def routes() -> list[BaseRoute]:
    return [
        Route(f"{ROOT}/frames", _frames, methods=["POST"]),
        Route(f"{ROOT}/progress", _progress),
        *own.routes(ROOT),
        *sharing.routes(ROOT),
        *downloads.routes(ROOT),
        *reruns.routes(ROOT),
        *files.routes(ROOT),
    ]
