"""The real tables that come with the app. docs/data.md credits them."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import datasets

from core.data.dataset import Dataset

FOLDER = Path(__file__).parents[2] / "assets" / "data"


def _bundled(load: Callable[..., Any], target_name: str) -> Dataset:
    bunch = load(as_frame=True)
    classes = tuple(map(str, bunch.get("target_names", ())))
    return Dataset(bunch.data, bunch.target.to_numpy(), target_name, classes)


def _file(name: str, target: str, *, classify: bool = True) -> Dataset:
    table = pd.read_csv(FOLDER / f"{name}.csv", dtype={"windy": str})
    return Dataset.of_table(table, target, classify=classify)


TABLES: dict[str, Callable[[], Dataset]] = {
    "iris": partial(_bundled, datasets.load_iris, "species"),
    "wine": partial(_bundled, datasets.load_wine, "cultivar"),
    "breast_cancer": partial(_bundled, datasets.load_breast_cancer, "diagnosis"),
    "digits": partial(_bundled, datasets.load_digits, "digit"),
    "penguins": partial(_file, "penguins", "species"),
    "hours_pass": partial(_file, "hours_pass", "pass"),
    "play_tennis": partial(_file, "play_tennis", "play"),
    "play_tennis_numeric": partial(_file, "play_tennis_numeric", "play"),
    "play_tennis_id": partial(_file, "play_tennis_id", "play"),
    "vote": partial(_file, "vote", "colour"),
    "three_distances": partial(_file, "three_distances", "group"),
    "ten_signs": partial(_file, "ten_signs", "y"),
    "diabetes": partial(_bundled, partial(datasets.load_diabetes, scaled=False), "progression"),
    "boston": partial(_file, "boston", "MEDV", classify=False),
    "ten_values": partial(_file, "ten_values", "y", classify=False),
}


@cache
def load(name: str) -> Dataset:
    return TABLES[name]()
