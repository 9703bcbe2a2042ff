"""What two splits have in common, and so where two models can fairly be compared."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.split import Split


@dataclass(frozen=True)
class Overlap:
    """Rows are numbered as in B's table."""

    same_data: bool
    in_a: Ints  # for each of B's rows, its number in A's table, or −1
    rows: Ints  # those that are in both tables, with the same label in both splits
    test: Ints  # those of `rows` that both hold out
    train: Ints  # those of `rows` that both train on


def same_task(a: Dataset, b: Dataset) -> bool:
    return (a.target_name, a.classes) == (b.target_name, b.classes)


def overlap(a: Dataset, b: Dataset, split_a: Split, split_b: Split) -> Overlap:
    """`a` and `b` are the tables behind the splits, before columns were chosen, turned or rescaled.

    Rows are matched by their contents, so adding or removing some leaves the others comparable.
    """
    columns = a.features.columns.intersection(b.features.columns)
    in_a = np.full(len(b.target), -1)
    if same_task(a, b) and len(columns):
        found = _identities(a, columns).get_indexer(_identities(b, columns))
        if 2 * (found >= 0).sum() >= min(len(a.target), len(b.target)):  # fewer would be a coincidence
            in_a = found
    rows = np.flatnonzero((in_a >= 0) & (split_a.dataset.target[in_a] == split_b.dataset.target))

    def on_both(side_a: Ints, side_b: Ints) -> Ints:
        return rows[np.isin(in_a[rows], side_a) & np.isin(rows, side_b)]

    same_data = np.array_equal(in_a, np.arange(len(a.target)))
    return Overlap(
        same_data, in_a, rows, on_both(split_a.test, split_b.test), on_both(split_a.train, split_b.train)
    )


def _identities(data: Dataset, columns: "pd.Index[str]") -> pd.MultiIndex:
    """Each row's contents, and how many equal rows come before it."""
    table = data.features[columns]
    table = table.astype(dict.fromkeys(table.select_dtypes("number"), np.float64))
    contents = pd.DataFrame(
        {"features": pd.util.hash_pandas_object(table, index=False).to_numpy(), "target": data.target}
    )
    return pd.MultiIndex.from_frame(contents.assign(copy=contents.groupby(["features", "target"]).cumcount()))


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
