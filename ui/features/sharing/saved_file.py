"""The parts of a saved experiment. docs/sharing.md describes them."""

import hashlib
from typing import Any, Literal

import msgspec

from core.data.own import Recipe, Upload
from core.tables.orange import write_orange
from ui.engine import log, own_table
from ui.engine.memory import results
from ui.engine.visitor import Visitor

FORMAT = "boundary-lab-experiment"
VERSION = 2


class File(msgspec.Struct):
    sha256: str  # a wrong letter in base 64 would otherwise pass for other data
    base64: bytes


class Setup(msgspec.Struct, kw_only=True, omit_defaults=True):
    """A model, with the visitor's own data that it was fitted to."""

    page: str
    settings: dict[str, str]
    recipe: dict[str, Any] | None = None  # a Recipe, less its id
    read_as: str = ""
    drawing: dict[str, Any] | None = None


class Run(Setup, kw_only=True):
    measure: Literal["accuracy", "r2"]
    train: log.Score
    test: log.Score


class Document(Setup, kw_only=True):
    """All that follows the format's name and version."""

    display: dict[str, str]
    pinned: Setup | None = None
    runs: list[Run]
    table: File | None = None
    cells: File | None = None

    @property
    def setups_with_table(self) -> list[Setup]:
        return [setup for setup in (self, self.pinned, *self.runs) if setup and setup.recipe is not None]


def checksum(raw: bytes) -> str:
    return hashlib.sha256(raw).hexdigest()


def read_as(visitor: Visitor, upload: Upload, recipe: Recipe) -> str:
    """The checksum of the cells that a recipe gives."""
    key = (upload.id, repr(recipe.choices), repr(recipe.edits), "read as")
    return results.get(
        visitor.token, key, lambda: checksum(write_orange(own_table.reading(visitor, upload, recipe).table))
    )
