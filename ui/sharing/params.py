"""The settings that fit a page to its audience. Like the language, they follow from page to page."""

import re
from dataclasses import dataclass

from ui.page import Table
from ui.params import Flag, Param


@dataclass(frozen=True, kw_only=True)
class Names(Param):
    """Of parameters, on any page."""

    default: tuple[str, ...] = ()

    def parse(self, text: str) -> tuple[str, ...]:
        if not re.fullmatch("[A-Za-z0-9_,]{0,1000}", text):
            raise ValueError(text)
        return tuple(dict.fromkeys(filter(None, text.split(","))))


AUDIENCE: Table = {"hide": Names(), "projector": Flag()}
