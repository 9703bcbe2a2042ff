"""The pinned model, A. One setting holds it: a query of its own, such as `page=knn&data=moons&k=3`.

A model of the visitor's own data is `own=<id>` instead. The rest of it is then a private setting,
`pinned`, which never enters a link.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode

from core.data.json_text import read_json
from core.problem import Problem
from ui import sources
from ui.experiments import log
from ui.page import PAGES, Algorithm
from ui.params import Param
from ui.scene import Scene

OWN = re.compile(r"own=([0-9a-f]{12})")
LONGEST = 8000


@dataclass(frozen=True, kw_only=True)
class Pin(Param):
    default: str = ""

    def parse(self, text: str) -> str:
        if len(text) > LONGEST or not (OWN.fullmatch(text) or _is_sound(text)):
            raise ValueError(text)
        return text


def read_origin(text: str) -> log.Origin:
    try:
        found = read_json(text)
        query = {name: str(value) for name, value in found["query"].items()}
        if isinstance(PAGES[found["page"]], Algorithm):
            return log.Origin(
                id=found["id"], page=found["page"], query=query, fingerprint=found["fingerprint"]
            )
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(text) from error
    raise ValueError(text)


@lru_cache(maxsize=256)
def _is_sound(text: str) -> bool:
    """Whether it names an algorithm and public data, and every setting would pass in a link of its own."""
    query = dict(parse_qsl(text))
    page = PAGES.get(query.pop("page", ""))
    if not isinstance(page, Algorithm) or "pin" in query or not query.keys() <= page.params.keys():
        return False
    if sources.is_private(query):
        return False
    scene = Scene(page, query)
    for name in query:
        with suppress(Problem):  # the views will say why there is no model
            scene[name]
            if scene.param(name).private:
                return False
    return not scene.refused


def pin_of(run: log.Run) -> dict[str, str | None]:
    """The settings that pin a run."""
    if not run["fingerprint"]:
        return {"pin": urlencode({"page": run["page"], **run["query"]}), "pinned": None}
    origin = log.Origin(id=run["id"], page=run["page"], query=run["query"], fingerprint=run["fingerprint"])
    return {"pin": f"own={run['id']}", "pinned": json.dumps(origin)}


def pinned(scene: Scene) -> Scene:
    """A, for the scene B."""
    if own := OWN.fullmatch(scene["pin"]):
        if not scene["pinned"] or scene["pinned"]["id"] != own[1]:
            raise log.data_gone()
        return log.rebuild(scene["pinned"], scene)
    if not scene["pin"]:
        raise Problem("nothing_pinned", "No model is pinned.")
    query = dict(parse_qsl(scene["pin"]))
    return Scene(PAGES[query.pop("page")], query | {"lang": scene["lang"]}, scene.visitor)
