"""Pinning, heat maps, learning curves and the compare page, on every algorithm page."""

import io
import json
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from app import SITE
from core.data.drawing import Drawing
from core.problem import Problem
from pages.compare import contest
from tests.ui.scenes import check_picture, scene_of, words_in
from ui.engine import log, memory
from ui.engine.ingredients import changes
from ui.engine.pin import pin_of, pinned
from ui.engine.scene import Scene
from ui.engine.stages import opening_views
from ui.engine.text import percent
from ui.engine.visitor import Visitor
from ui.engine.wire import pack
from ui.features.experiments import heat_map, log_tab, verdict

PAGE_NAMES = list(SITE.algorithms)


def pin(scene):
    mine = Scene(SITE, scene.page.name, scene.query, scene.visitor or Visitor())
    return mine.but(**pin_of(log.record(mine)), view=None)


def draw(scene, view):
    picture = scene.page.views[view](scene)
    check_picture(picture, with_plotly=False)
    assert pack([picture])
    return picture


def asked(scene, view):
    """The scene after a click on the view's button."""
    return scene.but(**draw(scene, view)["blocks"][-1]["pick"])


def cells(scene):
    return [cell for row in draw(scene, "heat_map")["blocks"][0]["rows"] for cell in row[1:]]


@pytest.fixture(autouse=True)
def fewer_splits(monkeypatch):
    monkeypatch.setattr(verdict, "SPLITS", 6)


@pytest.mark.parametrize(
    ("page", "data"),
    [
        (page, data)
        for page in PAGE_NAMES
        for data in ("moons", "sine", "hills", "penguins", "play_tennis")
        if page != "logistic" or data not in ("sine", "hills")  # it predicts no numbers
    ],
)
def test_a_keeps_its_model_while_b_moves(page, data):
    a = scene_of(page, data=data, n=60)
    b = pin(a).but(lang="zh", **{a.page.main: a.positions[1]})
    assert (pinned(b).fit_key, pinned(b).position) == (a.fit_key, a.position)
    for view in opening_views(b):
        draw(b, view)
    assert draw(b, "scores")["figures"][2][1] != "—"


def test_the_flips_are_those_of_scikit_learn():
    b = pin(scene_of("knn", k=1)).but(k=25)
    split = b.split
    X, y = split.rows, split.dataset.target
    before, after = (
        KNeighborsClassifier(k).fit(X[split.train], y[split.train]).predict(X[split.test]) == y[split.test]
        for k in (1, 25)
    )
    mended, broken = (after & ~before).sum(), (before & ~after).sum()
    assert f"{mended} became right and {broken} became wrong" in words_in(draw(b, "versus_flips"))
    assert "Neighbours k from 1 to 25" in words_in(draw(b, "scores"))


@pytest.mark.parametrize(
    ("change", "caveat", "region", "repeats"),
    [
        ({"p": 1}, "", True, True),
        ({"flip": 0.2}, "", True, True),
        ({"split": 1}, "that both hold out", True, True),
        ({"test": 0.5}, "that both hold out", True, False),
        ({"rare": 0.5}, "that both hold out", True, False),
        ({"test": 0}, "No row is held out", True, False),
        ({"seed": 1}, "different data", True, False),
        ({"turn": 40}, "", False, True),
        ({"unit": 10}, "", False, True),
        ({"extra": 2}, "", False, True),
        ({"features": (0,)}, "", False, True),
        ({"data": "circles"}, "different data", False, False),
        ({"data": "boston"}, "different data", False, False),
    ],
    ids=str,
)
def test_only_what_is_comparable_is_compared(change, caveat, region, repeats):
    b = pin(scene_of("knn", n=100)).but(**change)
    said = draw(b, "scores")["sentences"][1]
    assert caveat in said
    assert bool(caveat) == bool(said)
    assert ("changed class" in words_in(draw(b, "versus_flips"))) == region
    assert ("Repeat on" in words_in(draw(b, "versus_luck"))) == repeats
    if "data" in change:
        with pytest.raises(Problem, match="neither"):
            draw(b, "versus_difference")
    else:
        draw(b, "versus_difference")


