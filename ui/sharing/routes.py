"""How a saved experiment reaches the server. Streamlit's own uploader would spool it to disk."""

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from core.problem import Problem
from core.tables.limits import MEGABYTE
from ui.own import table
from ui.sharing import opening
from ui.text import LANGUAGES, Text
from ui.visitor import visitor_with

OFFERED = "offered experiment"  # in a visitor's belongings, until the page takes it up

_one_at_a_time = CapacityLimiter(1)


async def _offer(request: Request) -> Response:
    headers = request.headers
    visitor = visitor_with(headers.get("x-visitor", ""))
    if visitor is None:
        return Response(status_code=403)
    if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
        return Response(status_code=411)
    try:
        if (size := int(headers["content-length"])) > opening.MOST_MEGABYTES * MEGABYTE:
            raise opening.too_large()
        table.check_room(size)
        experiment = await to_thread.run_sync(opening.read, await request.body(), limiter=_one_at_a_time)
    except ClientDisconnect:
        return Response(status_code=400)
    except Problem as problem:
        t = Text(lang if (lang := headers.get("x-lang", "")) in LANGUAGES else "en")
        return JSONResponse({"text": t.problem(problem)}, 422)
    visitor.belongings[OFFERED] = experiment
    return JSONResponse({})


def routes(root: str) -> list[BaseRoute]:
    return [Route(f"{root}/own/experiment", _offer, methods=["POST"])]
