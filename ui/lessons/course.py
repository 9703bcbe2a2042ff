"""The lessons and challenges in assets/lessons/, read into plain values."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ui.page import PAGES
from ui.params import write
from ui.scene import Scene
from ui.text import ASSETS

FOLDER = ASSETS / "lessons"

Words = Mapping[str, str]  # by language


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A page at some settings."""

    page: str
    set: Mapping[str, Any]

    @property
    def query(self) -> dict[str, str]:
        return {name: write(value) for name, value in self.set.items()}

    def scene(self, lang: str = "en") -> Scene:
        return Scene(PAGES[self.page], {**self.query, "lang": lang})


@dataclass(frozen=True, kw_only=True)
class Fact(Setup):
    measure: str  # a name in ui/lessons/measures.py
    of: str  # the class, feature or setting that it is taken of


@dataclass(frozen=True, kw_only=True)
class Station(Setup):
    """What a step and a challenge have in common: a place to be sent to."""

    address: Mapping[str, str]  # the settings that name it in a URL
    title: Words
    say: Words
    free: Sequence[str] = ()  # settings that the visitor is invited to change
    controls: Sequence[str] = ()  # in place of the stage's own
    views: Sequence[str] = ()  # side by side, in place of the stage's own


@dataclass(frozen=True, kw_only=True)
class Step(Station):
    facts: Mapping[str, Fact]
    ask: Words = field(default_factory=dict)
    show: Sequence[str] | None = None  # if given, every other view is veiled


@dataclass(frozen=True)
class Goal:
    measure: str
    of: str = ""
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True, kw_only=True)
class Challenge(Station):
    goals: Sequence[Goal]
    moral: Words  # said once it is solved
    solution: Mapping[str, Any]


@dataclass(frozen=True)
class Lesson:
    title: Words
    summary: Words
    facts: Mapping[str, Fact]
    steps: Sequence[Step]


def read_lesson(name: str, text: str) -> Lesson:
    file = tomllib.loads(text)

    def placed(entry: dict[str, Any]) -> dict[str, Any]:
        """The lesson's own page and settings stand behind those of each fact and step."""
        return {"page": file["page"], **entry, "set": file["set"] | entry.get("set", {})}

    facts = {key: Fact(**placed({"of": "", **entry})) for key, entry in file["facts"].items()}
    steps = [
        Step(**placed(entry), address={"lesson": name, "slide": str(slide)}, title=file["title"], facts=facts)
        for slide, entry in enumerate(file["step"], 1)
    ]
    return Lesson(file["title"], file["summary"], facts, steps)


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
        name: Challenge(
            **entry | {"goals": [Goal(**goal) for goal in entry["goals"]]}, address={"challenge": name}
        )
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
