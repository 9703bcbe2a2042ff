"""The pages together, and the features that plug into them. app.py makes the one site."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from starlette.routing import BaseRoute

from ui.engine.page import Algorithm, Draw, Page, Stage
from ui.engine.settings import Table

if TYPE_CHECKING:
    from ui.engine.scene import Scene

Slot = Literal[
    "header", "above_page", "above_controls", "beside_views", "under_data", "more_tools", "more_data"
]


@dataclass(frozen=True, kw_only=True)
class Feature:
    params: Table = field(default_factory=dict)  # for every algorithm page, which may override them
    extend: Callable[[Algorithm], Algorithm] = lambda page: page  # with views, stages or tabs
    arrange: Callable[["Scene", Stage], Stage] = lambda _, stage: stage
    needs: Callable[["Scene"], Iterable[str]] = lambda _: ()  # controls that a link may not hide
    slots: Mapping[Slot, Draw] = field(default_factory=dict)
    before_report: Callable[[], None] = lambda: None  # at the start of each run
    takes_link: Callable[[Page, Mapping[str, str]], bool] = lambda _, __: False  # true if it has done so
    routes: Callable[["Site"], Sequence[BaseRoute]] = lambda _: ()


class Site:
    def __init__(self, pages: Sequence[Page], features: Sequence[Feature]) -> None:
        """`pages` are in the order of the navigation bar, and `features` in that of their tabs and slots."""
        self.features = features
        self.pages = {
            page.name: self._equipped(page) if isinstance(page, Algorithm) else page for page in pages
        }
        self.algorithms = {name: page for name, page in self.pages.items() if isinstance(page, Algorithm)}
        self.home = pages[0].name

    def _equipped(self, page: Algorithm) -> Algorithm:
        shared = {name: entry for feature in self.features for name, entry in feature.params.items()}
        page = replace(page, params={**shared, **page.params})
        for feature in self.features:
            page = feature.extend(page)
        return page

    def dependents(self, page: Page, name: str) -> list[str]:
        """What loses its meaning when a setting changes. A page's own go by names such as `tree.node`."""
        found = (
            other if reached.shares(other) else f"{reached.name}.{other}"
            for reached in (self.pages.values() if page.shares(name) else [page])
            for other, setting in reached.settings.items()
            if name in setting.depends_on
        )
        return list(dict.fromkeys(found))
