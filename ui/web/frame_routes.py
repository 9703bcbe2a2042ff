"""The HTTP routes behind live views: frames, and their progress."""

from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from core.data.json_text import read_json
from core.problem import Problem
from ui.engine import background
from ui.engine.site import Site
from ui.web import warmup
from ui.web.frame_requests import FrameRequest

LARGEST_REQUEST = 2**20


async def _frames(site: Site, request: Request) -> Response:
    headers = request.headers
    # A page from elsewhere cannot send this content type without a preflight, which is never granted.
    if headers.get("content-type") != "application/json":
        return PlainTextResponse("The request's content type must be application/json.", 415)
    if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
        return PlainTextResponse("The request must state its content length.", 411)
    if int(headers["content-length"]) > LARGEST_REQUEST:
        return PlainTextResponse(f"The request is over the limit of {LARGEST_REQUEST:,} bytes.", 413)
    try:
        asked = FrameRequest.read(site, read_json(await request.body()))
    except Problem as problem:
        return PlainTextResponse(str(problem), 400)
    except (ValueError, ClientDisconnect):
        return PlainTextResponse("The request is cut short, or is not JSON.", 400)

    with background.job_for(request, asked.id) as job:
        packed = await asked.answer(job)
    if packed is None:
        return Response(status_code=204)
    encoded = {"content-encoding": "gzip", "cache-control": "no-store"}
    return Response(packed, media_type="application/octet-stream", headers=encoded)


async def _progress(request: Request) -> Response:
    state = {"compiled": warmup.progress, "done": background.progress_of(request.query_params.get("id", ""))}
    return JSONResponse(state, headers={"cache-control": "no-store"})


def routes(site: Site) -> list[BaseRoute]:
    return [Route("/lab/frames", partial(_frames, site), methods=["POST"]), Route("/lab/progress", _progress)]
