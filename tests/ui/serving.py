"""The app's routes without a socket, and work that goes on until a test lets it end."""

import asyncio
import json
import threading
import time
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.routing import Router

from app import SITE
from core.work import Cancelled, checkpoint
from ui.web.server import routes

PATIENCE = 60  # seconds; only a failure waits this long


@dataclass
class Reply:
    status: int
    headers: Headers
    body: bytes

    def json(self):
        return json.loads(self.body)


async def call(path, body=b"", *, method="POST", hang_up=None, **headers):
    headers = {"content-length": str(len(body))} | {name.replace("_", "-"): x for name, x in headers.items()}
    path, _, query = path.partition("?")
    scope = {"type": "http", "method": method, "path": path, "query_string": query.encode()}
    unread, sent = [{"type": "http.request", "body": body}], []

    async def receive():
        if not unread:
            await (hang_up or asyncio.Event()).wait()
        return unread.pop() if unread else {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    await Router(routes(SITE))(scope | {"headers": Headers(headers).raw}, receive, send)
    return Reply(sent[0]["status"], Headers(raw=sent[0]["headers"]), sent[1]["body"])


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.002)


class SlowWork:
    """Reports half done, and passes checkpoints, until it is released or cancelled."""

    def __init__(self):
        self.released, self.started, self.stopped = threading.Event(), [], []

    def __call__(self):
        self.started.append(True)
        deadline = time.monotonic() + PATIENCE
        try:
            checkpoint(0.5)
            while not self.released.wait(0.002):
                checkpoint(0.5)
                assert time.monotonic() < deadline
        except Cancelled:
            self.stopped.append(True)
            raise
        return "done"
