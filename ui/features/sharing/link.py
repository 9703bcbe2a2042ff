"""The link to a scene, as someone else can open it."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

import segno

from core.problem import Problem
from ui.engine import sources
from ui.engine.params import Choice, Flag, Number, Picks
from ui.engine.pin import OWN
from ui.engine.scene import Scene
from ui.toolkit import hosting


def link(scene: Scene, visited: str, hidden: Sequence[str] = ()) -> str:
    """`visited` is the address that this visitor came by. Projector mode is theirs alone."""
    staying = {*sources.kept_out_of_links(scene), *scene.refused, "hide", "projector"}
    query = {name: text for name, text in scene.query.items() if name not in staying}
    if hidden:
        query["hide"] = ",".join(hidden)
    if hosting.code():
        query["code"] = hosting.code()
    path = "" if scene.page.name == scene.site.home else scene.page.name
    return f"{_app_address(visited, scene.page.name)}/{path}?{urlencode(query, safe=',')}".removesuffix("?")


def qr_code(address: str) -> str:
    """An image's data URL, or nothing if no code can hold the address."""
    try:
        return segno.make(address, micro=False).svg_data_uri(light="#fff", omitsize=True)
    except segno.DataOverflowError:
        return ""


def hideable(scene: Scene) -> dict[str, str]:
    """The labels of the page's controls, by name. The model's come first."""
    labels = {}
    for name in scene.page.params:
        with suppress(Problem):
            param, label = scene.param(name), scene.t.find(f"param.{name}.label")
            has_widget = isinstance(param, Number | Choice | Flag) or (
                isinstance(param, Picks) and param.names
            )
            if label and has_widget and param.applies:
                labels[name] = label
    return dict(sorted(labels.items(), key=lambda entry: not scene.param(entry[0]).arg))


def shows_own_data(scene: Scene) -> bool:
    """Be it the present model's or the pinned one's."""
    return scene.query.get("data") in sources.SETTINGS or bool(OWN.fullmatch(scene.query.get("pin", "")))


def _app_address(visited: str, page: str) -> str:
    """Where this visitor found the app, unless nobody else would find it there."""
    parts = urlsplit(visited)
    if hosting.is_shared() and (
        hosting.given_address() or hosting.is_loopback(parts.hostname or "localhost")
    ):
        return hosting.addresses()[0]
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix(f'/{page}')}"
