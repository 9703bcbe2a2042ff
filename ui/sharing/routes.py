"""How a saved experiment reaches the server."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from core.tables.limits import MEGABYTE
from ui.own.routes import receiver
from ui.sharing import opening
from ui.visitor import Visitor

OFFERED = "offered experiment"  # in a visitor's belongings, until the page takes it up


def _offer(visitor: Visitor, _: Headers, raw: bytes) -> Response:
    visitor.belongings[OFFERED] = opening.read(raw)
    return JSONResponse({"offered": True})


def _check_size(size: int) -> None:
    if size > opening.MOST_MEGABYTES * MEGABYTE:
        raise opening.too_large()


def routes(root: str) -> list[BaseRoute]:
    return [Route(f"{root}/own/experiment", receiver(_offer, _check_size), methods=["POST"])]
