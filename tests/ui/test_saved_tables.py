"""A saved table keeps its meaning when the reader changes."""

import base64
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from app import SITE
from core.data.own import Recipe
from core.problem import Problem
from pages.data.summary import worded_remarks
from tests.ui.sharing import own_scene, reopened, scores
from ui.engine import log, own_table
from ui.engine.pin import pin_of, pinned
from ui.features.sharing import opening
from ui.features.sharing.saving import save

FOLDER = Path(__file__).with_name("saved_v1")  # saved at commit 9881035, and never to be edited
# One file for each rule that the second edition changed, with what that commit made of it: the rows, the sum
# of the encoded features, and the classes. Its scores are in the file's own run.
THEN = {
    "single_quotes": (18, 26, ("'no'", "'yes'")),
    "spaces_then_tab": (18, 45, ("city car", "van")),
    "orange": (20, 20, ("class", "d", "no", "yes")),
    "subtitle": (19, 39, ("loan", "no", "yes")),
    "arff_comments": (18, 57, ('"y"', "x", "x % sure", "y")),
    "libsvm": (18, 18, ("-1", "1")),
    "thousands_dot": (18, 1179, ()),
    "grades": (18, 38, ("no", "yes")),
    "class_order": (18, 168, ("g1", "g10", "g2")),
    "identifiers": (18, 372853010, ("2", "4")),
}


def model_of(scene):
    return len(scene.source.target), np.nansum(scene.split.rows), scene.source.classes


def saved(name):
    raw = (FOLDER / f"{name}.json").read_bytes()
    [run] = json.loads(raw)["runs"]
    return reopened(raw), [run["train"], run["test"]]


def with_later_reader(monkeypatch, change):
    """It changes what any upload gives, but still reads our own cells as they stand."""

    def later(raw, *rest):
        found = read(raw, *rest)
        return found if b"source=boundary-lab" in raw else change(found)

    read = own_table.read
    monkeypatch.setattr(own_table, "read", later)


def drops_a_row(found):
    return replace(found, table=found.table[1:].reset_index(drop=True), row_numbers=found.row_numbers[1:])


def refuses(_):
    raise Problem("empty_table", "The table is empty.")


@pytest.mark.parametrize("name", THEN)
def test_a_version_1_file_gives_its_old_model_and_scores(name):
    scene, then = saved(name)
    for again in (scene, reopened(save(scene))):
        assert model_of(again) == THEN[name]
        assert scores(again) == pytest.approx(then)


@pytest.mark.parametrize("name", THEN)
def test_an_open_tabs_recipe_keeps_the_old_rules_where_a_new_upload_gets_others(name):
    scene, then = saved(name)
    held = {"id": scene["own"], "name": name, "target": "x1" if name == "libsvm" else None}
    assert scores(scene.but(recipe=json.dumps(held))) == pytest.approx(then)
    assert model_of(scene.but(recipe=json.dumps(held))) == THEN[name]
    if name in ("libsvm", "thousands_dot"):
        with pytest.raises(Problem):
            model_of(scene.but(recipe=Recipe(**held)))
    else:
        assert model_of(scene.but(recipe=Recipe(**held))) != THEN[name]


@pytest.mark.parametrize("change", [drops_a_row, refuses])
@pytest.mark.parametrize("name", ["single_quotes", "class_order", "thousands_dot"])
def test_a_version_2_file_outlasts_any_change_of_the_reader(monkeypatch, name, change):
    scene, _ = saved(name)
    scene = scene.but(recipe=replace(scene["recipe"], edits={"": {"4": None}}))
    scene = scene.but(k=1, **pin_of(log.record(scene)))
    raw, then = save(scene), (model_of(scene), scores(scene), scores(pinned(scene)))
    assert own_table.held(reopened(raw).visitor).raw == own_table.held(scene.visitor).raw

    with_later_reader(monkeypatch, change)
    again = reopened(raw)
    assert (model_of(again), scores(again), scores(pinned(again))) == then
    with pytest.raises(Problem, match="no longer here"):  # the run from before the edit keeps only its scores
        log.rebuild(log.runs(again.visitor)[0], again)


def test_damaged_cells_are_refused():
    document = json.loads(save(own_scene("knn")))
    for cells in (None, document["cells"] | {"base64": base64.b64encode(b"other").decode()}):
        with pytest.raises(Problem, match="cells"):
            opening.read(SITE, json.dumps(document | {"cells": cells}).encode())
    with pytest.raises(Problem, match="cells"):
        opening.read(SITE, json.dumps(document | {"cells": document["table"], "read_as": ""}).encode())


@pytest.mark.parametrize(
    ("name", "differs"), [("thousands_dot", True), ("orange", True), ("class_order", False)]
)
def test_an_old_reading_is_pointed_out_where_it_differs(name, differs):
    scene, _ = saved(name)
    assert any("as it was when saved" in said for said in worded_remarks(scene)) == differs
