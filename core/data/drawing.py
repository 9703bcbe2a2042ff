"""Points painted by hand. The browser edits `points` in this JSON; everything else stays as it began."""

import json
import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.data.dataset import Dataset
from core.data.json_text import read_record
from core.data.split import Split
from core.lazy import cached_property
from core.problem import Problem
from core.tables.limits import MAX_CLASSES

MOST_POINTS = 4_000
MOST_CATEGORIES = 100


class Unfinished(Problem):
    """A drawing with too little on it to learn from."""


@dataclass(frozen=True)
class Drawing:
    id: str
    origin: str  # the data set whose names these are
    columns: list[str]  # one or two
    categories: list[list[str]]  # per column; empty for a numeric one
    target: str
    classes: list[str]  # empty for regression
    box: list[float]  # left, right, bottom, top: the axes do not follow the points
    span: list[float]  # of the target's colours
    test: float  # the test share that it began with
    # Each is the encoded features, the target, and a lot in [0, 1). A point is a test point while its lot is
    # below the test share, so no other point can change its side.
    points: list[list[float | None]]

    @classmethod
    def parse(cls, text: str) -> Self:
        drawing = read_record(cls, text)
        if not drawing._is_sound():
            raise ValueError("Not a drawing")
        return drawing

    def __str__(self) -> str:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def blank(cls, n_features: int, n_classes: int) -> Self:
        columns, classes = ["x1", "x2"] if n_features == 2 else ["x"], list(map(str, range(n_classes)))
        return cls("", "generated", columns, [[]] * n_features, "y", classes, [-3, 3, -2, 2], [-1, 1], 0, [])

    def filled(self, split: Split, features: list[int], train: Ints, test: Ints) -> Self:
        """With these rows of a split as its points, each on the side where it was."""
        chosen = np.concatenate([train, test])
        values = split.rows[chosen][:, features]
        values[(values < 0) & (split.columns.sizes[features] > 0)] = np.nan
        spread = np.random.default_rng(0).integers(1, 1000, len(chosen)) / 1000
        lots = np.where(np.arange(len(chosen)) < len(train), 1 - spread * (1 - self.test), spread * self.test)
        cells = np.column_stack([values, split.dataset.target[chosen], lots.round(6)])
        points = [[None if math.isnan(value) else value for value in point] for point in cells.tolist()]
        return replace(self, points=points)

    @cached_property
    def cells(self) -> Floats:
        return np.array(self.points, np.float64).reshape(len(self.points), len(self.columns) + 2)

    def dataset(self) -> Dataset:
        features = {
            name: pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), pd.Index(categories))
            if categories
            else values
            for name, categories, values in zip(self.columns, self.categories, self.cells.T, strict=False)
        }
        target = self.cells[:, -2].astype(np.int64 if self.classes else np.float64)
        return Dataset(pd.DataFrame(features), target, self.target, tuple(self.classes))

    def held_out(self, test_share: float) -> Bools:
        return self.cells[:, -1] < test_share

    def split(self, dataset: Dataset, test_share: float) -> Split:
        """`dataset` is this drawing's, perhaps with fewer columns."""
        held = self.held_out(test_share)
        learned = dataset.target[~held]
        if self.classes and len(np.unique(learned)) < 2:
            code = "paint_another_class" if len(learned) else "paint_points"
            raise Unfinished(code, "A drawing needs training points of two classes.")
        if len(learned) < 2:
            raise Unfinished("paint_points", "A drawing needs two training points.")
        return Split.of(dataset, np.flatnonzero(~held), np.flatnonzero(held))

    def _is_sound(self) -> bool:
        lists = (self.columns, self.classes, *self.categories)
        (left, right, bottom, top), (low, high) = self.box, self.span
        counts = [*map(len, self.categories), len(self.classes)]
        coded = [(column[~np.isnan(column)], n) for column, n in zip(self.cells.T, counts, strict=False) if n]
        return bool(
            all(len(set(names)) == len(names) for names in lists)
            and len(self.columns) == len(self.categories) in (1, 2)
            and len(self.classes) <= MAX_CLASSES
            and len(self.points) <= MOST_POINTS
            and (left < right and bottom < top and low < high and 0 <= self.test < 1)
            and not (np.abs([*self.cells.ravel(), *self.box, *self.span]) > 1e155).any()
            and not np.isnan(self.cells[:, -2:]).any()
            and all(np.isin(codes, range(count)).all() for codes, count in coded)
        )
