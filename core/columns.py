"""Tables as float matrices: a category becomes its index among those seen in training."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from core.arrays import Floats, Ints

UNSEEN = -1.0  # the code of a category that no training row had; a missing value is NaN


def is_category(column: "pd.Series[float] | pd.Series[str]") -> bool:
    return is_bool_dtype(column) or not is_numeric_dtype(column.infer_objects())


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...]
    categories: tuple[tuple[str, ...], ...]  # per column, in code order; empty for a numeric column

    @classmethod
    def numeric(cls, count: int) -> Self:
        return cls(tuple(f"x{index + 1}" for index in range(count)), ((),) * count)

    @classmethod
    def learn(cls, table: pd.DataFrame) -> Self:
        """Categories keep a pandas Categorical's order, and otherwise the order of first appearance."""
        categories = []
        for _, column in table.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                seen = list(column.cat.remove_unused_categories().cat.categories)
            else:
                seen = list(column.dropna().unique()) if is_category(column) else []
            if not seen and is_category(column):
                seen = [""]  # text that these rows all miss is still no number in other rows
            categories.append(tuple(dict.fromkeys(map(str, seen))))
        return cls(tuple(map(str, table.columns)), tuple(categories))

    @property
    def sizes(self) -> Ints:
        """The number of categories in each column; 0 for a numeric one."""
        return np.array([len(names) for names in self.categories], np.int64)

    def encode(self, table: pd.DataFrame) -> Floats:
        rows = np.empty(table.shape)
        for index, ((_, column), names) in enumerate(zip(table.items(), self.categories, strict=True)):
            if names:
                # Each distinct value is looked up once. A missing one has the place -1, which is the last.
                places, distinct = (
                    column.astype(str) if column.dtype == object else column
                ).array.factorize()
                codes = {name: code for code, name in enumerate(names)}
                found = [codes.get(str(value), UNSEEN) for value in distinct.tolist()]
                rows[:, index] = np.array([*found, np.nan])[places]
            else:
                rows[:, index] = column.to_numpy(np.float64, na_value=np.nan)
        return rows
