"""Fills an empty kernel cache in processes of their own, on the cores that the app leaves idle.

Numba compiles one function at a time in a process. This module loads no Numba and no scikit-learn, so that
the workers can start before the app's slow imports.
"""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache as once
from importlib import import_module

import psutil

from core.fast import cache
from core.work import THREADS

MOST_WORKERS = 4

# What most pages open with, most widely needed first. None of these imports scikit-learn.
FIRST_MODULES = (
    "core.cart",
    "core.shading",
    "core.trees.sample",
    "core.fast.walk",
    "core.fast.neighbours.search",
)

_FILLED = "filled"
_LOW_PRIORITY = getattr(
    psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10
)  # Windows has classes; others have niceness


@once
def start() -> list[subprocess.Popen[bytes]]:
    """The workers, started by the first call; none if the cache is full, or if there is none to fill."""
    if cache.folder() is None or cache.has(_FILLED):
        return []
    command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
    path = os.pathsep.join(filter(None, [str(cache.CORE.parent), os.environ.get("PYTHONPATH")]))
    env = os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"}
    silent = subprocess.DEVNULL  # whatever stops a worker, the app meets again when it compiles for itself
    workers = []
    with suppress(OSError):
        for _ in range(min(max(THREADS - 1, 1), MOST_WORKERS)):  # the app compiles too
            workers.append(subprocess.Popen(command, env=env, stdin=silent, stdout=silent, stderr=silent))
    return workers


def kernel_modules() -> list[str]:
    paths = [path for path in cache.sources() if b"\nfrom core.kernels import" in path.read_bytes()]
    return [".".join(path.relative_to(cache.CORE.parent).with_suffix("").parts) for path in paths]


def _work(app: psutil.Process) -> None:
    with suppress(psutil.Error):
        psutil.Process().nice(_LOW_PRIORITY)
    from core.fast.functions import DEFINED, compile_together

    for modules in (FIRST_MODULES, kernel_modules()):
        for module in modules:
            import_module(module)
        for _ in compile_together(DEFINED):
            if not app.is_running():
                return
    if all(cache.has(function.entry) for function in DEFINED):
        cache.write(_FILLED)


if __name__ == "__main__":
    _work(psutil.Process(int(sys.argv[1])))