def test_repeats_tell_a_real_gain_from_none_and_follow_the_main_slider():
    b = asked(pin(scene_of("knn", data="wine")).but(scale=True), "versus_luck")
    assert "B is better" in words_in(draw(b, "versus_luck"))
    assert "B won" in words_in(draw(b.but(k=30), "versus_luck"))
    assert "Repeat on" in words_in(draw(b.but(p=1), "versus_luck"))
    assert "score the same" in words_in(draw(asked(b.but(scale=None), "versus_luck"), "versus_luck"))


def test_a_pin_may_come_from_another_page():
    pinned = pin(scene_of("knn"))
    b = pinned.elsewhere("tree", pinned.query)
    assert "k nearest neighbours → " in words_in(draw(b, "scores"))


def test_a_half_grown_tree_is_pinned_as_it_is():
    a = scene_of("tree", view="grow", splits=2)
    assert pinned(pin(a)).model.get_n_leaves() == 3


@pytest.mark.parametrize(
    "text",
    [
        "k=3",
        "page=start",
        "page=knn&k=0",
        "page=knn&depth=3",
        "page=knn&data=own",
        "page=knn&pin=x",
        "own=1",
        "page=knn&asked=1",
    ],
)
def test_a_bad_pin_is_refused(text):
    scene = Scene(SITE, "knn", {"pin": text})
    assert (scene["pin"], list(scene.refused)) == ("", ["pin"])


def painted(points):
    return str(replace(Drawing.blank(2, 2), id="abc", columns=["secret", "x2"], points=points))


POINTS = [[x / 10, (x * 7 % 11) / 10, int(x > 9), x % 4 / 4] for x in range(20)]


def test_own_data_stays_out_of_the_link_and_a_keeps_its_points():
    a = Scene(SITE, "knn", {"data": "drawn", "drawn": painted(POINTS), "test": "0.3", "k": "1"}, Visitor())
    b = pin(a).but(drawn=painted([[0.0, 0.01, 1, 0.9], *POINTS]))
    assert b["pin"] == f"own={log.runs(a.visitor)[0]['id']}"
    assert len(pinned(b).source.target) == 20
    assert "Of the 10 test rows" in words_in(draw(b, "versus_flips"))
    assert "the data itself" in words_in(draw(b, "scores"))
    assert b.but(data="moons", drawn=None).owner == a.visitor.token
    assert b"secret" not in log.as_csv(log.runs(a.visitor))

    other_table = json.dumps(b["pinned"] | {"fingerprint": "0"})
    for elsewhere in (Scene(SITE, b.page.name, {"pin": b["pin"]}, Visitor()), b.but(pinned=other_table)):
        with pytest.raises(Problem, match="no longer here"):
            pinned(elsewhere)


def test_the_log_is_plain_data_and_downloads():
    visitor = Visitor()
    scenes = [
        Scene(SITE, page, query, visitor) for page, query in [("knn", {"k": "3"}), ("tree", {"test": "0"})]
    ]
    for scene in (*scenes, scenes[0]):
        log.record(scene)
    runs = json.loads(json.dumps(log.runs(visitor), allow_nan=False))
    assert [log.rebuild(run, scenes[0]).fit_key for run in runs] == [scene.fit_key for scene in scenes]
    table = pd.read_csv(io.BytesIO(log.as_csv(runs)))
    assert table["page"].tolist() == ["knn", "tree"]
    assert table["k"][0] == 3
    assert table["test_score"][0] == pytest.approx(scenes[0].scores[1].score[2])
    assert log.runs(Visitor()) == []


def test_the_log_words_its_settings_in_the_readers_language():
    scene = Scene(SITE, "knn", {"k": "3", "lang": "zh"}, Visitor())
    run = log.record(scene)
    assert "权重 = 相等" in log_tab.summary(scene, run)
    assert "weights=uniform" in log_tab.summary(scene, run | {"fingerprint": "gone"})


