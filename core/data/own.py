"""A user's table as a data set: the file as it came, and a recipe of what they decided about it."""

import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from core.arrays import Bools
from core.columns import is_category
from core.data.dataset import Dataset
from core.data.json_text import read_record
from core.tables.advice import Advice, Task, advise, check_target
from core.tables.edition import EDITION
from core.tables.edits import Edits
from core.tables.orange import write_orange
from core.tables.read import Choices, Reading
from core.tables.text import ENCODINGS
from core.tables.values import Decimal, Kind

Merges: TypeAlias = Mapping[str, Mapping[str, str]]  # by column, {spelling: usual}
Spelling: TypeAlias = tuple[str, str, str]  # one of those: the column, the spelling and the usual one


@dataclass(frozen=True)
class Upload:
    raw: bytes
    id: str = field(default_factory=lambda: secrets.token_hex(5))  # random, so it says nothing of the content


@dataclass(frozen=True)
class Recipe:
    """Whatever is None or absent follows the reader and its advice."""

    id: str  # the upload's
    name: str
    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    decimal: Decimal | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    target: str | None = None
    task: Task | None = None
    use: Mapping[str, bool] = field(default_factory=dict)  # columns taken or left against the advice
    merges: Merges = field(default_factory=dict)
    drop_lone: bool | None = False  # leave out the classes that have one row
    header_row: int | None = None
    edits: Mapping[str, Edits] = field(default_factory=dict)  # by sheet; a text file's is ""
    edition: int = EDITION

    @classmethod
    def parse(cls, text: str) -> Self:
        recipe = read_record(cls, text, edition=1)  # the first edition did not name itself
        if recipe.encoding not in (None, *ENCODINGS) or not 1 <= recipe.edition <= EDITION:
            raise ValueError("Not a recipe")
        return recipe

    def __str__(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @property
    def choices(self) -> Choices:
        return Choices(
            self.sheet,
            self.header,
            self.decimal,
            self.kinds,
            self.encoding,
            lenient=True,
            header_row=self.header_row,
            edition=self.edition,
        )

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With what was decided about each column, under the column's new name."""

        def moved(by_column: Mapping[str, Any]) -> dict[str, Any]:
            return {names.get(name, name): decided for name, decided in by_column.items()}

        target = self.target and names.get(self.target, self.target)
        return replace(
            self, target=target, kinds=moved(self.kinds), use=moved(self.use), merges=moved(self.merges)
        )


def spellings(merges: Merges) -> set[Spelling]:
    return {(column, *pair) for column, found in merges.items() for pair in found.items()}


def as_merges(chosen: set[Spelling]) -> Merges:
    merges: dict[str, dict[str, str]] = {}
    for column, label, usual in sorted(chosen):
        merges.setdefault(column, {})[label] = usual
    return merges


@dataclass(frozen=True)
class Prepared:
    advice: Advice
    dataset: Dataset  # it has no features if every column is left out
    table: pd.DataFrame  # every row and column
    kept: Bools  # which of its rows are in the data set

    @property
    def left_out(self) -> list[str]:
        used = {self.advice.target, *self.dataset.features.columns}
        return [name for name in self.table.columns if name not in used]


def prepare(reading: Reading, recipe: Recipe) -> Prepared:
    """Raises a Problem if the target cannot be learned."""
    table = reading.table
    if merges := {name: dict(found) for name, found in recipe.merges.items() if name in table}:
        table = table.replace(merges)
    elsewhere = recipe.target is not None and recipe.target not in table  # it is a column of another sheet
    chosen, task = (None, None) if elsewhere else (recipe.target, recipe.task)
    advice = advise(table, chosen, task, reading.roles, recipe.edition, reading.has_header)
    target, classify = advice.target, advice.task == "classification"
    suggested = set(advice.features)
    features = [name for name in table if name != target and recipe.use.get(str(name), name in suggested)]

    labels = table[target]
    keep = labels.notna()
    if classify and recipe.drop_lone:
        keep &= labels.duplicated(keep=False)
        check_target(labels[keep], advice.task)
    dataset = Dataset.of_table(table.loc[keep, [*features, target]], target, classify=classify)
    if labels.dtype.kind == "f":  # a gap makes whole numbers floats
        dataset = replace(dataset, classes=tuple(name.removesuffix(".0") for name in dataset.classes))
    elif classify and is_category(labels) and recipe.edition > 1:
        dataset = _in_natural_order(dataset)
    return Prepared(advice, dataset, table, keep.to_numpy())


def _in_natural_order(dataset: Dataset) -> Dataset:
    """Class g2 comes before g10."""

    def pieces(name: str) -> list[str | float]:
        split = re.split(r"((?:^-)?\d+(?:\.\d+)?)", name)
        return [float(piece) if place % 2 else piece for place, piece in enumerate(split)]

    classes = tuple(sorted(dataset.classes, key=pieces))
    places = np.array([classes.index(name) for name in dataset.classes], np.int64)
    return replace(dataset, target=places[dataset.target], classes=classes)


def from_grid(table: pd.DataFrame, name: str, target: str, task: Task) -> tuple[Upload, Recipe]:
    """A table as a file, with a recipe that reads it back as it stands."""
    upload = Upload(write_orange(table))
    return upload, Recipe(upload.id, name, encoding="utf-8", target=target, task=task)
