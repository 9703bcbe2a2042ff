"""What a table declares about each parameter, and the values that some URL text gives them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from core.problem import Problem
from ui.engine.params import Param
from ui.engine.visitor import Visitor


class Scope(Enum):
    PAGE = auto()  # each page has its own value
    SHARED = auto()  # one value follows the visitor from page to page
    VISITOR = auto()  # likewise; and it stays when they open a link or a saved file


class Role(Enum):
    ROWS = auto()  # it chooses the data, or its split
    WHAT_IF = auto()  # it disturbs the rows, once it leaves its default
    MODEL = auto()  # the page's `estimator` reads it; a parameter with an `arg` need not say so
    VIEW = auto()  # it chooses what is shown of the model
    ASIDE = auto()  # it changes nothing that is said about the model, as a zoom does


@dataclass(frozen=True)
class Setting:
    """A parameter, with what is known of it before there is any data."""

    param: Param | Callable[[Any], Param]  # a function of the scene, if it follows the data or other settings
    scope: Scope = Scope.PAGE
    role: Role = Role.VIEW
    depends_on: tuple[str, ...] = ()  # its value means nothing once one of these changes
    private: bool = False  # the visitor's own data: kept in their tab, never in a URL
    locates: bool = False  # coordinates, which give own data away and so stay out of its links
    saved: bool = True  # in an experiment's file
    slow: bool = False  # it asks for long work, so Cancel takes it back


Table = Mapping[str, Setting | Param | Callable[[Any], Param]]  # a bare entry is a Setting's `param`


def declared(table: Table) -> dict[str, Setting]:
    return {name: entry if isinstance(entry, Setting) else Setting(entry) for name, entry in table.items()}


class Settings:
    """Each is parsed on first use, since its range may depend on the others."""

    def __init__(
        self, table: Mapping[str, Setting], query: Mapping[str, str], visitor: Visitor | None
    ) -> None:
        self.table = table
        self.query = query  # the URL text of the settings that someone chose; the rest are defaults
        self.visitor = visitor
        self.refused: dict[str, str] = {}  # the chosen texts, of those read so far, that were not valid
        self._params: dict[str, Param] = {}
        self._values: dict[str, Any] = {}

    def param(self, name: str) -> Param:
        if name not in self._params:
            entry = self.table[name].param
            self._params[name] = entry if isinstance(entry, Param) else entry(self)
        return self._params[name]

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            param = self.param(name)
            try:
                self._values[name] = param.parse(self.query[name]) if name in self.query else param.default
            except ValueError:
                self._values[name], self.refused[name] = param.default, self.query[name]
        return self._values[name]

    def all_refused(self) -> dict[str, str]:
        """Of every chosen text. One that cannot be judged without missing data is given the benefit."""
        for name in self.query:
            with suppress(Problem):
                self[name]
        return self.refused

    def dependents(self, name: str) -> list[str]:
        """The settings of this page that lose their meaning when that one changes."""
        return [other for other, setting in self.table.items() if name in setting.depends_on]
