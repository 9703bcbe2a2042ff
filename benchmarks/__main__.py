"""Prints one Markdown table: each piece of work, our time, the fastest peer's, and the ratio."""

import argparse
import importlib
import os

SECTIONS = (
    "headline",
    "pages",
    "estimators",
    "curves",
    "reading",
    "upload",
    "browser",
    "network",
    "start",
    "load",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all), or soak")
parser.add_argument("--only", default="", help="run only the rows whose name holds this text")
options = parser.parse_args()

# Both sides get two threads. This must come before the libraries load.
for variable in ("BOUNDARY_LAB_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "2"

print("| work | ours | peer | peer's | ratio | also |\n|---|--:|---|--:|--:|---|")
for section in options.sections or SECTIONS:
    for row in importlib.import_module(f"benchmarks.{section}").rows(options):
        print(row, flush=True)
