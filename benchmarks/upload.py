"""Through a real browser: from choosing a file to the first picture of a model trained on it."""

import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from app import SITE
from benchmarks import servers
from benchmarks.reading import make_table
from benchmarks.timing import row
from tests.driver import Lab


def write_table(path: Path, rows: int) -> None:
    """Ten numeric columns, and a noisy class that depends on three of them."""
    table = make_table(rows, ())
    score = table["x0"] + table["x1"] * table["x2"] + np.random.default_rng(1).normal(0, 0.5, rows)
    table.assign(label=np.where(score > 0, "yes", "no")).to_csv(path, index=False)


def rows(options: Namespace) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder, servers.chromium() as browser, servers.ours() as server:
        path = Path(folder) / "table.csv"
        for count in (2_000, 20_000, 200_000):
            write_table(path, count)
            for page in SITE.algorithms:
                if options.only in (name := f"upload to first picture: /{page}, {count:,} rows"):
                    lab = Lab(browser, server.url).open(f"/{page}?data=iris")
                    started = time.perf_counter()
                    lab.page.locator(".lab-upload input[type=file]").set_input_files(path)
                    lab.wait_for(data="own").settle()
                    yield row(name, time.perf_counter() - started, {})
                    lab.context.close()
