"""Kinds of parameter. A page's table of them drives its widgets, its URL, validation and its estimator.

A parameter's name is its key in that table. Its words are `param.<name>.label` and `.help` in the locales.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Param(ABC):
    default: Any
    arg: str = ""  # the estimator's parameter that this sets
    applies: bool = True  # when false there is no widget, and the estimator is not given it
    revise: Callable[[Any, Any], Any] | None = None  # gives a fitted model this value, with no new fit

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The value that a URL's text stands for. Raises ValueError if there is none."""

    def to_arg(self, value: Any) -> Any:
        return value


def write(value: object) -> str:
    """Any parameter's value as URL text."""
    if isinstance(value, tuple):
        return ",".join(map(write, value))
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(float(value)).removesuffix(".0")
    return str(value)


@cache
def _evenly(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(round(low + index * step, 10) for index in range(round((high - low) / step) + 1))


@dataclass(frozen=True, kw_only=True)
class Number(Param):
    """A slider. It takes whole numbers if `step` is an int."""

    low: float
    high: float
    step: float = 1
    limit: float | None = None  # the most that may be typed or linked, if that is past the slider's end
    floor: float | None = None  # likewise the least
    endless: bool = False  # one more notch, for infinity
    plays: bool = False  # it has the main slider's step and Play buttons
    last_useful: float = math.inf  # notches past it show what it shows
    stops: tuple[float, ...] = ()  # uneven notches, in place of steps
    also: Mapping[str, str] = field(default_factory=dict)  # settings that a move of this slider applies too

    @classmethod
    def among(cls, stops: Sequence[float], **options: Any) -> "Number":
        return cls(low=stops[0], high=stops[-1], step=1.0, stops=tuple(stops), **options)

    @property
    def notches(self) -> tuple[float, ...]:
        return (self.stops or _evenly(self.low, self.high, self.step)) + (math.inf,) * self.endless

    @property
    def least(self) -> float:
        return self.low if self.floor is None else min(self.low, self.floor)

    @property
    def most(self) -> float:
        return max(self.high, self.limit or self.high)

    def parse(self, text: str) -> float:
        value = float(text)
        if self.endless and value == math.inf:
            return value
        whole = isinstance(self.step, int)
        if not self.least <= value <= self.most or (whole and not value.is_integer()):
            raise ValueError(text)
        return int(value) if whole else value

    def to_arg(self, value: float) -> float | None:
        """Estimators spell an unlimited count as None."""
        return None if value == math.inf and isinstance(self.step, int) else value


@dataclass(frozen=True, kw_only=True)
class Choice(Param):
    """One of some options, worded by `param.<name>.<option>` unless they come with `names`."""

    options: tuple[str, ...]
    names: Mapping[str, str] = field(default_factory=dict)
    style: Literal["buttons", "menu", "tabs"] = "buttons"

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(text)
        return text


@dataclass(frozen=True, kw_only=True)
class Flag(Param):
    default: bool = False

    def parse(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise ValueError(text)
        return text == "1"


@dataclass(frozen=True, kw_only=True)
class Picks(Param):
    """Some of the indices below `count`. With `names` it has a widget; without, a view sets it."""

    default: tuple[int, ...] = ()
    count: int
    names: tuple[str, ...] = ()

    def parse(self, text: str) -> tuple[int, ...]:
        picks = tuple(dict.fromkeys(int(cell) for cell in text.split(",") if cell))
        if len(picks) > 1000 or not all(0 <= pick < self.count for pick in picks):
            raise ValueError(text)
        return picks


@dataclass(frozen=True, kw_only=True)
class Id(Param):
    """A short random name, by which a link points to something that it does not carry."""

    default: str = ""

    def parse(self, text: str) -> str:
        if not re.fullmatch("[0-9a-z]{1,16}", text):
            raise ValueError(text)
        return text


@dataclass(frozen=True, kw_only=True)
class Document(Param):
    """Something with parts, which `read` makes from its text."""

    default: None = None
    read: Callable[[str], Any]

    def parse(self, text: str) -> Any:
        return self.read(text)


@dataclass(frozen=True, kw_only=True)
class Point(Param):
    """Coordinates that a view sets. An empty one is a missing value, where those are allowed."""

    default: tuple[float, ...] = ()
    size: int
    gaps: bool = False

    def parse(self, text: str) -> tuple[float, ...]:
        cells = text.split(",")
        given = [float(cell) for cell in cells if cell or not self.gaps]
        if len(cells) != self.size or not all(abs(value) <= 1e150 for value in given):
            raise ValueError(text)
        return tuple(float(cell or "nan") for cell in cells)


@dataclass(frozen=True, kw_only=True)
class Row(Point):
    """One value for each feature. A category is given by name, as `~sunny`, or by its code in this split."""

    gaps: bool = True

    def parse(self, text: str) -> tuple[Any, ...]:
        cells = text.split(",")
        numbers = super().parse(",".join("" if cell.startswith("~") else cell for cell in cells))
        return tuple(
            cell if cell.startswith("~") else number for cell, number in zip(cells, numbers, strict=True)
        )


def category_cell(name: str) -> str:
    return "~" + name.replace("%", "%25").replace(",", "%2C")


@dataclass(frozen=True, kw_only=True)
class Window(Point):
    """A plot's ranges: left, right, bottom, top."""

    size: int = 4

    def parse(self, text: str) -> tuple[float, ...]:
        left, right, bottom, top = window = super().parse(text)
        if left >= right or bottom >= top:
            raise ValueError(text)
        return window


@dataclass(frozen=True, kw_only=True)
class Names(Param):
    """Of parameters, on any page."""

    default: tuple[str, ...] = ()

    def parse(self, text: str) -> tuple[str, ...]:
        if not re.fullmatch("[A-Za-z0-9_,]{0,1000}", text):
            raise ValueError(text)
        return tuple(dict.fromkeys(filter(None, text.split(","))))
