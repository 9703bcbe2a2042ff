"""Where a scene's data comes from."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from core.data import builtin, synthetic
from core.data.dataset import Dataset
from core.data.drawing import Drawing
from core.data.outline import outline
from core.data.split import LIVE_ROWS, Split, split_rows
from core.problem import Problem
from ui.own import table
from ui.params import Point

if TYPE_CHECKING:
    from ui.scene import Scene

NAMES = (*synthetic.NAMES, *builtin.TABLES)
OWN, DRAWN = "own", "drawn"
BLANKS = {
    "blank": Drawing.blank(2, 2),
    "blank_curve": Drawing.blank(1, 0),
    "blank_surface": Drawing.blank(2, 0),
}
CHOICES = (OWN, DRAWN, *NAMES, *BLANKS)

# For each kind of own data: the setting that names it in a link, and the private one that holds it.
SETTINGS = {OWN: ("own", "recipe"), DRAWN: ("sketch", "drawn")}


def is_generated(scene: "Scene") -> bool:
    return scene["data"] in synthetic.NAMES


def is_drawn(scene: "Scene") -> bool:
    return scene["data"] == DRAWN or scene["data"] in BLANKS


def is_private(query: Mapping[str, str]) -> bool:
    """Whether these settings read or hold anything of the visitor's own."""
    return query.get("data") in SETTINGS or any(holder in query for _, holder in SETTINGS.values())


def kept_out_of_links(scene: "Scene") -> tuple[str, ...]:
    """Coordinates in own data: a query point copies a row's values, and a zoom window tells their range."""
    if scene["data"] not in SETTINGS:
        return ()
    return "q", *(name for name, entry in scene.page.params.items() if isinstance(entry, Point))


def missing_id(scene: "Scene") -> dict[str, str]:
    """The settings that a link still lacks, to name this tab's data and to say how it is used."""
    name, holder = SETTINGS.get(scene["data"], ("", ""))
    wanted = {name: scene[holder].id} if name and scene[holder] and not scene[name] else {}
    if scene["data"] == OWN:
        with suppress(Problem):  # while the table is missing, the link's outline waits for it
            own = table.named_by(scene)
            wanted["outline"] = scene.remember(
                (key(scene), "outline"), lambda: outline(own[2], table.reading(*own), table.prepared(*own))
            )
    return {name: text for name, text in wanted.items() if text != scene.query.get(name)}


def names_section(scene: "Scene") -> str:
    """Where the locales translate this data's names."""
    if is_drawn(scene):
        return drawing(scene).origin
    return "generated" if is_generated(scene) else str(scene["data"])


def drawing(scene: "Scene") -> Drawing:
    if scene["data"] in BLANKS:
        return BLANKS[scene["data"]]
    drawn: Drawing | None = scene["drawn"]
    if scene["sketch"] and not (drawn and drawn.id == scene["sketch"]):
        raise Problem("drawing_missing", "The drawing is not in this tab.")
    return drawn or BLANKS["blank"]


def key(scene: "Scene") -> Hashable:
    """All that `load` depends on."""
    if is_generated(scene):
        return tuple(scene[name] for name in ("data", "n", "noise", "seed"))
    if scene["data"] in SETTINGS:
        name, holder = SETTINGS[scene["data"]]
        return scene["data"], scene[name], scene[holder] and scene.query[holder]
    return str(scene["data"])


def load(scene: "Scene") -> Dataset:
    if is_generated(scene):
        return synthetic.generate(scene["data"], scene["n"], scene["noise"], scene["seed"])
    if is_drawn(scene):
        return drawing(scene).dataset()
    return table.dataset(scene) if scene["data"] == OWN else builtin.load(scene["data"])


def split(scene: "Scene") -> Split:
    if is_drawn(scene):
        return drawing(scene).split(scene.undisturbed, scene["test"])
    most = None if scene["all_rows"] else LIVE_ROWS
    return split_rows(scene.undisturbed, scene["test"], scene["split"], most)


def canvas(scene: "Scene") -> Drawing | None:
    """The drawing, if the plane shows it as it was drawn."""
    moved = scene["features"] or scene["extra"] or scene["turn"] or scene["unit"] != 1
    swapped = scene.query.get("x") == "1"
    return drawing(scene) if is_drawn(scene) and not (moved or swapped) else None
