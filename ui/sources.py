"""Where a scene's data comes from."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from core.data import builtin, synthetic
from core.data.dataset import Dataset
from core.data.split import LIVE_ROWS, Split, split_rows

if TYPE_CHECKING:
    from ui.scene import Scene

NAMES = (*synthetic.NAMES, *builtin.TABLES)


def is_generated(scene: "Scene") -> bool:
    return scene["data"] in synthetic.NAMES


def is_private(query: Mapping[str, str]) -> bool:
    """Whether these settings read anything of the visitor's own."""
    return query.get("data", NAMES[0]) not in NAMES


def key(scene: "Scene") -> Hashable:
    """All that `load` depends on."""
    return (
        tuple(scene[name] for name in ("data", "n", "noise", "seed"))
        if is_generated(scene)
        else scene["data"]
    )


def load(scene: "Scene") -> Dataset:
    if is_generated(scene):
        return synthetic.generate(scene["data"], scene["n"], scene["noise"], scene["seed"])
    return builtin.load(scene["data"])


def split(scene: "Scene") -> Split:
    most = None if scene["all_rows"] else LIVE_ROWS
    return split_rows(scene.undisturbed, scene["test"], scene["split"], most)
