"""A student's first visit, over a link of 4 Mbit/s with a round trip of 100 ms."""

import time
from argparse import Namespace
from collections.abc import Iterator

from playwright.sync_api import Browser

from benchmarks import servers
from benchmarks.browser import BASELINE_SHOWS
from benchmarks.timing import row
from tests.driver import Lab
from tests.slow_link import slow_link
from ui.features.lessons import course

OURS_SHOWS = "() => document.querySelector('[data-view=boundary][data-shows]')"
VISITS = 3  # the first also fills the server's caches, as the first student does
READING = 1000  # ms on a page before the bytes are counted, or the next step is taken


def first_visit(browser: Browser, url: str, path: str, shows: str) -> tuple[float, int]:
    """The time to the picture, and all the bytes sent."""
    with slow_link(url) as link:
        lab = Lab(browser, link.url)
        started = time.perf_counter()
        lab.page.goto(link.url + path, wait_until="commit")
        lab.page.wait_for_function(shows)
        took = time.perf_counter() - started
        lab.page.wait_for_timeout(READING)
        lab.context.close()
        return took, link.down.bytes


def median_visit(browser: Browser, url: str, path: str, shows: str) -> tuple[float, int]:
    return sorted(first_visit(browser, url, path, shows) for _ in range(VISITS))[VISITS // 2]


def whole_course(browser: Browser, url: str) -> str:
    with slow_link(url) as link:
        lab, waited = Lab(browser, link.url), 0.0
        lab.open("/lessons").page.locator(".st-key-start_sigmoid button").click()
        for step in course.steps():
            started = time.perf_counter()
            lab.wait_for("lesson", **step.address).settle()
            waited += time.perf_counter() - started
            lab.page.wait_for_timeout(READING)
            lab.page.keyboard.press("PageDown")
        lab.context.close()
        sent = f"{link.down.bytes / 1e6:.2f} MB for all {len(course.steps())} steps, from a cold start"
        return row("thin Wi-Fi, a lesson's step", waited / len(course.steps()), {}, sent)


def rows(options: Namespace) -> Iterator[str]:
    with servers.chromium() as browser:
        with servers.baseline() as server:
            took, sent = median_visit(browser, server.url, "/?model=knn", BASELINE_SHOWS)
        peer, theirs = {"baseline": took}, f"; baseline {sent / 1e6:.2f} MB"
        with servers.ours() as server:
            for page in ("knn", "tree"):
                took, sent = median_visit(browser, server.url, f"/{page}", OURS_SHOWS)
                yield row(f"thin Wi-Fi, first picture of /{page}", took, peer, f"{sent / 1e6:.2f} MB{theirs}")
            yield whole_course(browser, server.url)
