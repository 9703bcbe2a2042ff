"""Links, saved experiments and the offline page's contents."""

import base64
import gzip
import json
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from app import SITE
from core.problem import Problem
from tests.ui.scenes import scene_of
from tests.ui.sharing import HOSTILE, drawn_scene, own_scene, reopened, scores
from ui.engine import log
from ui.engine.frames import shown_settings
from ui.engine.pin import pin_of, pinned
from ui.engine.text import Text
from ui.engine.visitor import Visitor
from ui.features.sharing import link, opening
from ui.features.sharing.offline import offline_page
from ui.features.sharing.saving import VERSION, checksum, save

VERSION_1 = Path(__file__).with_name("experiment_v1.json").read_bytes()  # never to be edited
PAGE_NAMES = list(SITE.algorithms)


@pytest.mark.parametrize(
    "visited", ["http://localhost:8501/knn", "http://127.0.0.1:8501", "http://[::1]:8501"]
)
def test_a_classroom_link_never_names_this_machine(monkeypatch, visited):
    monkeypatch.setenv("BOUNDARY_LAB_CODE", "abc")
    monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", "room.test:8501")
    address = link.link(scene_of("knn", k=3, projector=True), visited, ["p", "data"])
    assert address == "http://room.test:8501/knn?k=3&hide=p,data&code=abc"


