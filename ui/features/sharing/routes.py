"""How a saved experiment reaches the server."""

from functools import partial

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute

from core.tables.limits import MEGABYTE
from ui.engine.site import Site
from ui.engine.visitor import Visitor
from ui.features.sharing import opening
from ui.toolkit.receiver import receiver

OFFERED = "offered experiment"  # in a visitor's belongings, until the page takes it up


def _offer(site: Site, visitor: Visitor, _: Headers, raw: bytes) -> Response:
    visitor.belongings[OFFERED] = opening.read(site, raw)
    return JSONResponse({"offered": True})


def _check_size(size: int) -> None:
    if size > opening.MOST_MEGABYTES * MEGABYTE:
        raise opening.too_large()


def routes(site: Site) -> list[BaseRoute]:
    return [receiver("experiment", partial(_offer, site), _check_size)]
