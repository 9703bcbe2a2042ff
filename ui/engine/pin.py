"""The pinned model, A. One setting holds it: a query of its own, such as `page=knn&data=moons&k=3`.

A model of the visitor's own data is `own=<id>` instead. The rest of it is then a private setting,
`pinned`, which never enters a link.
"""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, urlencode

import msgspec

from core.data.json_text import read_json
from core.problem import Problem
from ui.engine import log, sources
from ui.engine.params import Param
from ui.engine.scene import Scene
from ui.engine.site import Site

OWN = re.compile(r"own=([0-9a-f]{12})")
LONGEST = 8000


@dataclass(frozen=True, kw_only=True)
class Pin(Param):
    default: str = ""
    site: Site

    def parse(self, text: str) -> str:
        if len(text) > LONGEST or not (OWN.fullmatch(text) or _is_sound(self.site, text)):
            raise ValueError(text)
        return text


def read_origin(site: Site, text: str) -> log.Origin:
    origin = msgspec.convert(read_json(text), log.Origin)
    if origin["page"] not in site.algorithms:
        raise ValueError(text)
    return origin


@lru_cache(maxsize=256)
def _is_sound(site: Site, text: str) -> bool:
    """Whether it names an algorithm and public data, and every setting would pass in a link of its own."""
    query = dict(parse_qsl(text))
    page = site.algorithms.get(query.pop("page", ""))
    if not page or "pin" in query or sources.is_private(query):
        return False
    public = {name for name, setting in page.settings.items() if not setting.private}
    return query.keys() <= public and not Scene(site, page.name, query).all_refused()


def pin_of(run: log.Origin) -> dict[str, str | None]:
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
    return scene.elsewhere(query.pop("page"), query)
