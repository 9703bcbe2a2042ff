import asyncio
import gzip
import json
import os
import shutil
import subprocess

import pytest

from app import SITE
from core.work import Job
from tests.ui.scenes import scene_of
from ui.engine import memory
from ui.engine.frames import frame
from ui.engine.params import write
from ui.engine.stages import opening_views
from ui.engine.text import ASSETS
from ui.engine.visitor import Visitor
from ui.web import frame_requests
from ui.web.frame_requests import FrameRequest

PRINT_FRAMES = """
import { readFileSync } from "node:fs";
const frames = unpack(new Uint8Array(readFileSync(0)).buffer);
console.log(JSON.stringify(frames, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
"""


def order(views=("scores",), page="knn", visitor="", ahead=(), **query):
    body = {"id": "1", "page": page, "views": views, "visitor": visitor, "ahead": ahead, "query": query}
    return FrameRequest.read(SITE, body)


def fill(order, job=None):
    return asyncio.run(order.answer(job or Job()))


def unpack(packed):
    """By the browser's own assets/js/wire.js."""
    node = shutil.which("node") or (pytest.fail if os.environ.get("CI") else pytest.skip)("Node is missing")
    script = (ASSETS / "js" / "wire.js").read_text("utf-8") + PRINT_FRAMES
    command = [node, "--input-type=module", "--eval", script]
    return json.loads(subprocess.check_output(command, input=gzip.decompress(packed)))


def as_json(value):
    """What should arrive, where JSON has lists for arrays and null for what is not finite."""
    text = json.dumps(value, default=lambda array: array.ravel().tolist() if array.ndim else array.item())
    return json.loads(text, parse_constant=lambda _: None)


@pytest.mark.parametrize("page", list(SITE.algorithms))
def test_a_frame_sent_ahead_is_the_frame_that_would_be_drawn(page):
    scene = scene_of(page, data="moons", n=80)
    views, values = opening_views(scene), [write(value) for value in scene.positions[:6]]
    ahead = unpack(fill(order(views, page, ahead=values, data="moons", n=80)))
    for value, sent in zip(values, ahead, strict=True):
        assert sent == as_json(frame(scene.but(**{scene.page.main: value}), views))


def test_visitors_on_one_link_share_one_frame_that_knows_neither(monkeypatch):
    drawn_for = []
    monkeypatch.setattr(
        frame_requests, "frame", lambda scene, views: drawn_for.append(scene.visitor) or frame(scene, views)
    )
    visitors = [Visitor(), Visitor()]
    assert len({fill(order(visitor=visitor.token, seed=4242)) for visitor in visitors}) == 1
    assert drawn_for == [None]


def test_a_full_server_is_not_remembered(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(memory, "SERVER_BUDGET", 0)
        assert unpack(fill(order(seed=4343)))[0]["views"]["scores"]["kind"] == "message"
    assert unpack(fill(order(seed=4343)))[0]["views"]["scores"]["kind"] == "scoreboard"


def test_work_that_nobody_waits_for_is_dropped():
    job = Job()
    job.cancel()
    assert fill(order(seed=4444), job) is None
