"""The lessons and challenges in assets/lessons/, read into plain values."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import msgspec

from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.site import Site
from ui.engine.text import ASSETS

FOLDER = ASSETS / "lessons"

Words = Mapping[str, str]  # by language


class _Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Part of a lesson's file, where a misspelt key is an error."""


class Setup(_Entry, frozen=True, kw_only=True):
    """A page at some settings."""

    page: str
    set: Mapping[str, Any]

    @property
    def query(self) -> dict[str, str]:
        return {name: write(value) for name, value in self.set.items()}

    def scene(self, site: Site, lang: str = "en") -> Scene:
        return Scene(site, self.page, {**self.query, "lang": lang})


class Fact(Setup, frozen=True, kw_only=True):
    measure: str  # one of its page's, or of measures.py
    of: str = ""  # the class, feature or setting that it is taken of


class Station(Setup, frozen=True, kw_only=True):
    """What a step and a challenge have in common: a place to be sent to."""

    address: Mapping[str, str]  # the settings that name it in a URL
    title: Words
    say: Words
    free: Sequence[str] = ()  # settings that the visitor is invited to change
    controls: Sequence[str] | None = None  # in place of the stage's own
    views: Sequence[str] = ()  # side by side, in place of the stage's own
    widths: Sequence[float] = ()  # of those views, if they are not alike


class Step(Station, frozen=True, kw_only=True):
    facts: Mapping[str, Fact]
    ask: Words = msgspec.field(default_factory=dict)
    show: Sequence[str] | None = None  # if given, every other view is left out
    source: Words = msgspec.field(default_factory=dict)  # its section and figure in the textbook
    query_point: bool | None = None

    @property
    def has_query(self) -> bool:
        """Unless it says, a step has a query point if it places one, or invites a move of it."""
        return bool({"q", "row"} & {*self.set, *self.free}) if self.query_point is None else self.query_point

    def shows(self, view: str) -> bool:
        return self.show is None or view in self.show or f"{view}:data" in self.show


class Goal(_Entry, frozen=True):
    measure: str
    of: str = ""
    at_least: float | None = None
    at_most: float | None = None


class Challenge(Station, frozen=True, kw_only=True):
    goals: Sequence[Goal]
    moral: Words  # said once it is solved
    solution: Mapping[str, Any]


class Lesson(_Entry, frozen=True):
    title: Words
    summary: Words
    source: Words
    facts: Mapping[str, Fact]
    steps: Sequence[Step]


def read_lesson(name: str, text: str) -> Lesson:
    file = tomllib.loads(text)

    def placed(entry: dict[str, Any]) -> dict[str, Any]:
        """The lesson's own page and settings stand behind those of each fact and step."""
        return {"page": file["page"], **entry, "set": file["set"] | entry.get("set", {})}

    facts = {key: msgspec.convert(placed(entry), Fact) for key, entry in file["facts"].items()}
    shared = {"title": file["title"], "facts": facts}
    usual = {key: file[key] for key in ("source", "controls") if key in file}
    steps = [
        msgspec.convert(
            usual | placed(entry) | shared | {"address": {"lesson": name, "slide": str(slide)}}, Step
        )
        for slide, entry in enumerate(file["step"], 1)
    ]
    return Lesson(file["title"], file["summary"], file.get("source", {}), facts, steps)


@cache
def lessons() -> dict[str, Lesson]:
    """A file is `<number>-<name>.toml`, and the numbers give the order."""
    files = {file.stem.partition("-")[2]: file for file in sorted(FOLDER.glob("[0-9]*.toml"))}
    return {name: read_lesson(name, file.read_text("utf-8")) for name, file in files.items()}


@cache
def steps() -> list[Step]:
    """The whole lecture."""
    return [step for lesson in lessons().values() for step in lesson.steps]


@cache
def challenges() -> dict[str, Challenge]:
    entries = tomllib.loads((FOLDER / "challenges.toml").read_text("utf-8"))
    return {
        name: msgspec.convert(entry | {"address": {"challenge": name}}, Challenge)
        for name, entry in entries.items()
    }


def station_named(query: Mapping[str, str]) -> Station | None:
    if "challenge" in query:
        return challenges().get(query["challenge"])
    lesson, slide = lessons().get(query.get("lesson", "")), query.get("slide", "1")
    return next((step for step in lesson.steps if step.address["slide"] == slide), None) if lesson else None


def station_of(scene: Scene) -> Station | None:
    station = station_named(scene.query)
    return station if station and station.page == scene.page.name else None
