"""What a file in pages/ declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from core.lazy import cached_property
from core.model import Model
from ui.engine.counterpart import Counterpart
from ui.engine.figures import Picture
from ui.engine.settings import Scope, Setting, Table, declared

if TYPE_CHECKING:  # a page is made of functions of its scenes
    from ui.engine.scene import Scene

View = Callable[["Scene[Any]"], Picture]
Draw = Callable[["Scene[Any]"], None]  # lays out Streamlit elements
Condition = Callable[["Scene[Any]"], bool]


def always(_: "Scene") -> bool:
    return True


@dataclass(frozen=True, kw_only=True)
class Page:
    name: str  # its URL path, and its section in the locales
    params: Table
    views: Mapping[str, View] = field(default_factory=dict)
    draw: Draw = lambda _: None  # an algorithm's is the workbench's
    main: str = ""  # the slider whose frames are sent ahead of the hand
    implied: Callable[["Scene[Any]"], Mapping[str, str]] = lambda _: {}  # defaults to be made choices

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return declared(self.params)

    def shares(self, name: str) -> bool:
        return self.settings[name].scope is not Scope.PAGE


@dataclass(frozen=True, kw_only=True)
class Subject:
    """The model that a stage is about. Its scores, results, predictions, pin and exports are all of that."""

    name: Callable[["Scene[Any]"], str] = lambda _: ""  # wanted where the picture holds other models too
    scene: Callable[["Scene[Any]"], "Scene"] | None = None  # gives it, if it is not the page's own
    made_from: Sequence[str] = ()  # the settings that make the model on this stage alone
    uses_estimator: bool = True  # whether the settings of the page's own model reach it


@dataclass(frozen=True)
class Stage:
    """One arrangement of the picture area: columns of live views, with up to three controls."""

    columns: Sequence[tuple[float, Sequence[str]]]  # (relative width, views from top to bottom)
    controls: Sequence[str] = ()  # by default, the model's among those that the page opens with
    applies: Condition = always
    variants: Sequence["Stage"] = ()  # the first that applies gives its columns and controls instead
    footer: Sequence[str] = ()  # a low row of views under the columns
    lead: Sequence[str] = ()  # the view or pair that stands over the controls on a phone, if not the first
    more: Sequence[str] = ()  # in place of the page's
    only_tab: str = ""  # if the others are not about this stage
    scores: View | None = None  # in place of the page's
    subject: Subject = Subject()
    slider: Callable[["Scene[Any]"], str] = lambda _: ""  # what an offline page keeps, if not the main slider
    can_open: bool = True  # whether the page may open on it
    is_slide: bool = False  # a lesson's step: the picture and its words, and no click that leads elsewhere
    has_scores: bool = True
    has_query: bool = True  # whether its pictures show the query point

    @property
    def layout(self) -> dict[str, Any]:
        """For assets/js/stage.js."""
        views = [view for _, column in self.columns for view in column]
        lead = [view for view in self.lead if view in views and not self.is_slide]
        return {"columns": self.columns, "footer": self.footer, "lead": lead or views[:1]}


@dataclass(frozen=True)
class Panel:
    """Streamlit elements that are drawn only where they apply, such as a tab's."""

    draw: Draw
    applies: Condition = always


@dataclass(frozen=True)
class Listing:
    """What the Code view shows."""

    name: str  # `code.<name>.title` names it, and `code.<name>.<number>` words each step
    functions: Sequence[Callable[..., Any]]
    numbers: Mapping[str, str]  # for the first line that begins with each key, such as "ε ="
    caption: str  # what the numbers are of


@dataclass(frozen=True)
class Measure:
    """Something that a lesson may say about a scene, or a challenge ask of it."""

    read: Callable[["Scene[Any]", str], Any]  # the text is a fact's `of`: a class, a feature or a setting
    word: Callable[["Scene[Any]", Any], str]


@dataclass(frozen=True, kw_only=True)
class Algorithm(Page):
    """A page on the workbench, which adds the settings, views and tabs that they all have."""

    estimator: Callable[["Scene[Any]"], Model]  # unfitted; the table's `arg`s are set on it afterwards
    notice: Callable[["Scene[Any]"], list[str]]  # a sentence beside the scores, and any warnings
    remarks: Callable[["Scene[Any]"], list[str]] = lambda _: []  # further sentences, for the Results tab
    stages: Mapping[str, Stage]  # it opens on the first that applies; worded by `param.view.<name>`
    more: Sequence[str] = ()  # the model's further controls, under More
    tabs: Mapping[str, Panel] = field(default_factory=dict)  # worded by `param.tab.<name>`
    aside: Panel | None = None  # after those controls
    instead: Panel | None = None  # of the picture, for data that it cannot learn
    reasons: str = ""  # the view that explains its answer at the query point
    equal_scales: bool = False  # on the two axes of its boundary
    listing: Callable[["Scene[Any]"], Listing] | None = None
    counterpart: Callable[["Scene[Any]"], Counterpart] | None = None  # of the model on screen
    measures: Mapping[str, Measure] = field(default_factory=dict)  # besides those of every page
    portrait: Mapping[str, str] = field(default_factory=dict)  # settings for its picture on the start page
    examples: Sequence[str] = ()  # a book's tables, which open with the book's settings

    @property
    def controls(self) -> list[str]:
        """The model's, from every stage and from More."""
        stages = (one for stage in self.stages.values() for one in (stage, *stage.variants))
        return list(dict.fromkeys([*(name for stage in stages for name in stage.controls), *self.more]))
