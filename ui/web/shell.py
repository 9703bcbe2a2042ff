"""The HTML that every page starts from, in the place of Streamlit's.

It names at once all that the first picture needs, which a browser would find one round trip at a time.
"""

from functools import cache, partial
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from ui.engine.site import Site
from ui.engine.text import ASSETS
from ui.toolkit import streamlit_internals
from ui.toolkit.modules import with_imports
from ui.web.refusal import in_each_language, no_such_page

SHEETS = (
    "shell",
    "site",
    "workbench",
    "views",
    "typeset",
    "trees",
    "stage",
    "controls",
    "code",
    "own",
    "sharing",
    "lessons",
)
OUR_ELEMENTS = (
    "mount",
    "uplink",
    "bridge",
    "navigation",
    "theme-switch",
    "stage",
    "slider",
    "choice",
    "picks",
    "action",
    "upload",
    "runs",
)
# Plotly runs while Streamlit waits for its first reply.
START_PLOTLY = '<script type="module">import { plotlyReady } from "./lab/js/plot.js"; plotlyReady();</script>'


def _preloads(plots: bool) -> list[str]:
    theirs = with_imports(streamlit_internals.element_scripts())
    ours = with_imports(ASSETS / "js" / f"{name}.js" for name in OUR_ELEMENTS)
    modules = [f"static/js/{script.name}" for script in theirs] + [f"js/{script.name}" for script in ours]
    links = [f'rel="modulepreload" href="lab/{module}"' for module in modules]
    links += ['rel="preload" as="script" href="lab/vendor/plotly.js"'] * plots
    return [f'<link {link} fetchpriority="low">' for link in links]


@cache
def _shell(plots: bool) -> str:
    return Template((ASSETS / "shell.html").read_text("utf-8")).substitute(
        support=(ASSETS / "js" / "support.js").read_text("utf-8"),
        theme=(ASSETS / "js" / "theme.js").read_text("utf-8"),
        streamlit="\n".join(streamlit_internals.start_tags("lab/static")),
        preloads="\n".join(_preloads(plots)),
        plotly=START_PLOTLY * plots,
        styles="\n".join(f'<link rel="stylesheet" href="lab/css/{name}.css">' for name in SHEETS),
        **{
            name: in_each_language(f"shell.{name}")
            for name in ("no_script", "too_old", "no_server", "no_socket")
        },
    )


async def _page(site: Site, request: Request) -> Response:
    page = site.pages.get(request.path_params.get("page", site.home))
    if page is None:
        return no_such_page()
    if request.method == "POST":  # connection.js, asking whether its tab is still admitted
        return Response(status_code=204)
    return HTMLResponse(_shell(bool(page.main)), headers={"cache-control": "no-cache"})


def routes(site: Site) -> list[BaseRoute]:
    return [Route(path, partial(_page, site), methods=["GET", "POST"]) for path in ("/", "/{page}")]