def test_a_new_session_takes_back_the_tabs_log_once_and_only_sound_runs():
    old, new = Visitor(), Visitor()
    first = log.record(Scene(SITE, "knn", {"k": "3"}, old))
    meanwhile = log.record(Scene(SITE, "knn", {"k": "5"}, new))
    spoiled = [first | {"id": part, part: [1]} for part in first]
    for copy in ("?", [*spoiled, None, first], [first]):
        log.take_back(SITE, new, json.loads(json.dumps(copy)))
    assert log.runs(new) == [first, meanwhile]


def test_a_heat_map_is_scikit_learns_cross_validation():
    scene = asked(scene_of("knn", n=100), "heat_map")
    X, y = scene.split.rows[scene.split.train], scene.split.dataset.target[scene.split.train]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    shown = {(cell["pick"]["k"], cell["pick"]["p"]): cell for cell in cells(scene)}
    for k, p in [(1, 1), (5, 2), (15, np.inf)]:
        expected = cross_val_score(KNeighborsClassifier(k, p=p), X, y, cv=folds).mean()
        assert shown[str(k), str(p)]["text"].removeprefix("★ ") == percent(expected)
    assert [place for place, cell in shown.items() if "chosen" in cell] == [("7", "2")]
    best = max(float(cell["text"].strip("★ %")) for cell in shown.values())
    assert {cell["text"] for cell in shown.values() if "★" in cell["text"]} == {f"★ {best}%"}


@pytest.mark.parametrize(
    ("page", "axes"),
    [
        *((page, {}) for page in PAGE_NAMES),
        ("knn", {"across": "weights", "down": "scale"}),
        ("tree", {"across": "algorithm", "down": "bins"}),
        ("logistic", {"across": "solver", "down": "ascent_rate"}),
    ],
    ids=str,
)
def test_a_click_applies_a_cell_without_new_work(page, axes, monkeypatch):
    monkeypatch.setattr(heat_map, "OTHER_STOPS", (2, ()))
    scene = asked(scene_of(page, data="moons", n=40, **axes), "heat_map")
    before = cells(scene)
    monkeypatch.setattr(heat_map, "cross_validate", None)
    for place in (0, -1):
        clicked = scene.but(**before[place]["pick"])
        after = cells(clicked)
        assert [cell["text"] for cell in after] == [cell["text"] for cell in before]
        assert after[place]["chosen"]
        assert cells(clicked.but(**{scene.page.main: scene.positions[1]}))
    assert "Draw the heat map" in words_in(draw(scene.but(seed=1), "heat_map"))


@pytest.mark.parametrize("view", ["heat_map", "learning_curve"])
def test_long_work_respects_the_memory_budget(view, monkeypatch):
    scene = asked(scene_of("knn", seed=77), view)
    monkeypatch.setattr(memory, "VISITOR_BUDGET", 1)
    with pytest.raises(Problem, match="the limit is"):
        draw(scene, view)


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_a_learning_curve_keeps_its_axes_along_the_main_slider(page):
    scene = asked(scene_of(page, data="moons", n=40), "learning_curve")
    first, second = (
        draw(scene.but(**{scene.page.main: value}), "learning_curve") for value in scene.positions[1:3]
    )
    assert first["figure"] == second["figure"]


@pytest.mark.parametrize("data", ["moons", "sine", "iris", "boston", "play_tennis"])
def test_compare_shows_each_pages_own_scores(data):
    scene = scene_of("compare", data=data, n=60, tuned=urlencode({"knn.k": 3, "tree.depth": 2}))
    for page in SITE.algorithms.values():
        own = contest.entrant(scene, page)
        if page.name == "logistic" and not own.classifies:
            with pytest.raises(Problem):
                draw(scene, page.name)
            continue
        card = draw(scene, page.name)
        train, test = (figure[1] for figure in draw(own, "scores")["figures"][:2])
        assert f"Train {train} · Test {test}" in words_in(card)
        assert any(mark["kind"] == "image" for mark in card["blocks"][0]["marks"]) == (data == "moons")
    assert "k = 3" in words_in(draw(scene, "knn"))
    draw(scene, "ranking")


def test_a_stages_own_settings_are_not_listed_as_changes():
    forest = scene_of("forest", trees=20)
    assert changes(forest, forest.but(view="member", member=3)) == [
        "Random forest → Random forest (One tree)"
    ]
