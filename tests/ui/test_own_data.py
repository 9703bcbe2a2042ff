"""A visitor's table and drawing: what is made of them, and who can reach them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app import SITE
from core.data.drawing import Drawing
from core.data.own import Recipe, Upload, from_grid, prepare
from core.problem import Problem
from core.tables.read import read
from tests.ui.scenes import check_picture, scene_of, words_in
from ui.engine import own_table, sources
from ui.engine.frames import frame
from ui.engine.memory import EVERYONE, results
from ui.engine.scene import Scene
from ui.engine.stages import opening_views
from ui.engine.visitor import Visitor
from ui.features import predict
from ui.features.predict.predictions import predictions

LABELS = ["cat", "dog"] * 9 + ["Cat", "emu", ""]
PETS = "Id,secret,coat,pet\n" + "".join(
    f"{row + 1},{row * 7 % 11},{'ab'[row % 3 > 0]},{label}\n" for row, label in enumerate(LABELS)
)
PAGE_NAMES = list(SITE.algorithms)


def own(text=PETS, page="knn", codec="utf-8", **choices):
    visitor, upload = Visitor(), Upload(text.encode(codec))
    visitor.belongings[own_table.HELD] = upload
    recipe = Recipe(upload.id, "pets.csv", **choices)
    return Scene(SITE, page, {"data": "own", "own": upload.id, "recipe": str(recipe)}, visitor)


def begun(scene, *points):
    """The scene after a first stroke, as the browser makes it."""
    start = scene.page.views["boundary"](scene.but(draw=1))["canvas"]["start"]
    drawing = json.loads(start["drawing"])
    drawing.update(id="abc", points=[*drawing["points"], *points])
    return scene.but(**start["changes"], sketch="abc", drawn=json.dumps(drawing))


def test_the_advice_is_followed_until_the_recipe_says_otherwise():
    data = own().source
    assert (list(data.features), data.classes, len(data.target)) == (
        ["secret", "coat"],
        ("Cat", "cat", "dog", "emu"),
        20,
    )
    data = own(use={"Id": True, "coat": False}, merges={"pet": {"Cat": "cat"}}, drop_lone=True).source
    assert (list(data.features), data.classes, len(data.target)) == (["Id", "secret"], ("cat", "dog"), 19)


def test_classes_come_in_natural_order():
    labels = ["g10", "g2", "g1", "-3", "-20", "0.25", "0.5"]
    data = own(
        "x,label\n" + "".join(f"{row % 3},{label}\n" for row, label in enumerate(labels)),
        kinds={"label": "text"},
    ).source
    assert data.classes == ("-20", "-3", "0.25", "0.5", "g1", "g2", "g10")
    assert list(data.table()["label"]) == labels


def test_whole_numbers_name_their_classes_despite_a_gap():
    assert own("x,label\n1.5,0\n2.5,1\n0.5,\n4.5,1\n").source.classes == ("0", "1")


def test_a_word_among_the_targets_numbers_costs_only_its_row():
    scene = own("hours,mark\n" + "".join(f"{row % 7},{40 + row}\n" for row in range(30)) + "3,ill\n", "data")
    assert scene.source.target.tolist() == list(range(40, 70))
    assert "“ill” in row 32" in str(SITE.pages["data"].views["remarks"](scene))


def test_predictions_keep_each_rows_identifier():
    rows = predictions(own("Id,x,y\n11,1,a\n12,5,\n13,2,b\n14,7,a\n"))
    assert rows[["Id", "x"]].to_numpy().tolist() == [[11, 1], [12, 5], [13, 2], [14, 7]]


def test_an_encoding_can_be_chosen():
    scene = own("x,label\n" + "1.5,да\n2.5,нет\n" * 20, codec="cp1251", encoding="cp1251")
    assert scene.source.classes == ("да", "нет")


def test_a_hundred_classes_is_the_limit():
    def classes(count):
        text = "x,label\n" + "".join(f"{row % 7},c{row % count}\n" for row in range(404))
        return own(text, target="label").source.classes

    assert len(classes(100)) == 100
    with pytest.raises(Problem, match="limit of 100"):
        classes(101)


def test_a_grid_is_read_back_as_it_stands():
    cells = pd.DataFrame({"a": [1.234, np.nan, 3.0, 4], "b": ["NA", "007", None, 'x,"y"'], "c": list("0101")})
    upload, recipe = from_grid(cells, "grid", "c", "classification")
    reading = read(upload.raw, "grid", recipe.choices)
    pd.testing.assert_frame_equal(reading.table, cells)
    assert prepare(reading, recipe).dataset.classes == ("0", "1")


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"id":1,"name":"a"}', '{"id":"a","name":"a","use":[]}'])
@pytest.mark.parametrize("kind", [Recipe, Drawing])
def test_damaged_documents_are_refused(kind, text):
    with pytest.raises(ValueError):
        kind.parse(text)


@pytest.mark.parametrize(
    "point", [[0, 0, 2, 0.5], [0, 0, None, 0.5], [0, 0, 0], [0, "x", 0, 0.5], [1e200, 0, 0, 0]]
)
def test_a_drawing_with_an_impossible_point_is_refused(point):
    with pytest.raises(ValueError):
        Drawing.parse(str(replace(Drawing.blank(2, 2), points=[point])))


def test_nobody_else_reaches_a_table_even_with_its_settings():
    scene = own()
    assert "secret" in words_in(frame(scene, ["boundary"]))
    for visitor in (None, Visitor(), own().visitor):
        views = frame(Scene(SITE, scene.page.name, scene.query, visitor), ["boundary"])["views"]
        assert "table is missing" in views["boundary"]["text"]


def test_nothing_private_is_cached_for_everyone(monkeypatch):
    drawing = replace(Drawing.blank(2, 2), id="abc", points=[[0, 0, 0, 0.5], [1, 1, 1, 0.5]])
    queries = [own().query, {"data": "drawn", "drawn": str(drawing)}, {"n": "20", "drawn": str(drawing)}]
    owners = set()
    monkeypatch.setattr(results, "get", lambda owner, key, compute: owners.add(owner) or compute())
    for query in queries:
        for visitor in (None, Visitor()):
            frame(Scene(SITE, "knn", query, visitor), ["scores", "boundary"])
    assert len(owners) == len(queries)
    assert EVERYONE not in owners


def test_coordinates_in_own_data_stay_out_of_links():
    assert {"q", "zoom", "trial"} <= set(sources.kept_out_of_links(own(page="tree")))
    assert not {"q", "zoom", "trial"} & set(sources.kept_out_of_links(scene_of("tree")))


def test_all_visitors_files_share_one_budget(monkeypatch):
    monkeypatch.setattr(own_table, "BUDGET", 10**6)
    scene = own("x" * 600_000)
    with pytest.raises(Problem, match="no room"):
        own_table.check_room(600_000)
    del scene
    own_table.check_room(600_000)


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "moons", "n": 60, "turn": 30, "flip": 0.1},
        {"data": "sine", "n": 60},
        {"data": "ten_signs"},
        {"data": "penguins", "features": (1, 5)},
    ],
    ids=str,
)
@pytest.mark.parametrize("page", ["knn", "tree", "gbdt"])
def test_a_drawing_begins_as_the_model_that_was_on_screen(page, settings):
    before = scene_of(page, **settings)
    after = begun(before)
    for old, new in zip(before.scores, after.scores, strict=True):
        np.testing.assert_array_equal(old.predictions[before.position], new.predictions[after.position])
    np.testing.assert_array_equal(before.query_row, after.query_row)


def test_a_painted_point_moves_no_other_nor_the_axes():
    before = scene_of("knn", data="moons", n=60)
    after = begun(before, [50, 50, 1, 0.9])
    np.testing.assert_array_equal(after.split.rows[after.split.test], before.split.rows[before.split.test])
    assert len(after.split.train) == len(before.split.train) + 1
    old, new = (scene.page.views["boundary"](scene)["figure"]["layout"] for scene in (before, after))
    assert (old["xaxis"], old["yaxis"]) == (new["xaxis"], new["yaxis"])


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_a_canvas_gives_hints_until_it_has_a_model(page):
    blank, first, second = scene_of(page, data="blank"), [0, 0, 0, 0.5], [1, 1, 1, 0.5]
    assert "boundary" in opening_views(blank)
    titles = [
        frame(scene, ["boundary"])["views"]["boundary"]["title"]
        for scene in (blank, begun(blank, first), begun(blank, first, second))
    ]
    assert ["Paint some" in titles[0], "another class" in titles[1], "aint" in titles[2]] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_the_download_agrees_with_the_scores_and_the_typed_row(page):
    scene = own(page=page).but(test=0.3, row=2)
    rows = predictions(scene)
    test = rows[rows["Split"] == "Test"]
    assert (test["pet"] == test["Predicted"]).mean() == pytest.approx(scene.scores[1].score[scene.position])
    assert predict.prediction(scene)["title"] == f"Predicted pet: {rows['Predicted'][1]}"


@pytest.mark.parametrize("data", ["blobs", "sine"])
def test_adaboosts_votes_make_its_answer(data):
    scene = scene_of("adaboost", data=data, n=60, rounds=9)
    model, row = scene.model, scene.query_row
    votes, answer = model.votes(row), model.answer(row[None])[0]
    if scene.classifies:
        assert np.bincount(votes.astype(int), model.alphas_).argmax() == answer.argmax()
    else:
        assert np.quantile(votes, 0.5, weights=model.alphas_, method="inverted_cdf") == answer
    check_picture(scene.page.views["votes"](scene))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_data_page_describes_any_data(lang):
    scenes = [own(page="data"), own(page="data").but(extra=2, rare=0.5)]
    scenes += [scene_of("data", data=name) for name in ("penguins", "sine", "digits", "hours_pass")]
    for scene in scenes:
        for name, view in scene.page.views.items():
            if name != "remarks" or scene["data"] == "own":
                check_picture(view(scene.but(lang=lang)), with_plotly=name == "scatter")
    said = words_in(SITE.pages["data"].views["remarks"](scenes[0]))
    assert all(words in said for words in ("“Id” is left out", "“emu” has only one row", "another spelling"))
