"""Times `read_table` against `pandas.read_csv`. Run with `python -m benchmarks.read_tables`."""

import io
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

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


def best_milliseconds(work: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of processor time."""
    runs = []
    for _ in range(7):
        clock, processor = time.perf_counter(), time.process_time()
        work()
        runs.append((1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - processor)))
    return min(runs)


def main() -> None:
    print("| rows | columns | pandas, ms | reader, ms | ratio | ratio of processor time |\n|" + "---|" * 6)
    for rows in (2_000, 20_000, 200_000):
        for form, (labels, encoding) in FORMS.items():
            raw = make_table(rows, labels).to_csv(index=False).encode(encoding)
            theirs = best_milliseconds(partial(with_pandas, raw, encoding))
            ours = best_milliseconds(partial(read_table, raw, "table.csv"))
            ratios = f"{ours[0] / theirs[0]:.1f} | {ours[1] / theirs[1]:.1f}"
            print(f"| {rows:,} | {form} | {theirs[0]:.1f} | {ours[0]:.1f} | {ratios} |")


if __name__ == "__main__":
    main()
