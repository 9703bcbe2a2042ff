"""Times `read_table` against `pandas.read_csv`."""

import io
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import race, row
from core import read_table

FORMS = {
    "numbers": ((), "utf-8"),
    "text": (("red", "green", "light blue"), "utf-8"),
    "Chinese": (("青绿", "乌黑", "浅白"), "utf-8"),
    "Chinese, GBK": (("青绿", "乌黑", "浅白"), "gbk"),
}


def make_table(rows: int, labels: tuple[str, ...]) -> pd.DataFrame:
    """Ten numeric columns; with labels, four of them become categories and unique names are added."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 10)).round(4)).add_prefix("x")
    if labels:
        for name in table.columns[:4]:
            table[name] = random.choice(labels, rows)
        table["name"] = [f"{labels[0]}{index}" for index in range(rows)]
    return table


def with_pandas(raw: bytes, encoding: str) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(raw), encoding=encoding)


def rows(options: Namespace) -> Iterator[str]:
    for count in (2_000, 20_000, 200_000):
        for form, (labels, encoding) in FORMS.items():
            if options.only in (name := f"read a CSV: {count:,} rows, {form}"):
                raw = make_table(count, labels).to_csv(index=False).encode(encoding)
                ours, theirs = partial(read_table, raw, "table.csv"), partial(with_pandas, raw, encoding)
                times = race({"ours": ours, "pandas, told the encoding": theirs})
                yield row(name, times.pop("ours"), times)
