"""The scripts that paint live views."""

from pathlib import Path
from typing import Any

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ui.text import ASSETS

PLOTLY_JS = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"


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


def routes(root: str) -> list[BaseRoute]:
    return [
        Route(f"{root}/plotly.js", _plotly),
        *(Mount(f"{root}/{name}", _Revalidated(directory=ASSETS / name)) for name in ("js", "vendor")),
    ]
