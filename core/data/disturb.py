"""What-ifs: seeded changes to split data. Raising an amount adds to what a smaller amount did."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.columns import is_category
from core.data.dataset import Dataset
from core.data.split import Split

FLIPS, NOISE, DROPS = range(3)  # each what-if draws from a random stream of its own


@dataclass(frozen=True)
class Disturbance:
    flip: float = 0  # the share of training labels that are made wrong
    extra: int = 0  # columns of pure noise
    unit: float = 1  # what the column `unit_of` is multiplied by
    unit_of: int = 0
    turn: float = 0  # degrees anticlockwise, in the plane of the first two numeric columns
    rare: float = 0  # the share of the last class that is removed
    seed: int = 0


def disturb(split: Split, by: Disturbance) -> Split:
    """No row changes sides, and no test label is flipped: the test score still measures the truth."""
    data, train, test = split.dataset, split.train, split.test
    if (features := changed_features(data.features, by)) is not data.features:
        data = replace(data, features=features)
    if by.rare:
        data, train, test = unbalanced(data, train, test, by.rare, by.seed)
    if data is not split.dataset:
        split = Split.of(data, train, test)
    if by.flip:
        split = replace(split, dataset=replace(data, target=flipped(data, train, by.flip, by.seed)))
    return split


def changed_features(table: pd.DataFrame, by: Disturbance, like: pd.DataFrame | None = None) -> pd.DataFrame:
    """Rows from outside a data set take the centre and the spread of its own table, `like`."""
    if by.turn:
        table, like = rotated(table, by.turn, like), None if like is None else rotated(like, by.turn)
    if by.extra:
        table = with_noise_columns(table, by.extra, by.seed, like)
    if by.unit != 1:
        table = rescaled(table, by.unit_of, by.unit)
    return table


def numeric_columns(table: pd.DataFrame) -> list[int]:
    return [index for index, (_, column) in enumerate(table.items()) if not is_category(column)]


def flipped(data: Dataset, rows: Ints, share: float, seed: int) -> Floats | Ints:
    """A share of `rows` get another class; in regression, a random value within the target's range."""
    lots, picks = np.random.default_rng([seed, FLIPS]).random((len(data.target), 2)).T
    chosen = _lowest(rows, lots, share)
    target = data.target.copy()
    if count := len(data.classes):
        target[chosen] = (target[chosen] + 1 + (picks[chosen] * (count - 1)).astype(np.int64)) % count
    else:
        target[chosen] = _short(target.min() + picks[chosen] * np.ptp(target), np.ptp(target))
    return target


def with_noise_columns(
    table: pd.DataFrame, count: int, seed: int, like: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Normal noise called z1, z2…, as widely spread as the table's median numeric column."""
    like = table if like is None else like
    spreads = like.iloc[:, numeric_columns(like)].std(ddof=0).to_numpy(np.float64)
    spread = float(np.median(spreads[spreads > 0])) if (spreads > 0).any() else 1.0
    noise = _short(np.random.default_rng([seed, NOISE]).normal(0, spread, (count, len(table))), spread)
    letter = "z"
    while any(f"{letter}{index + 1}" in table for index in range(count)):
        letter += "z"
    names = [f"{letter}{index + 1}" for index in range(count)]
    return pd.concat([table, pd.DataFrame(noise.T, table.index, names)], axis="columns")


def rescaled(table: pd.DataFrame, column: int, factor: float) -> pd.DataFrame:
    result = table.copy(deep=False)
    result[table.columns[column]] = table.iloc[:, column] * float(factor)
    return result


def rotated(table: pd.DataFrame, degrees: float, like: pd.DataFrame | None = None) -> pd.DataFrame:
    """About the mean. A row that lacks either coordinate then lacks both."""
    like = table if like is None else like
    pair = like.iloc[:, numeric_columns(like)[:2]].astype(np.float64)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    centre = pair.mean().to_numpy()
    turned = centre + (table[pair.columns].to_numpy(np.float64) - centre) @ np.array(
        [[cos, sin], [-sin, cos]]
    )
    result = table.copy(deep=False)
    result[pair.columns] = _short(turned, pair.std(ddof=0).min())
    return result


def remaining(data: Dataset, train: Ints, test: Ints, share: float, seed: int) -> Bools:
    """Each side loses the same share of the last class, but never its last row."""
    lots = np.random.default_rng([seed, DROPS]).random(len(data.target))
    keep = np.ones(len(lots), bool)
    for side in (train, test, np.setdiff1d(np.arange(len(lots)), np.concatenate([train, test]))):
        members = side[data.target[side] == len(data.classes) - 1]
        keep[_lowest(members, lots, share)[: len(members) - 1]] = False
    return keep


def unbalanced(data: Dataset, train: Ints, test: Ints, share: float, seed: int) -> tuple[Dataset, Ints, Ints]:
    """Without the rows of the last class that do not remain."""
    keep = remaining(data, train, test, share, seed)
    renumbered = np.cumsum(keep) - 1
    smaller = replace(data, features=data.features[keep].reset_index(drop=True), target=data.target[keep])
    return smaller, renumbered[train[keep[train]]], renumbered[test[keep[test]]]


def _lowest(rows: Ints, lots: Floats, share: float) -> Ints:
    """The share of `rows` that drew the lowest lots."""
    return rows[np.argsort(lots[rows])[: round(share * len(rows))]]


def _short(values: Floats, scale: float) -> Floats:
    """To a thousandth of `scale` or finer, so that the numbers on screen are the ones that the model used."""
    return values.round(3 - int(np.floor(np.log10(scale)))) if scale > 1e-100 else values
