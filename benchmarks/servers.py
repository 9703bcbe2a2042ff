"""The two servers that the browser, start and load sections compare."""

import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, sync_playwright

from tests.driver import QUIET, find_browser, serve


@contextmanager
def ours(*, warm: bool = True, **popen: Any) -> Iterator[Any]:
    with serve(stdout=subprocess.DEVNULL, **popen) as server:
        while warm and json.load(urllib.request.urlopen(f"{server.url}/lab/progress"))["compiled"] < 1:
            time.sleep(0.2)
        try:
            yield server
        finally:  # workers that are still compiling would run into the next measurement
            with suppress(psutil.NoSuchProcess):
                for worker in psutil.Process(server.pid).children(recursive=True):
                    worker.kill()


@contextmanager
def baseline() -> Iterator[Any]:
    """With Streamlit's defaults, except those that would reach beyond this machine."""
    local = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baseline.py")), *local]
    with (
        tempfile.TemporaryDirectory() as elsewhere,
        serve(command, cwd=elsewhere, stdout=subprocess.DEVNULL) as server,
    ):
        yield server


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=QUIET)
