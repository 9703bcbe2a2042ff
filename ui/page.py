"""What a file in pages/ declares."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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


@dataclass(frozen=True, kw_only=True)
class Subject:
    """The model that a stage is about. Its scores, results, predictions, pin and exports are all of that."""

    name: Callable[["Scene"], str] = lambda _: ""  # wanted where the picture holds other models too
    scene: Callable[["Scene"], "Scene"] | None = None  # gives it, if it is not the page's own
    made_from: Sequence[str] = ()  # the settings that make the model on this stage alone
    uses_estimator: bool = True  # whether the settings of the page's own model reach it


@dataclass(frozen=True)
class Stage:
    """One arrangement of the picture area: columns of live views, under up to three controls."""

    columns: Sequence[tuple[float, Sequence[str]]]  # (relative width, views from top to bottom)
    controls: Sequence[str]
    applies: Callable[["Scene"], bool] = always
    variants: Sequence["Stage"] = ()  # the first of these that applies stands in for this one
    # These two hold for its variants too.
    subject: Subject = Subject()
    slider: Callable[["Scene"], str] = lambda _: ""  # what an offline page keeps, if not the main slider

    @classmethod
    def under_opening_controls(
        cls, columns: Sequence[tuple[float, Sequence[str]]], stages: Mapping[str, "Stage"]
    ) -> "Stage":
        """With the controls of whichever of these `stages` the page would open on."""

        def under(name: str, variant: Stage) -> Stage:
            return cls(
                columns,
                variant.controls,
                lambda scene: scene.but(pin=None, view=None)["view"] == name and variant.applies(scene),
            )

        variants = [under(name, one) for name, stage in stages.items() for one in (*stage.variants, stage)]
        return cls(columns, variants[0].controls, variants=variants)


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
    portrait: Mapping[str, str]  # settings that show its character on the start page; empty for no picture

    @property
    def controls(self) -> list[str]:
        """The model's, from every stage and the sidebar."""
        stages = (one for stage in self.stages.values() for one in (stage, *stage.variants))
        return list(dict.fromkeys([*(name for stage in stages for name in stage.controls), *self.more]))


PAGES: dict[str, Page] = {}  # filled by app.py, in the order of the navigation bar


class LateViews(Mapping[str, View]):
    """For a page with a view of each algorithm. They are listed on use, when app.py has registered them."""

    def __init__(self, listed: Callable[[], Mapping[str, View]]) -> None:
        self._listed = listed

    def __getitem__(self, name: str) -> View:
        return self._listed()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed())

    def __len__(self) -> int:
        return len(self._listed())


def algorithms() -> list[Algorithm]:
    return [page for page in PAGES.values() if isinstance(page, Algorithm)]
