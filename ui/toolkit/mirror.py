"""Python's copy of the settings that a tab holds; assets/js/settings.js is the original.

Settings are URL text, kept in homes: one for those that follow the visitor, and one for each page's own. The
tab reports them whole. Python changes them by a patch, which holds here until a report includes it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

import msgspec

from ui.engine.page import Page
from ui.engine.site import Site

SHARED = "shared"

Changes = dict[str, dict[str, str | None]]  # by home and name; None returns a setting to its default


class Action(TypedDict):
    """A click that Python answers, with the settings that were on screen then."""

    sequence: int
    key: str
    value: Any
    page: str
    query: dict[str, str]


class Report(TypedDict):
    sequence: int  # counts the visitor's changes and actions
    visitor: str  # the session that the tab last heard from
    applied: int  # the serial of that session's last patch that it has applied
    page: str
    homes: dict[str, dict[str, str]]
    actions: list[Action]


class Patch(TypedDict):
    serial: int
    sequence: int  # what it answers; whatever the visitor has changed since then stays
    changes: Changes


def read_report(sent: Any, site: Site) -> Report | None:
    """None for one of another shape, and until the tab has sent any."""
    try:
        report = msgspec.convert(sent, Report)
    except msgspec.ValidationError:
        return None
    pages = {report["page"], *(action["page"] for action in report["actions"])}
    return report if pages <= site.pages.keys() else None


@dataclass
class Mirror:
    homes: dict[str, dict[str, str]] = field(default_factory=dict)
    patches: list[Patch] = field(default_factory=list)  # those that the tab has yet to report
    serial: int = 0
    sequence: int = 0  # of the latest report
    answering: int = 0  # that, or the sequence of the action in hand

    def take(self, report: Report, applied: int) -> None:
        self.sequence = self.answering = report["sequence"]
        self.homes = {home: dict(query) for home, query in report["homes"].items()}
        self.patches = [patch for patch in self.patches if patch["serial"] > applied]
        for patch in self.patches:
            self._apply(patch["changes"])

    @property
    def shared(self) -> Mapping[str, str]:
        return self.homes.get(SHARED, {})

    def chosen(self, page: Page) -> dict[str, str]:
        everything = {**self.shared, **self.homes.get(page.name, {})}
        return {name: everything[name] for name in page.params if name in everything}

    def store(self, page: Page, query: Mapping[str, str | None]) -> None:
        changes: Changes = {}
        for name, text in query.items():
            if name in page.params:
                changes.setdefault(SHARED if page.shares(name) else page.name, {})[name] = text
        self._patch(changes)

    def forget(self, names: Iterable[str]) -> None:
        """On every page, or on one where it is named, as in `knn.k`."""
        changes: Changes = {}
        for page, _, name in (name.rpartition(".") for name in names):
            for home in self.homes:
                if page in ("", home):
                    changes.setdefault(home, {})[name] = None
        self._patch(changes)

    def _patch(self, changes: Changes) -> None:
        if changes:
            self.serial += 1
            self.patches.append(Patch(serial=self.serial, sequence=self.answering, changes=changes))
            self._apply(changes)

    def _apply(self, changes: Changes) -> None:
        for home, changed in changes.items():
            merged = {**self.homes.get(home, {}), **changed}
            self.homes[home] = {name: text for name, text in merged.items() if text is not None}
