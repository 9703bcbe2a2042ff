"""A user's table as a data set: the file as it came, and a recipe of what they decided about it."""

import csv
import json
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self, get_args

import pandas as pd

from core.arrays import Bools
from core.data.dataset import Dataset
from core.data.json_text import read_json
from core.tables.advice import Advice, Task, advise, check_target
from core.tables.read import Choices
from core.tables.text import ENCODINGS
from core.tables.values import Decimal, Kind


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
    merges: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by column, {spelling: usual}
    drop_lone: bool = False  # leave out the classes that have one row

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            recipe = cls(**read_json(text))
            spellings = [usual for merges in recipe.merges.values() for usual in merges.values()]
            optional = [name for name in (recipe.sheet, recipe.target) if name is not None]
            sound = (
                all(isinstance(name, str) for name in (recipe.id, recipe.name, *optional, *spellings))
                and recipe.encoding in (None, *ENCODINGS)
                and recipe.header in (None, True, False)
                and recipe.drop_lone in (None, True, False)
                and recipe.decimal in (None, *get_args(Decimal))
                and recipe.task in (None, *get_args(Task))
                and all(kind in get_args(Kind) for kind in recipe.kinds.values())
                and all(isinstance(taken, bool) for taken in recipe.use.values())
            )
        except (TypeError, AttributeError):
            sound = False
        if not sound:
            raise ValueError("Not a recipe")
        return recipe

    def __str__(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, separators=(",", ":"))

    @property
    def choices(self) -> Choices:
        return Choices(self.sheet, self.header, self.decimal, self.kinds, self.encoding, lenient=True)


@dataclass(frozen=True)
class Prepared:
    advice: Advice
    dataset: Dataset  # it has no features if every column is left out
    table: pd.DataFrame  # every row and column
    kept: Bools  # which of its rows are in the data set


def prepare(table: pd.DataFrame, recipe: Recipe) -> Prepared:
    """Raises a Problem if the target cannot be learned."""
    if merges := {name: dict(found) for name, found in recipe.merges.items() if name in table}:
        table = table.replace(merges)
    advice = advise(table, recipe.target if recipe.target in table else None, recipe.task)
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
    return Prepared(advice, dataset, table, keep.to_numpy())


def from_grid(table: pd.DataFrame, name: str, target: str, task: Task) -> tuple[Upload, Recipe]:
    """An edited table as a file, with a recipe that reads it back as it stands."""
    upload = Upload(table.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode())
    kinds: dict[str, Kind] = {str(at): "verbatim" for at in table.select_dtypes(exclude="number")}
    return upload, Recipe(upload.id, name, header=True, decimal=".", kinds=kinds, target=target, task=task)
