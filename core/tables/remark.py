"""Something that the user should be told, as data."""

from dataclasses import dataclass
from typing import Self

EXCERPT = 60  # characters of a cell that a message quotes


@dataclass(frozen=True)
class Remark:
    """The app words `code` and `facts` in its own languages, as it does for a Problem."""

    code: str
    facts: dict[str, object]

    @classmethod
    def of(cls, code: str, **facts: object) -> Self:
        return cls(code, facts)


def excerpt(text: str) -> str:
    return text if len(text) <= EXCERPT else text[:EXCERPT] + "…"
