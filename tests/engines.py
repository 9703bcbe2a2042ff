"""Chromium, WebKit and Firefox behind one small interface, so that a journey is written once.

No one library drives all three as a Linux distribution ships them: Playwright needs builds of its own for the
last two. Each opener takes a scratch folder, and gives a tab that saves into `<scratch>/downloads`.
"""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.remote.file_detector import UselessFileDetector

from tests.driver import PATIENCE, free_port

WIDTH, HEIGHT = 1280, 800


class Missing(Exception):
    """An engine is not installed."""


def wait(condition, what):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.1)
    return result


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise Missing(f"{names[0]} was not found")


@contextmanager
def listening(command, port, **env):
    """Runs a program until the block ends, and then ends all that it started."""

    def ready():
        assert process.poll() is None, f"{command[0]} stopped while starting"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    process = subprocess.Popen(command, env={**os.environ, **env}, start_new_session=True)
    try:
        wait(ready, command[0])
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


class Tab:
    """An engine adds `go`, `reload`, `run` (a function's source and its arguments), `drag` (the mouse,
    pressed along a path of points) and `choose_file`."""

    def __init__(self, driver, scratch):
        self.driver, self.downloads = driver, scratch / "downloads"
        self.downloads.mkdir(exist_ok=True)

    def until(self, function, *arguments):
        return wait(lambda: self.run(function, *arguments), f"{function} of {arguments}")

    def box(self, selector):
        """An element's left, top, width and height, once it is in sight and at rest."""
        find = """(selector) => {
            const element = document.querySelector(selector);
            element?.scrollIntoView({ block: "nearest" });
            const box = element?.getBoundingClientRect();
            return box?.width && [box.x, box.y, box.width, box.height];
        }"""

        def rested():
            before = self.until(find, selector)
            time.sleep(0.15)
            return self.run(find, selector) == before and before

        return wait(rested, f"{selector} to rest")

    def spot(self, selector, across=0.5, down=0.5):
        left, top, width, height = self.box(selector)
        return round(left + across * width), round(top + down * height)

    def click(self, selector):
        self.drag([self.spot(selector)])

    def downloaded(self, name):
        file = self.downloads / name
        unfinished = ("*.part", "*.wkdownload")
        wait(
            lambda: file.exists() and file.stat().st_size and not any(map(self._holds, unfinished)),
            f"the download of {name}",
        )
        return file

    def _holds(self, pattern):
        return any(self.downloads.glob(pattern))


class ChromiumTab(Tab):
    def __init__(self, driver, scratch):
        super().__init__(driver, scratch)
        self.arrivals = {}
        driver.on("download", lambda download: self.arrivals.update({download.suggested_filename: download}))

    def go(self, url):
        self.driver.goto(url)

    def reload(self):
        self.driver.reload()

    def run(self, function, *arguments):
        return self.driver.evaluate(f"(all) => ({function})(...all)", list(arguments))

    def drag(self, path):
        self.driver.mouse.move(*path[0])
        self.driver.mouse.down()
        for point in path[1:]:
            self.driver.mouse.move(*point)
        self.driver.mouse.up()

    def choose_file(self, selector, file):
        self.driver.set_input_files(selector, file)

    def downloaded(self, name):
        def arrived():
            self.driver.wait_for_timeout(1)  # Playwright hears of a download only during a call
            return self.arrivals.get(name)

        wait(arrived, f"the download of {name}").save_as(self.downloads / name)
        return self.downloads / name


class WebKitTab(Tab):
    def go(self, url):
        self.driver.get(url)

    def reload(self):
        self.driver.refresh()

    def run(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def drag(self, path):
        actions = ActionBuilder(self.driver, duration=20)
        actions.pointer_action.move_to_location(*path[0]).pointer_down()
        for point in path[1:]:
            actions.pointer_action.move_to_location(*point)
        actions.pointer_action.pointer_up()
        actions.perform()

    def choose_file(self, selector, file):
        self.driver.find_element("css selector", selector).send_keys(str(file))


class FirefoxTab(Tab):
    def go(self, url):
        self.driver.navigate(url)

    def reload(self):
        self.driver.refresh()

    def run(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)

    def drag(self, path):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*path[0]).pointer_down()
        for point in path[1:]:
            mouse.pointer_move(*point, duration=20)
        mouse.pointer_up().perform()

    def choose_file(self, selector, file):
        self.driver.find_element("css selector", selector).send_keys(str(file))


@contextmanager
def chromium(scratch, browser):
    with browser.new_context(viewport={"width": WIDTH, "height": HEIGHT}) as context:
        yield ChromiumTab(context.new_page(), scratch)


@contextmanager
def webkit(scratch):
    """WebKitGTK. A driven session is a private one."""
    port, home = free_port(), str(scratch)
    command = [program("xvfb-run"), "-a", program("WebKitWebDriver"), f"--port={port}"]
    (scratch / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{scratch}/downloads"\n')
    no_gpu = {"LIBGL_ALWAYS_SOFTWARE": "1", "WEBKIT_DISABLE_DMABUF_RENDERER": "1"}
    with listening(command, port, HOME=home, XDG_CONFIG_HOME=home, **no_gpu):
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
        options.add_argument("--automation")
        with webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver:
            driver.file_detector = UselessFileDetector()  # the browser reads this machine's files itself
            driver.set_window_size(WIDTH, HEIGHT)
            yield WebKitTab(driver, scratch)


@contextmanager
def firefox(scratch):
    """Marionette is Firefox's own protocol, which geckodriver only translates. Debian has no geckodriver."""
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(scratch / "downloads"),
        "browser.download.alwaysOpenPanel": False,
    }
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=preferences,
        workspace=str(scratch),
        gecko_log=str(scratch / "gecko.log"),
    )
    try:
        driver.start_session({"strictFileInteractability": False})  # our file inputs are hidden
        driver.set_window_rect(width=WIDTH, height=HEIGHT)
        yield FirefoxTab(driver, scratch)
    finally:
        driver.cleanup()
