"""Routes that act for one visitor; `sendOwn` in assets/js/server.js is the other half."""

from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.problem import Problem
from core.tables.limits import check_bytes
from core.work import Cancelled
from ui.engine import background, own_table
from ui.engine.text import LANGUAGES, Text
from ui.engine.visitor import Visitor, visitor_with

SEAL_BYTES = 16  # that a sealed copy is longer than its file
Handler = Callable[[Visitor, Headers, bytes], Response]


def _question(problem: Problem) -> dict[str, str]:
    """The mark that the visitor is asked about, if their answer would let the file be read."""
    if problem.code != "ambiguous_number":
        return {}
    return {"mark": "," if "," in str(problem.facts["value"]) else "."}


def _check_file_size(size: int) -> None:
    check_bytes(size - SEAL_BYTES)


def receiver(name: str, handler: Handler, check_size: Callable[[int], None] = _check_file_size) -> Route:
    """A route for work on a visitor's behalf, which stops if they hang up.

    It takes their file in memory, refusing by its size before it reads any.
    """

    async def endpoint(request: Request) -> Response:
        headers = request.headers
        visitor = visitor_with(headers.get("x-visitor", ""))
        if visitor is None:
            return Response(status_code=403)
        if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
            return Response(status_code=411)
        try:
            if size := int(headers["content-length"]):
                check_size(size)
                own_table.check_room(size)
            body = b"".join([chunk async for chunk in request.stream()])
            with background.job_for(request, headers.get("x-work", "")) as job:
                response = await background.run(job, lambda: handler(visitor, headers, body))
        except (ClientDisconnect, Cancelled):  # nobody reads this answer
            return Response(status_code=400)
        except Problem as problem:
            t = Text(lang if (lang := headers.get("x-lang", "")) in LANGUAGES else "en")
            response = JSONResponse({"text": t.problem(problem), **_question(problem)}, 422)
        response.headers["cache-control"] = "no-store"
        return response

    return Route(f"/lab/own/{name}", endpoint, methods=["POST"])
