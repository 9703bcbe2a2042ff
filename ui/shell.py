"""The HTML that every page starts from, in the place of Streamlit's.

It names at once all that the first picture needs, which a browser would find one round trip at a time.
"""

import re
from functools import cache
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from ui.live.files import STREAMLIT
from ui.live.modules import with_imports
from ui.page import PAGES
from ui.refusal import in_each_language, no_such_page
from ui.text import ASSETS

SHEETS = ("shell", "site", "views", "controls", "code", "own", "sharing", "lessons")
OUR_ELEMENTS = ("mount", "uplink", "bridge", "view", "slider", "choice", "picks", "action", "upload", "runs")
STREAMLITS_ELEMENTS = ("BidiComponent", "PageLink")
# Plotly runs while Streamlit waits for its first reply.
START_PLOTLY = '<script type="module">import { plotlyReady } from "./lab/js/plot.js"; plotlyReady();</script>'


def _preloads(plots: bool) -> list[str]:
    chunks = STREAMLIT / "static" / "js"
    theirs = with_imports(chunk for name in STREAMLITS_ELEMENTS for chunk in chunks.glob(f"{name}.*.js"))
    ours = with_imports(ASSETS / "js" / f"{name}.js" for name in OUR_ELEMENTS)
    modules = [f"static/js/{script.name}" for script in theirs] + [f"js/{script.name}" for script in ours]
    links = [f'rel="modulepreload" href="lab/{module}"' for module in modules]
    links += ['rel="preload" as="script" href="lab/vendor/plotly.js"'] * plots
    return [f'<link {link} fetchpriority="low">' for link in links]


@cache
def _shell(plots: bool) -> str:
    own = (STREAMLIT / "index.html").read_text("utf-8").replace("./static/", "lab/static/")
    return Template((ASSETS / "shell.html").read_text("utf-8")).substitute(
        support=(ASSETS / "js" / "support.js").read_text("utf-8"),
        theme=(ASSETS / "js" / "theme.js").read_text("utf-8"),
        streamlit="\n".join(re.findall(r'<(?:link|script)\s[^>]*"lab/static/[^>]*>(?:</script>)?', own)),
        preloads="\n".join(_preloads(plots)),
        plotly=START_PLOTLY * plots,
        styles="\n".join(f'<link rel="stylesheet" href="lab/css/{name}.css">' for name in SHEETS),
        **{
            name: in_each_language(f"shell.{name}")
            for name in ("no_script", "too_old", "no_server", "no_socket")
        },
    )


async def _page(request: Request) -> Response:
    page = PAGES.get(request.path_params.get("page") or next(iter(PAGES)))
    if page is None:
        return no_such_page()
    if request.method == "POST":  # connection.js, asking whether its tab is still admitted
        return Response(status_code=204)
    return HTMLResponse(_shell(bool(page.main)), headers={"cache-control": "no-cache"})


def routes() -> list[BaseRoute]:
    return [Route(path, _page, methods=["GET", "POST"]) for path in ("/", "/{page}")]
