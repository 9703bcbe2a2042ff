"""What a file in pages/ declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from core.model import Model
from ui.params import Param

if TYPE_CHECKING:
    from ui.scene import Scene

Picture = dict[str, Any]  # what a live view paints; ui/figures builds these
View = Callable[["Scene"], Picture]
Table = Mapping[str, Param | Callable[["Scene"], Param]]  # an entry may depend on other settings, or the data


def always(_: "Scene") -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class Page:
    name: str  # its URL path, and its section in the locales
    params: Table
    views: Mapping[str, View] = field(default_factory=dict)
    draw: Callable[["Scene"], None]  # lays out the Streamlit elements
    main: str = ""  # the slider whose frames are sent ahead of the hand

    def is_private(self, name: str) -> bool:
        entry = self.params[name]
        return isinstance(entry, Param) and entry.private


@dataclass(frozen=True)
class Stage:
    """One arrangement of the picture area: columns of live views, under up to three controls."""

    columns: Sequence[tuple[float, Sequence[str]]]  # (relative width, views from top to bottom)
    controls: Sequence[str]
    applies: Callable[["Scene"], bool] = always
    variants: Sequence["Stage"] = ()  # the first of these that applies stands in for this one


@dataclass(frozen=True)
class Tab:
    """Below the picture. It is drawn only while it is open."""

    draw: Callable[["Scene"], None]
    applies: Callable[["Scene"], bool] = always


@dataclass(frozen=True, kw_only=True)
class Algorithm(Page):
    """A page on the workbench."""

    estimator: Callable[["Scene"], Model]  # unfitted; the table's `arg`s are set on it afterwards
    stages: Mapping[str, Stage]  # the first that applies is the default; worded by `param.view.<name>`
    more: Sequence[str]  # the model's further controls, in the sidebar
    tabs: Mapping[str, Tab]  # worded by `param.tab.<name>`

    @property
    def controls(self) -> list[str]:
        """The model's, from every stage and the sidebar."""
        stages = (one for stage in self.stages.values() for one in (stage, *stage.variants))
        return list(dict.fromkeys([*(name for stage in stages for name in stage.controls), *self.more]))


PAGES: dict[str, Page] = {}  # filled by app.py, in the order of the navigation bar


def algorithms() -> list[Algorithm]:
    return [page for page in PAGES.values() if isinstance(page, Algorithm)]
