import asyncio
import gzip
import json

import numpy as np
import pytest

from core.work import Job
from tests.ui.scenes import scene_of
from ui import memory
from ui.live import orders
from ui.live.frames import frame
from ui.live.orders import Order
from ui.live.wire import pack
from ui.page import algorithms
from ui.params import write
from ui.visitor import Visitor
from ui.workbench import opening_views


def order(views=("scores",), page="knn", visitor="", ahead=(), **query):
    body = {"id": "1", "page": page, "views": views, "visitor": visitor, "ahead": ahead, "query": query}
    return Order.read(body)


def fill(order, job=None):
    return asyncio.run(order.fill(job or Job()))


def unpack(packed):
    """Written from the description in ui/live/wire.py."""
    body = gzip.decompress(packed)
    length = int.from_bytes(body[:4], "little")

    def revive(value, before):
        if isinstance(value, list):
            olds = before if isinstance(before, list) else []
            return [revive(item, olds[i] if i < len(olds) else None) for i, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if "$" not in value:
            olds = before if isinstance(before, dict) else {}
            return {key: revive(item, olds.get(key)) for key, item in value.items()}
        if value["$"] == "same":
            return before
        kind = "<f8" if value["$"] == "floats" else np.uint8
        array = np.frombuffer(body, kind, value["size"], 4 + length + value["start"])
        return array ^ before if value["$"] == "xor" else array

    frames = [None]
    for told in json.loads(body[4 : 4 + length]):
        frames.append(revive(told, frames[-1]))
    return frames[1:]


@pytest.mark.parametrize("page", [page.name for page in algorithms()])
def test_a_frame_sent_ahead_is_the_frame_that_would_be_drawn(page):
    scene = scene_of(page, data="moons", n=80)
    views, values = opening_views(scene), [write(value) for value in scene.positions[:6]]
    ahead = unpack(fill(order(views, page, ahead=values, data="moons", n=80)))
    for value, sent in zip(values, ahead, strict=True):
        [alone] = unpack(pack([frame(scene.but(**{scene.page.main: value}), views)]))
        np.testing.assert_equal(sent, alone)


def test_visitors_on_one_link_share_one_frame_that_knows_neither(monkeypatch):
    drawn_for = []
    monkeypatch.setattr(
        orders, "frame", lambda scene, views: drawn_for.append(scene.visitor) or frame(scene, views)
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