def test_a_classroom_on_one_address_names_that_one(monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_CODE", "abc")
    monkeypatch.setattr("streamlit.get_option", {"server.address": "room.test", "server.port": 8600}.get)
    assert link.link(scene_of("knn"), "http://localhost:8600/knn") == "http://room.test:8600/knn?code=abc"


def test_a_link_holds_nothing_of_own_data():
    address = link.link(own_scene("knn", k=3, q="1,0,2", zoom="0,1,0,1"), "http://localhost:8501/knn")
    assert dict(parse_qsl(urlsplit(address).query)).keys() == {"data", "own", "k"}


def test_a_link_too_long_for_a_qr_code_has_none():
    assert link.qr_code("http://a.test/").startswith("data:image/svg+xml")
    assert link.qr_code("http://a.test/" + "a" * 4000) == ""


def test_the_controls_that_can_be_hidden_are_those_with_widgets():
    names = list(link.hideable(scene_of("knn")))
    assert {"k", "p", "weights", "data", "features", "view"} <= set(names)
    assert not {"q", "zoom", "hide", "x", "recipe"} & set(names)


def test_a_version_1_file_opens_whole():
    scene = reopened(VERSION_1)
    assert (scene.page.name, scene["k"], scene["scale"]) == ("knn", 5, True)
    assert (list(scene.source.features), len(scene.split.test)) == (["hours", "sleep", "group"], 4)
    assert pinned(scene)["k"] == 1
    runs = log.runs(scene.visitor)
    assert [run["page"] for run in runs] == ["forest", "tree", "knn"]
    for run in runs:
        assert scores(log.rebuild(run, scene)) == pytest.approx([run["train"], run["test"]])


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_every_page_and_stage_survives_saving(page):
    first = scene_of(page, data="moons", n=60, flip=0.1, seed=4, **{SITE.pages[page].main: 2})
    for view in first.param("view").options:
        scene = first.but(view=view)
        assert shown_settings(reopened(save(scene))) == shown_settings(scene)


def test_defaults_are_written_out_and_do_not_lengthen_the_link():
    raw = save(scene_of("knn", k=3, lang="zh", projector=True))
    assert {"k": "3", "p": "2", "n": "300", "test": "0.3"}.items() <= json.loads(raw)["settings"].items()
    assert opening.read(SITE, raw).query == {"data": "moons", "k": "3"}


@pytest.mark.parametrize("make", [own_scene, drawn_scene])
def test_own_data_is_saved_with_its_runs_and_its_pin(make):
    a = make("knn", visitor=Visitor(), k=1)
    b = a.but(k=5, **pin_of(log.record(a)))
    again = reopened(save(b))
    assert again.source.features.equals(b.source.features)
    assert (scores(again), scores(pinned(again))) == (scores(b), scores(a))
    assert json.loads(save(again)) == json.loads(save(b))


def test_a_table_is_saved_only_if_something_uses_it():
    own = own_scene("knn")
    built_in = own.but(data="moons", own=None)
    assert "table" not in json.loads(save(built_in))
    log.record(own)
    again = reopened(save(built_in))
    assert scores(log.rebuild(log.runs(again.visitor)[0], again)) == scores(own)


def test_a_run_whose_table_has_gone_keeps_its_scores_and_borrows_no_other():
    run = log.record(first := own_scene("knn"))
    again = reopened(save(own_scene("knn", "regression", first.visitor)))
    (kept,) = log.runs(again.visitor)
    assert kept["test"] == run["test"]
    with pytest.raises(Problem, match="no longer here"):
        log.rebuild(kept, again)


def edited(**changes):
    return json.dumps(json.loads(VERSION_1) | changes).encode()


def test_a_file_outlives_the_views_and_tabs_that_it_was_saved_on():
    scene = reopened(edited(display={"view": "gone", "gone": "1", "hide": "k", "k": "9", "tab": "runs"}))
    assert (scene["view"], scene["tab"], scene["k"], scene["hide"]) == ("versus", "runs", 5, ())
    assert not scene.refused


REFUSALS = [
    (b"", "saved_foreign"),
    (b"a,b\n1,2\n", "saved_foreign"),
    (b"\x80\x04\x95", "saved_foreign"),
    (b"[" * 100_000, "saved_foreign"),
    (VERSION_1[:900], "saved_broken"),
    (b"," * 5_000_000, "saved_too_large"),
    (edited(version=VERSION + 1), "saved_newer"),
    (edited(page="start"), "saved_damaged"),
    (edited(table={"base64": "not base 64"}), "saved_damaged"),
    (VERSION_1.replace(b"CjAuNTs1", b"CjAuNjs1"), "saved_damaged"),  # 0.5 hours became 0.6
    (edited(table={"sha256": checksum(b""), "base64": ""}), "empty"),
    (edited(settings={"data": "drawn"}), "saved_damaged"),
    (edited(settings={"data": "moons", "k": "0"}), "saved_bad_setting"),
    (edited(settings={"data": "moons", "hide": "k"}), "saved_bad_setting"),
]


@pytest.mark.parametrize(("raw", "code"), REFUSALS, ids=[code for _, code in REFUSALS])
def test_a_bad_file_is_refused_with_its_reason(raw, code):
    with pytest.raises(Problem) as refusal:
        opening.read(SITE, raw)
    assert code in refusal.value.code
    assert Text("zh").problem(refusal.value) != str(refusal.value)


@pytest.mark.parametrize("version", [1, VERSION])
def test_a_wrong_value_anywhere_is_refused_or_harmless(version):
    document, refused = json.loads(VERSION_1 if version == 1 else save(reopened(VERSION_1))), 0
    drawn = document["runs"][1]
    for holder in (document, document["recipe"], document["pinned"], drawn, drawn["drawing"]):
        for name, right in list(holder.items()):
            for wrong in (None, [[]], {"x": 1}, "?", 1e999):
                holder[name] = wrong
                try:
                    opening.read(SITE, json.dumps(document).encode())
                except Problem:
                    refused += 1
            holder[name] = right
    assert refused > 100


def test_an_offline_page_holds_users_words_only_as_data_and_owns_up_to_them():
    scene = own_scene("tree", depth=25, q="0.123456,0,1")
    markup = offline_page(scene)
    parcels = json.loads(re.search(r'id="parcels">(.*?)</script>', markup, re.S)[1])
    page, frames = (gzip.decompress(base64.b64decode(parcels[name])) for name in ("page", "frames"))
    page = json.loads(page)
    assert not any(words in markup for words in HOSTILE)
    assert scene.t("offline.own_data") in page["note"]
    assert page["slider"]["notches"][-3:] == ["20", "25", "inf"]
    assert scene.visitor.token.encode() not in frames
    assert "plotly" not in parcels  # this stage has only a tree
    assert len(markup) < 1_000_000
