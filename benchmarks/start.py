"""From the command to the first picture."""

import os
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any

from playwright.sync_api import Browser

from benchmarks import servers
from benchmarks.browser import BASELINE_SHOWS
from benchmarks.timing import row
from tests.driver import Lab

# Every picture on the first screen, and so all seven portraits of the start page.
OURS_SHOWS = """() => {
    const hosts = [...document.querySelectorAll('[class*=st-key-view-]')]
        .filter((host) => host.getBoundingClientRect().top < innerHeight);
    return document.querySelector('[data-test-script-state=notRunning]')
        && hosts.length && hosts.every((host) => host.querySelector('[data-shows]'));
}"""

# Each page, and the baseline's nearest model; its quickest where it has none.
PEERS = {
    "/": "tree",
    "/logistic": "tree",
    "/knn": "knn",
    "/tree": "tree",
    "/forest": "forest",
    "/adaboost": "gbdt",
    "/gbdt": "gbdt",
    "/xgboost": "gbdt",
}


def first_picture(
    browser: Browser, start: Callable[[], AbstractContextManager[Any]], path: str, shows: str
) -> float:
    started = time.perf_counter()
    with start() as server:
        lab = Lab(browser, server.url)
        lab.page.goto(server.url + path)
        lab.page.wait_for_function(shows, polling=20)  # by default it would keep the browser drawing frames
        took = time.perf_counter() - started
        lab.context.close()
    return took


def rows(options: Namespace) -> Iterator[str]:
    with servers.ours():
        pass  # fills the kernels' cache
    with servers.chromium() as browser:

        @cache
        def peer(model: str) -> dict[str, float]:
            path = f"/?model={model}"
            took = min(first_picture(browser, servers.baseline, path, BASELINE_SHOWS) for _ in range(2))
            return {f"baseline {model}": took}

        for path, model in PEERS.items():
            if options.only in (name := f"warm start to {path}"):
                warm = partial(servers.ours, warm=False)
                yield row(
                    name, min(first_picture(browser, warm, path, OURS_SHOWS) for _ in range(2)), peer(model)
                )
            if options.only in (name := f"first-ever start to {path}"):
                with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
                    cold = partial(servers.ours, warm=False, env=os.environ | {"NUMBA_CACHE_DIR": empty})
                    took = first_picture(browser, cold, path, OURS_SHOWS)
                yield row(name, took, peer(model))
