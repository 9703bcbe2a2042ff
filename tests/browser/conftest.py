import os
import re
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from tests.driver import QUIET, Lab, find_browser, serve

# These save time, so the benchmarks go without them.
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]
# Each new window would start renderers for its address bar's menus, and a spare one.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"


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
    return launch_browser()


@pytest.fixture(scope="package")
def server(browser):
    with serve() as process:
        yield process


@pytest.fixture
def new_lab(browser, server):
    """Opens tabs, each a different visitor. None of them may raise an error or call another host."""
    labs = []

    def open_one(url=server.url, **options):
        labs.append(Lab(browser, url, **options))
        return labs[-1]

    yield open_one
    for lab in labs:
        crashes = lab.page.get_by_test_id("stException").count()
        lab.context.close()
        assert (lab.errors, lab.outside, crashes) == ([], [], 0)


@pytest.fixture
def lab(new_lab):
    return new_lab()
