"""A table with one column to predict."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Dataset:
    features: pd.DataFrame
    target: NDArray[Any]  # indices into `classes`, or the numbers to predict
    target_name: str
    classes: tuple[str, ...] = ()  # empty for regression

    @classmethod
    def of_table(cls, table: pd.DataFrame, target: str, *, classify: bool) -> Self:
        features = table.drop(columns=target).reset_index(drop=True)
        if not classify:
            return cls(features, table[target].to_numpy(np.float64), target)
        labels, classes = pd.factorize(table[target], sort=True)
        return cls(features, labels.astype(np.int64), target, tuple(map(str, classes)))

    def keeping(self, columns: tuple[int, ...]) -> Self:
        return replace(self, features=self.features.iloc[:, list(columns)])

    def table(self) -> pd.DataFrame:
        """The features, then the target."""
        target = np.array(self.classes, object)[self.target] if self.classes else self.target
        return pd.concat(
            [self.features, pd.Series(target, self.features.index, name=self.target_name)], axis=1
        )
