"""Training rows and test rows."""

import math
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from sklearn.model_selection import train_test_split

from core.arrays import Floats, Ints
from core.columns import Columns
from core.data.dataset import Dataset
from core.model import Model
from core.problem import Problem

LIVE_ROWS = 20_000

Fitted = TypeVar("Fitted", bound=Model)


@dataclass(frozen=True)
class Split:
    dataset: Dataset
    train: Ints  # row numbers, in the order that the model sees them
    test: Ints
    columns: Columns  # learned from the training rows, as the model's are
    rows: Floats  # every row of the data set, encoded

    @classmethod
    def of(cls, dataset: Dataset, train: Ints, test: Ints) -> Self:
        columns = Columns.learn(dataset.features.iloc[train])
        return cls(dataset, train, test, columns, columns.encode(dataset.features))

    @property
    def is_sample(self) -> bool:
        return len(self.train) + len(self.test) < len(self.rows)

    def fit(self, model: Fitted) -> Fitted:
        model.fit(self.dataset.features.iloc[self.train], self.dataset.target[self.train])
        return model


def split_rows(dataset: Dataset, test_share: float, seed: int, most: int | None = LIVE_ROWS) -> Split:
    """scikit-learn's split. Past `most` training rows, each side keeps a seeded sample of that size."""
    everyone = np.arange(len(dataset.target))
    if math.ceil(test_share * len(everyone)) >= len(everyone):
        message = f"A test share of {test_share} leaves none of {len(everyone)} rows to train on."
        raise Problem("no_training_rows", message, rows=len(everyone))
    if test_share:
        train, test = train_test_split(everyone, test_size=test_share, random_state=seed)
    else:
        train, test = everyone, everyone[:0]
    if most is not None and len(train) > most:
        train, test = np.random.default_rng(seed).permutation(train)[:most], test[:most]
    return Split.of(dataset, train, test)
