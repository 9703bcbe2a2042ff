import os
import re
from collections import defaultdict
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from tests.driver import QUIET, Lab, find_browser, serve

# These save time, so the benchmarks go without them.
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]
# Each new window would start renderers for its address bar's menus, and a spare one.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
FORGET = """async () => {
    localStorage.clear();
    for (const { name } of await indexedDB.databases()) {
        await new Promise((onsuccess, onerror) =>
            Object.assign(indexedDB.deleteDatabase(name), { onsuccess, onerror }));
    }
}"""


@pytest.fixture(scope="package")
def launch_browser():
    path = find_browser()
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chrome or Chromium was found")
    with sync_playwright() as playwright:

        def launch(*flags):
            return playwright.chromium.launch(executable_path=path, args=[*QUIET, *NO_GPU, *flags])

        # Chromium heeds only the last such flag, so ours must repeat Playwright's.
        with launch() as plain:
            command = plain.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
        yield partial(launch, re.search(r"--disable-features=\S+", command)[0] + f",{UNSEEN}")


@pytest.fixture(scope="package")
def browser(launch_browser):
    return launch_browser("--process-per-site")  # a context's tabs share one renderer


@pytest.fixture(scope="package")
def server(browser):
    with serve() as process:
        yield process


@pytest.fixture(scope="package")
def idle_contexts():
    """Those that earlier visitors have left, by their options."""
    return defaultdict(list)


def vacate(lab):
    """Leaves only caches in a context. One tab stays, to hold the renderer and its compiled scripts."""
    keeper = lab.context.pages[0]
    if keeper is lab.page:
        keeper = lab.context.new_page()
        keeper.goto(f"{lab.url}/_stcore/health")
    for page in lab.context.pages:
        if page is not keeper:
            page.close()
    keeper.evaluate(FORGET)
    lab.context.clear_cookies()


@pytest.fixture
def new_lab(browser, server, idle_contexts):
    """Opens tabs, each a different visitor. None of them may raise an error or call another host.

    A visitor to the shared server hands their context on, so put routes and scripts on `lab.page`.
    One to any other `url` starts with cold caches.
    """
    labs = []

    def open_one(url=server.url, **options):
        idle = idle_contexts[repr(options)] if url == server.url else None
        lab = Lab(browser, url, context=idle.pop() if idle else None, **options)
        labs.append((lab, idle))
        return lab

    yield open_one
    faults = []
    for lab, idle in labs:
        crashes = lab.page.get_by_test_id("stException").count()
        if idle is None:
            lab.context.close()
        else:
            vacate(lab)
            idle.append(lab.context)
        faults.append((lab.errors, lab.outside, crashes))
    assert faults == [([], [], 0)] * len(labs)


@pytest.fixture
def lab(new_lab):
    return new_lab()
