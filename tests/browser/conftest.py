import os
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.driver import QUIET, Lab, find_browser, serve


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all of these, with one server and one browser, while the other takes the rest."""
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="package")
def browser():
    path = find_browser()
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chrome or Chromium was found")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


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
