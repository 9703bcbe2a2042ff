"""What two splits have in common, and so where two models can fairly be compared."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.split import Split


@dataclass(frozen=True)
class Overlap:
    same_data: bool
    rows: Ints  # those that stand unchanged in both tables, and have the same label in both splits
    test: Ints  # those of `rows` that both hold out
    train: Ints  # those of `rows` that both train on


_NONE = np.empty(0, np.int64)
DISJOINT = Overlap(False, _NONE, _NONE, _NONE)


def same_task(a: Dataset, b: Dataset) -> bool:
    return (a.target_name, a.classes) == (b.target_name, b.classes)


def overlap(a: Dataset, b: Dataset, split_a: Split, split_b: Split) -> Overlap:
    """`a` and `b` are the tables behind the splits, before columns were chosen, turned or rescaled."""
    shared = min(len(a.target), len(b.target))
    columns = a.features.columns.intersection(b.features.columns)
    equal = np.zeros(shared, bool)
    if same_task(a, b) and len(columns):
        first, second = (
            pd.util.hash_pandas_object(data.features[columns].iloc[:shared], index=False).to_numpy()
            for data in (a, b)
        )
        equal = (first == second) & (a.target[:shared] == b.target[:shared])
    rows = np.flatnonzero(equal & (split_a.dataset.target[:shared] == split_b.dataset.target[:shared]))
    return Overlap(
        same_data=int(equal.sum()) == len(a.target) == len(b.target),
        rows=rows,
        test=np.intersect1d(rows, np.intersect1d(split_a.test, split_b.test)),
        train=np.intersect1d(rows, np.intersect1d(split_a.train, split_b.train)),
    )


@dataclass(frozen=True)
class Flips:
    """Places among the compared rows where two classifiers disagree."""

    mended: Ints  # A is wrong and B is right
    broken: Ints  # A is right and B is wrong
    still_wrong: Ints


def flips(truth: Ints, a: Ints, b: Ints) -> Flips:
    changed = a != b
    return Flips(
        np.flatnonzero(changed & (b == truth)),
        np.flatnonzero(changed & (a == truth)),
        np.flatnonzero(changed & (a != truth) & (b != truth)),
    )


def root_mean_square(differences: Floats) -> float:
    return float(np.sqrt(np.mean(differences**2)))
