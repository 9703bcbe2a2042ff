"""Words and numbers as the visitor reads them."""

import math
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from core.problem import Problem
from ui.engine.typeset import typeset

ASSETS = Path(__file__).parents[2] / "assets"
LANGUAGES = ("en", "zh")
NO_VALUE = "—"
TERM = re.compile(r"<(query|learner)>")


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def catalogue(lang: str) -> dict[str, str]:
    """Every entry of assets/locales/<lang>/*.toml, by dotted key."""
    files = sorted((ASSETS / "locales" / lang).glob("*.toml"))
    entries = (entry for file in files for entry in _flatten(tomllib.loads(file.read_text("utf-8"))))
    return {key: text if "$" in text else typeset(text) for key, text in entries}  # LaTeX sets itself


def has_section(name: str) -> bool:
    return any(key.startswith(f"{name}.") for key in catalogue("en"))


def add(section: str, entries: Callable[["Text"], Mapping[str, str]]) -> None:
    """For a page that is made at start-up, and so has no file of text."""
    for lang in LANGUAGES:
        catalogue(lang).update({f"{section}.{key}": text for key, text in entries(Text(lang)).items()})


@dataclass(frozen=True)
class Text:
    """Looks a key up in the page's own section first, so that a page can reword what is shared.

    A <term> in an entry depends on the task: it is `term.<term>.classes` or `term.<term>.numbers`.
    """

    lang: str
    page: str = ""
    classifies: Callable[[], bool] = field(default=lambda: True, compare=False)  # asked only for a term

    def __call__(self, key: str, /, **facts: object) -> str:
        """A `count` of 1 takes the entry `<key>_one`, where the language has one."""
        template = (facts.get("count") == 1 and self.find(f"{key}_one")) or self.find(key)
        if template is None:
            raise KeyError(f"No {self.lang} text for {key}")
        return template.format(**facts) if facts else template

    def find(self, key: str) -> str | None:
        entries = catalogue(self.lang)
        entry = entries.get(f"{self.page}.{key}", entries.get(key))
        return entry and TERM.sub(self._term, entry)

    def _term(self, found: re.Match[str]) -> str:
        try:
            task = "classes" if self.classifies() else "numbers"
        except Problem:  # controls have labels even while their data is missing
            task = "classes"
        return self(f"term.{found[1]}.{task}")

    def problem(self, problem: Problem) -> str:
        key = f"problem.{problem.code}"
        return self(key, **problem.facts) if self.find(key) else str(problem)

    def listing(self, items: list[str]) -> str:
        return self("punctuation.comma").join(items)


def titled(*parts: str) -> str:
    """A title and its caveats, none of which ends in a full stop."""
    return " · ".join(filter(None, parts))


def as_typed(text: str) -> str:
    """For anything that Streamlit reads as Markdown: users' text shows as typed, and is never a link."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    # Links, emoji and arrows are found after escapes are read, so a word joiner breaks those up.
    return re.sub(r"(\\[:@<-]|(?i:www))", "\\g<0>\u2060", escaped)


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, and never fewer than the whole part has."""
    if math.isnan(value):
        return NO_VALUE
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e15 else f"{value + 0.0:.{digits}g}"
    return re.sub("^-", "−", text)


def exact(value: float) -> str:
    """A value from the data, with all its digits."""
    return number(value, 15)


def fixed(value: float, places: int = 4) -> str:
    return number(value) if not abs(value) < 1e6 else f"{value:z.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    """One decimal, or as many as keep it from reading as all or none."""
    if math.isnan(share):
        return NO_VALUE
    if not 0 < share < 1:
        return f"{share:.1%}"
    texts = (f"{share:.{places}%}" for places in range(1, 5))
    beyond = "<0.0001%" if share < 0.5 else ">99.9999%"
    return next((text for text in texts if 0 < float(text[:-1]) < 100), beyond)


def browser_words(lang: str) -> dict[str, str]:
    return {key[5:]: text for key, text in catalogue(lang).items() if key.startswith("live.")}
