import asyncio
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from core.tables import export, workbook
from core.tables.read import read_table
from core.work import Cancelled, Job, running
from tests.ui.scenes import scene_of
from tests.ui.serving import SlowWork, call, until
from ui.engine import background, own_table
from ui.engine.visitor import Visitor
from ui.features.predict.predictions import predictions
from ui.features.sharing import offline
from ui.toolkit import downloads, session
from ui.toolkit.tree_downloads import whole_dot
from ui.views.tree_diagram import usual_looks
from ui.views.tree_rules import rules


@pytest.fixture
def visitor(monkeypatch):
    visitor = Visitor()
    monkeypatch.setattr(session, "current", lambda: SimpleNamespace(visitor=visitor))
    return visitor


def make(visitor, **more):
    return call("/lab/own/download", x_visitor=visitor.token, x_download="key", **more)


def fetch(made, **headers):
    return asyncio.run(call(f"/lab/own/file/{made.json()['ticket']}", method="GET", **headers))


def cookie_of(made):
    return made.headers["set-cookie"].partition(";")[0]


def test_a_file_comes_from_an_address_that_only_its_asker_can_open(visitor):
    downloads.offer("key", lambda: "甲,乙", "表.csv", "text/csv")
    made, again = asyncio.run(make(visitor)), asyncio.run(make(visitor))
    file = fetch(made, cookie=cookie_of(made))
    assert file.body.decode() == "甲,乙"
    assert file.headers["content-disposition"].startswith('attachment; filename="%E8%A1%A8.csv"')
    assert "path" not in made.headers["set-cookie"].lower()
    assert fetch(made).status == fetch(made, cookie=cookie_of(again)).status == 404
    assert asyncio.run(make(Visitor())).status == 409


def test_a_file_does_not_linger(visitor):
    downloads.offer("key", lambda: b"rows", "a.csv", "text/csv")
    made = asyncio.run(make(visitor))
    downloads._ready.expire(downloads._ready.timer() + downloads.KEPT_FOR + 1)
    assert fetch(made, cookie=cookie_of(made)).status == 404


def test_a_file_from_the_browser_comes_back_as_an_attachment(visitor):
    made = asyncio.run(
        call("/lab/own/send-back", b"<svg/>", x_visitor=visitor.token, x_name="a%22%0D%0A.svg")
    )
    file = fetch(made, cookie=cookie_of(made))
    assert (file.body, file.headers["content-type"]) == (b"<svg/>", "application/octet-stream")
    assert 'filename="a%22%0D%0A.svg"' in file.headers["content-disposition"]


@pytest.mark.parametrize("route", ["download", "offer"])
def test_making_or_reading_a_file_has_progress_and_stops_with_its_request(visitor, monkeypatch, route):
    slow = SlowWork()
    downloads.offer("key", slow, "a.txt", "text/plain")
    monkeypatch.setattr(own_table, "read", lambda *_: slow())

    async def story():
        hang_up, headers = asyncio.Event(), {"x_visitor": visitor.token, "x_download": "key", "x_work": "7"}
        asking = asyncio.create_task(call(f"/lab/own/{route}", b"a,b", hang_up=hang_up, **headers))
        await until(lambda: background.progress_of("7") == 0.5)
        hang_up.set()
        await asking
        assert slow.stopped

    asyncio.run(story())


class Impatient(Job):
    """Cancels itself once some of the work, but not all, is reported done."""

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "progress" and 0 < value < 1:
            self.stop[0] = 1


@pytest.mark.parametrize("name", ["page", "rules", "dot", "predictions", "csv", "upload"])
def test_each_long_file_reports_progress_and_can_be_stopped_midway(name):
    scene = scene_of("tree", n=45_000 if name == "predictions" else 300)
    tree = scene.model.tree_
    makers = {
        "page": lambda: offline._page(scene),
        "rules": lambda: rules(scene, tree, usual_looks(scene, tree)),
        "dot": lambda: whole_dot(scene, tree, usual_looks(scene, tree)),
        "predictions": lambda: predictions(scene),
        "csv": lambda: export.to_csv(pd.DataFrame({"x": range(3 * export.CELLS_AT_ONCE)})),
        "upload": lambda: read_table(b"a,b\n1,2\n3,4\n", "a.csv"),
    }
    with running(Impatient()), pytest.raises(Cancelled):
        makers[name]()


def test_a_table_written_in_blocks_is_the_table_written_whole(monkeypatch):
    rows = pd.DataFrame({"x": [1.5, -float("inf"), None, 1e-7, 2], "name": ["=1", None, "b", "c,d", "e"]})
    whole = export.to_csv(rows)
    monkeypatch.setattr(export, "CELLS_AT_ONCE", 4)
    assert export.to_csv(rows) == whole


def test_a_cancel_ends_the_process_that_reads_a_workbook():
    with running(Job()) as job, pytest.raises(Cancelled):
        job.cancel()
        workbook._run([sys.executable, "-c", "import time; time.sleep(600)"], b"")


def test_a_class_on_one_link_shares_one_export(monkeypatch):
    made_for, real = [], offline._page
    monkeypatch.setattr(offline, "_page", lambda scene: made_for.append(scene.visitor) or real(scene))
    for _ in range(2):
        scene = scene_of("tree", n=60, seed=808)
        scene.visitor = Visitor()
        offline.offline_page(scene)
    assert made_for == [None]
