"""Starts the app and drives it in a real browser. The tests and the benchmarks share this."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
VIEWPORT = {"width": 1280, "height": 720}
PATIENCE = int(os.environ.get("BOUNDARY_LAB_PATIENCE_MS", "120000"))  # the kernels may be compiling
# The last page's stage outlasts the run by a moment.
SETTLED = """() => Boolean(document.querySelector("[data-testid=stException]")
    || document.querySelector("[data-test-script-state=notRunning] .lab-bridge")
    && [...document.querySelectorAll(".lab-stage")].every(
        (stage) => location.pathname.split("/").includes(stage.dataset.page))
    && [...document.querySelectorAll("[class*=st-key-view-], .st-key-stage")].every(
        (host) => host.querySelector("[data-shows]:not(.lab-waiting)")))"""


def find_browser():
    return next(
        filter(None, map(shutil.which, [os.environ.get("BOUNDARY_LAB_BROWSER", ""), *BROWSERS])), None
    )


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command=(sys.executable, "-m", "streamlit", "run", "app.py"), *, port=None, cwd=ROOT, **popen):
    """Run a Streamlit server on loopback. Gives its process, with the address as `.url`."""
    port = port or free_port()
    options = ["--server.headless=true", f"--server.port={port}"]
    process = subprocess.Popen([*command, *options], cwd=cwd, **popen)
    process.url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(3000):
            assert process.poll() is None, "The server stopped while starting"
            try:
                urllib.request.urlopen(f"{process.url}/_stcore/health").close()
                break
            except OSError:
                time.sleep(0.03)
        yield process
    finally:
        process.kill()
        process.wait()


class Lab:
    """One tab on the app. `errors` gathers script errors, and `outside` any request to another host.

    It opens in `context`, or else in a new one with these options.
    """

    def __init__(self, browser, url, *, context=None, **options):
        self.url, self.errors, self.outside = url, [], []
        self.context = context or browser.new_context(**{"viewport": VIEWPORT, **options})
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self._note)

    def _note(self, request):
        if not request.url.startswith((self.url, "blob:", "data:", "file:")):
            self.outside.append(request.url)

    @property
    def address(self):
        """Asked of the page itself: Playwright's `page.url` lags a moment behind `replaceState`."""
        return self.page.evaluate("location.href")

    def open(self, path):
        self.page.goto(self.url + path)
        return self.settle()

    def settle(self):
        """Wait until Streamlit is idle and every view has painted the present settings."""
        self.page.wait_for_function(SETTLED)
        return self

    def view(self, name):
        return self.page.locator(f'[data-view="{name}"]').first

    def shows(self, view="scores"):
        return json.loads(self.view(view).get_attribute("data-shows"))

    def wait_for(self, view="scores", **settings):
        """Wait until a view has painted these settings."""
        self.page.wait_for_function(
            """([view, wanted]) => {
                const element = document.querySelector(`[data-view="${view}"][data-shows]`);
                const shows = element && JSON.parse(element.dataset.shows);
                return shows && Object.keys(wanted).every((name) => `${shows[name]}` === `${wanted[name]}`);
            }""",
            arg=[view, settings],
        )
        return self

    def more(self):
        """Open More, where most controls wait."""
        fold = self.settle().page.locator(".st-key-more details").first
        content = fold.locator(".st-key-flip, .st-key-test, [role=tab]")
        if not content.count():
            # After a change of page it is empty, and takes a moment to close.
            self.page.locator(".st-key-more details:not([open]) summary").first.click()
        content.first.wait_for()
        return self.settle()

    def open_tab(self, label):
        self.more().page.get_by_role("tab", name=label).click()
        self.page.locator(".st-key-pane").get_by_role("heading", name=label).wait_for()
        return self.settle()

    def turn_to(self, label):
        pages = self.page.locator(".lab-navigation")
        pages.wait_for()
        if pages.locator("button").is_visible():  # on a phone the list is folded
            pages.locator("button").click()
        pages.get_by_role("link", name=label, exact=True).click()

    def slider(self, name):
        return self.page.locator(f".st-key-{name} input[type=range]")

    def type(self, name, value):
        box = self.page.locator(f".st-key-{name} input[type=text]")
        box.fill(str(value))
        box.press("Enter")

    def press(self, name, label):
        """Click one of a control's buttons."""
        self.page.locator(f".st-key-{name}").get_by_text(label, exact=True).click()

    def pick(self, name, label):
        """Choose from a control's menu."""
        self.page.locator(f".st-key-{name} select").select_option(label=label)

    def type_in_grid(self, text):
        """Into its first cell, whose editor stays open. The grid ignores keys until it has the focus."""
        grid, editor = (
            self.settle().page.get_by_test_id("stDataFrame"),
            self.page.locator("textarea.gdg-input"),
        )
        for _ in range(PATIENCE // 300):
            grid.click(position={"x": 100, "y": 50})  # a click on the selected cell opens it
            self.page.wait_for_timeout(300)
            if editor.count():
                break
        editor.fill(text)
