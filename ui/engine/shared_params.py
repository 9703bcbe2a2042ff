"""The parameters that pages share."""

from collections.abc import Callable
from functools import partial

import numpy as np

from core.data import outline
from core.data.drawing import Drawing
from core.data.own import Recipe
from core.data.split import LIVE_ROWS
from ui.engine import sources, what_ifs
from ui.engine.params import Choice, Document, Flag, Id, Names, Number, Param, Picks, Row, Window
from ui.engine.scene import Scene
from ui.engine.settings import Role, Scope, Setting, Table
from ui.engine.sources import COLUMNS, TABLE
from ui.engine.text import LANGUAGES

TINY_TABLE = 30  # rows; a textbook's table is worked whole, with no test rows
LARGEST_SEED = 2**31 - 1


_shared = partial(Setting, scope=Scope.SHARED)
_of_rows = partial(_shared, role=Role.ROWS)


def data_choice(default: str) -> Setting:
    return _of_rows(Choice(default=default, options=sources.CHOICES, style="menu"))


def _size(scene: Scene) -> Param:
    generated = sources.is_generated(scene)
    return Number(default=300, low=20, high=2000, step=20, limit=200_000, applies=generated)


def _noise(scene: Scene) -> Param:
    return Number(default=0.25, low=0, high=1, step=0.01, applies=sources.is_generated(scene))


def _seed(scene: Scene) -> Param:
    return Number(default=0, low=0, high=99, limit=LARGEST_SEED, applies=sources.is_generated(scene))


def _features(scene: Scene) -> Param:
    names = tuple(scene.named(str(name)) for name in scene.source.features)
    return Picks(count=len(names), names=names, applies=len(names) > 1)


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
        default = options[0]
        if not scene.flat:
            default = next((option for option in _spread_out(scene) if option in names), default)
        return Choice(default=default, options=options, names=names, style="menu", applies=not scene.flat)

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
    return Number(default=default, low=1, high=min(rows, 2000), limit=rows, applies=applies)


def _query_point(scene: Scene) -> Param:
    """On a drawing it starts in the middle, since rows come and go."""
    middle: tuple[float, ...] = ()
    if drawing := sources.canvas(scene):
        middle = tuple(
            0.0 if categories else float(f"{(drawing.box[2 * side] + drawing.box[2 * side + 1]) / 2:.12g}")
            for side, categories in enumerate(drawing.categories)
        )
    return Row(default=middle, size=scene.n_features)


VISITOR: Table = {
    "lang": Setting(Choice(default="en", options=LANGUAGES), Scope.VISITOR, Role.ASIDE, saved=False),
    "hide": Setting(Names(), Scope.VISITOR, Role.ASIDE, saved=False),
    "projector": Setting(Flag(), Scope.VISITOR, Role.ASIDE, saved=False),
}

# Own data has a place of its own in a saved file.
DATA: Table = {
    "data": data_choice("moons"),
    "own": _shared(Id(), depends_on=("data",), saved=False),
    "outline": _shared(Document(read=outline.checked), depends_on=("data",), saved=False),
    "recipe": _shared(Document(read=Recipe.parse), role=Role.ASIDE, private=True, saved=False),
    "sketch": _shared(Id(), depends_on=("data",), saved=False),
    "drawn": _shared(Document(read=Drawing.parse), role=Role.ASIDE, private=True, saved=False),
    "draw": _shared(lambda scene: Flag(default=sources.is_drawn(scene)), depends_on=("data",)),
    "n": _of_rows(_size),
    "noise": _of_rows(_noise),
    "seed": _of_rows(_seed),
    "features": _of_rows(_features, depends_on=TABLE),
    "test": _of_rows(_test_share, depends_on=("data",)),
    "split": _of_rows(_split_seed),
    "all_rows": _of_rows(_all_rows, depends_on=("data",), slow=True),
    **what_ifs.PARAMS,
    "scale": _shared(Flag()),  # a page whose model cares about units overrides this with STANDARDISE
    "x": _shared(_axis(0), depends_on=(*COLUMNS, "extra")),
    "y": _shared(_axis(1), depends_on=(*COLUMNS, "extra")),
    # Each page has its own, since another's plot may have no way to undo it.
    "zoom": Setting(
        Window(), role=Role.ASIDE, depends_on=(*COLUMNS, "x", "y", "unit", "unit_of"), locates=True
    ),
    "row": _shared(_query_row, depends_on=(*TABLE, "n", "rare")),
    "q": _shared(_query_point, depends_on=(*COLUMNS, "row", "extra", "unit", "unit_of"), locates=True),
}

STANDARDISE = _shared(Flag(arg="standardize"))
