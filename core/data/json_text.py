"""Reads JSON that came from a visitor."""

import json
from typing import Any, TypeVar

import msgspec

from core.problem import Problem

DEEPEST = 32  # our own documents reach 6; copying, printing and comparing a value all recurse

Record = TypeVar("Record")


def read_json(text: str | bytes) -> Any:
    """Raises ValueError if it is not JSON, and a Problem if it is nested too deep to be handled safely."""
    try:
        document = json.loads(text)
    except RecursionError:
        raise _too_deep() from None
    level: list[Any] = [[document]]
    for _ in range(DEEPEST + 1):
        inside = (nest.values() if isinstance(nest, dict) else nest for nest in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
        if not level:
            return document
    raise _too_deep()


def read_record(kind: type[Record], text: str, **defaults: object) -> Record:
    """A dataclass from JSON. Raises ValueError unless the fields are its own, of their declared types."""
    document = read_json(text)
    try:
        msgspec.convert(document, kind)
        # Not msgspec's copy, which would pass over unknown fields and be written back with 3.0 for 3.
        return kind(**defaults | document)
    # msgspec 0.19 raises SystemError for a whole number that no float can hold.
    except (msgspec.ValidationError, TypeError, SystemError) as error:
        raise ValueError(f"Not a {kind.__name__.lower()}") from error


def _too_deep() -> Problem:
    return Problem("nested_too_deep", f"The JSON is nested more than {DEEPEST} levels deep.", limit=DEEPEST)
