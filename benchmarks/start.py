"""From the command to the first picture."""

import os
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from playwright.sync_api import Browser

from benchmarks import servers
from benchmarks.browser import BASELINE_SHOWS
from benchmarks.timing import row
from tests.driver import Lab

OURS_SHOWS = "() => document.querySelector('[data-view=boundary][data-shows]')"


def first_picture(
    browser: Browser, start: Callable[[], AbstractContextManager[Any]], path: str, shows: str
) -> float:
    started = time.perf_counter()
    with start() as server:
        lab = Lab(browser, server.url)
        lab.page.goto(server.url + path)
        lab.page.wait_for_function(shows)
        took = time.perf_counter() - started
        lab.context.close()
    return took


def rows(options: Namespace) -> Iterator[str]:
    with servers.ours():
        pass  # fills the kernels' cache
    with servers.chromium() as browser:
        for page in ("knn", "forest"):
            peer = {}
            if options.baseline:
                start = partial(servers.baseline, options.baseline)
                peer["baseline"] = min(
                    first_picture(browser, start, f"/?model={page}", BASELINE_SHOWS) for _ in range(2)
                )
            warm = partial(servers.ours, warm=False)
            took = min(first_picture(browser, warm, f"/{page}", OURS_SHOWS) for _ in range(2))
            yield row(f"warm start to /{page}", took, peer)
            with tempfile.TemporaryDirectory() as empty:
                cold = partial(servers.ours, warm=False, env=os.environ | {"NUMBA_CACHE_DIR": empty})
                yield row(
                    f"first-ever start to /{page}", first_picture(browser, cold, f"/{page}", OURS_SHOWS), peer
                )
