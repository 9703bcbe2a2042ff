"""The parameters that pages share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.data import outline
from core.data.drawing import Drawing
from core.data.own import Recipe
from core.data.split import LIVE_ROWS
from ui import sources, what_ifs
from ui.page import PAGES, Algorithm, Table
from ui.params import Choice, Document, Flag, Id, Number, Param, Picks, Row, Window
from ui.scene import Scene
from ui.sharing.params import AUDIENCE
from ui.text import LANGUAGES

TINY_TABLE = 30  # rows; a textbook's table is worked whole, with no test rows
LARGEST_SEED = 2**31 - 1

ABOUT_FIT = ("a0", "a1", "step", "ascent_rate", "outlier", "copies", "class")  # a particular logistic fit
# These point into a particular table's columns, or a particular tree.
ABOUT_COLUMNS = (
    "q",
    "zoom",
    "x",
    "y",
    "node",
    "open",
    "trial",
    "splits",
    "ccp_alpha",
    "view",
    "unit_of",
    *ABOUT_FIT,
)
ABOUT_DATA = (*ABOUT_COLUMNS, "features", "row", "test", "all_rows", "own", "outline", "sketch", "draw")


# A book's worked examples, and the pages that work them.
EXAMPLES = {
    "hours_pass": ("logistic",),
    "vote": ("knn",),
    "three_distances": ("knn",),
    "play_tennis": ("tree",),
    "play_tennis_numeric": ("tree",),
    "play_tennis_id": ("tree",),
    "ten_signs": ("adaboost",),
    "ten_values": ("gbdt", "xgboost"),
}


@dataclass(frozen=True, kw_only=True)
class DataChoice(Choice):
    def stale_after(self, text: str | None) -> tuple[str, ...]:
        """A worked example opens with its book's settings."""
        if text not in EXAMPLES:
            return self.resets
        pages = [page for name in EXAMPLES[text] if isinstance(page := PAGES.get(name), Algorithm)]
        models = (f"{page.name}.{name}" for page in pages for name in page.controls)
        return (*self.resets, *what_ifs.AMOUNTS, "scale", "split", *models)


def data_choice(default: str) -> Param:
    return DataChoice(default=default, options=sources.CHOICES, style="menu", resets=ABOUT_DATA)


def _size(scene: Scene) -> Param:
    generated = sources.is_generated(scene)
    return Number(default=300, low=20, high=2000, step=20, limit=200_000, applies=generated, resets=("row",))


def _noise(scene: Scene) -> Param:
    return Number(default=0.25, low=0, high=1, step=0.01, applies=sources.is_generated(scene))


def _seed(scene: Scene) -> Param:
    return Number(default=0, low=0, high=99, limit=LARGEST_SEED, applies=sources.is_generated(scene))


def _features(scene: Scene) -> Param:
    names = tuple(scene.named(str(name)) for name in scene.source.features)
    return Picks(count=len(names), names=names, applies=len(names) > 1, resets=ABOUT_COLUMNS)


def _test_share(scene: Scene) -> Param:
    tiny = not sources.is_generated(scene) and len(scene.source.target) <= TINY_TABLE
    default = sources.drawing(scene).test if sources.is_drawn(scene) else 0.0 if tiny else 0.3
    return Number(default=default, low=0, high=0.9, step=0.05)


def _split_seed(scene: Scene) -> Param:
    applies = scene["test"] > 0 and not sources.is_drawn(scene)
    return Number(default=scene["seed"], low=0, high=999, limit=LARGEST_SEED, applies=applies)


def _all_rows(scene: Scene) -> Param:
    return Flag(applies=len(scene.source.target) * (1 - scene["test"]) > LIVE_ROWS)


def _spread_out(scene: Scene) -> list[str]:
    """The numeric features that make a useful axis: no single value fills the middle half of the rows."""

    def compute() -> list[str]:
        ordered = np.sort(scene.split.rows[:: 1 + len(scene.split.rows) // 1000], axis=0)
        varies = ordered[len(ordered) // 4] != ordered[3 * len(ordered) // 4]
        return list(map(str, np.flatnonzero(varies & (scene.split.columns.sizes == 0))))

    return scene.remember((scene.split_key, "spread out"), compute)


def _axis(place: int) -> Callable[[Scene], Param]:
    def entry(scene: Scene) -> Param:
        names = {str(index): scene.feature_name(index) for index in range(scene.n_features)}
        if place and len(names) > 1:
            del names[scene["x"]]
        options = tuple(names)
        resets = ("zoom",) if place else ("zoom", "outlier")
        default = options[0]
        if not scene.flat:
            default = next((option for option in _spread_out(scene) if option in names), default)
        return Choice(
            default=default, options=options, names=names, style="menu", applies=not scene.flat, resets=resets
        )

    return entry


def _query_row(scene: Scene) -> Param:
    """Counted from 1. The default is a test row; on a plane, the one nearest the middle."""
    split = scene.split

    def middle() -> int:
        rows = split.test if len(split.test) else split.train
        if not scene.flat:
            return int(rows[0])
        ranks = split.rows[rows].argsort(axis=0).argsort(axis=0)
        return int(rows[np.abs(ranks - len(rows) / 2).max(axis=1).argmin()])

    default = scene.remember((scene.split_key, "middle"), middle) + 1
    rows, applies = len(split.rows), not sources.canvas(scene)
    return Number(default=default, low=1, high=min(rows, 2000), limit=rows, applies=applies, resets=("q",))


def _query_point(scene: Scene) -> Param:
    """On a drawing it starts in the middle, since rows come and go."""
    middle: tuple[float, ...] = ()
    if drawing := sources.canvas(scene):
        middle = tuple(
            0.0 if categories else float(f"{(drawing.box[2 * side] + drawing.box[2 * side + 1]) / 2:.12g}")
            for side, categories in enumerate(drawing.categories)
        )
    return Row(default=middle, size=scene.n_features)


SITE: Table = {"lang": Choice(default="en", options=LANGUAGES), **AUDIENCE}

DATA: Table = {
    "data": data_choice("moons"),
    "own": Id(),
    "outline": Document(read=outline.checked, private=False),
    "recipe": Document(read=Recipe.parse, resets=(*ABOUT_COLUMNS, "features", "row")),
    "sketch": Id(),
    "drawn": Document(read=Drawing.parse),
    "draw": lambda scene: Flag(default=sources.is_drawn(scene)),
    "n": _size,
    "noise": _noise,
    "seed": _seed,
    "features": _features,
    "test": _test_share,
    "split": _split_seed,
    "all_rows": _all_rows,
    **what_ifs.PARAMS,
    "scale": Flag(),  # a page whose model cares about units overrides this with STANDARDISE
    "x": _axis(0),
    "y": _axis(1),
    "zoom": Window(),
    "row": _query_row,
    "q": _query_point,
}

FOLLOWING = {*SITE, *DATA, "pin", "pinned"} - {"zoom"}  # another page's plot may have no way to undo a zoom

STANDARDISE = Flag(arg="standardize")
