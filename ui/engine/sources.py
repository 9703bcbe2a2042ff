"""Where a scene's data comes from."""

from collections.abc import Hashable, Mapping
from contextlib import suppress

from core.data import builtin, synthetic
from core.data.dataset import Dataset
from core.data.drawing import Drawing
from core.data.split import LIVE_ROWS, Split, split_rows
from core.problem import Problem
from ui.engine import own_table
from ui.engine.settings import Settings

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
# What a setting depends on, if it points into the table; and if into the columns that are in use.
TABLE = ("data", "own", "recipe", "sketch")
COLUMNS = (*TABLE, "features")


def is_generated(settings: Settings) -> bool:
    return settings["data"] in synthetic.NAMES


def is_drawn(settings: Settings) -> bool:
    return settings["data"] == DRAWN or settings["data"] in BLANKS


def is_private(query: Mapping[str, str]) -> bool:
    """Whether these settings read or hold anything of the visitor's own."""
    return query.get("data") in SETTINGS or any(holder in query for _, holder in SETTINGS.values())


def kept_out_of_links(settings: Settings) -> tuple[str, ...]:
    """Private settings; and coordinates in own data, where a query point copies a row's values."""
    is_own = settings.query.get("data") in SETTINGS
    return tuple(name for name, one in settings.table.items() if one.private or (one.locates and is_own))


def missing_id(settings: Settings) -> dict[str, str]:
    """The settings that a link still lacks, to name this tab's data and to say how it is used."""
    name, holder = SETTINGS.get(settings["data"], ("", ""))
    wanted = {name: settings[holder].id} if name and settings[holder] and not settings[name] else {}
    if settings["data"] == OWN:
        with suppress(Problem):  # while the table is missing, the link's outline waits for it
            wanted["outline"] = own_table.outlined(*own_table.named_by(settings))
    return {name: text for name, text in wanted.items() if text != settings.query.get(name)}


def names_section(settings: Settings) -> str:
    """Where the locales translate this data's names."""
    if is_drawn(settings):
        return drawing(settings).origin
    return "generated" if is_generated(settings) else str(settings["data"])


def drawing(settings: Settings) -> Drawing:
    if settings["data"] in BLANKS:
        return BLANKS[settings["data"]]
    drawn: Drawing | None = settings["drawn"]
    if settings["sketch"] and not (drawn and drawn.id == settings["sketch"]):
        raise Problem("drawing_missing", "The drawing is not in this tab.")
    return drawn or BLANKS["blank"]


def key(settings: Settings) -> Hashable:
    """All that `load` depends on."""
    if is_generated(settings):
        return tuple(settings[name] for name in ("data", "n", "noise", "seed"))
    if settings["data"] in SETTINGS:
        name, holder = SETTINGS[settings["data"]]
        return settings["data"], settings[name], settings[holder] and settings.query[holder]
    return str(settings["data"])


def load(settings: Settings) -> Dataset:
    if is_generated(settings):
        return synthetic.generate(settings["data"], settings["n"], settings["noise"], settings["seed"])
    if is_drawn(settings):
        return drawing(settings).dataset()
    return own_table.dataset(settings) if settings["data"] == OWN else builtin.load(settings["data"])


def split(settings: Settings, dataset: Dataset) -> Split:
    if is_drawn(settings):
        return drawing(settings).split(dataset, settings["test"])
    most = None if settings["all_rows"] else LIVE_ROWS
    return split_rows(dataset, settings["test"], settings["split"], most)


def canvas(settings: Settings) -> Drawing | None:
    """The drawing, if the plane shows it as it was drawn."""
    moved = settings["features"] or settings["extra"] or settings["turn"] or settings["unit"] != 1
    swapped = settings.query.get("x") == "1"
    return drawing(settings) if is_drawn(settings) and not (moved or swapped) else None
