"""On every stage of every page, the scores, results, predictions, pin and exports are of the drawn model."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

from app import SITE
from core.scoring import fold_rows, predictions_of
from pages.compare.contest import tuning
from tests.ui.scenes import check_picture, scene_of, words_in
from tests.ui.sharing import drawn_scene, own_scene
from tests.ui.test_script import run
from tests.ui.test_sharing import reopened
from ui.engine import log
from ui.engine.figures.palette import TIE, class_colour
from ui.engine.frames import frame
from ui.engine.pin import pin_of, pinned
from ui.engine.stages import opening_views
from ui.engine.text import fixed
from ui.engine.visitor import Visitor
from ui.engine.wire import pack
from ui.features.experiments import heat_map, log_tab
from ui.features.predict.predictions import predictions
from ui.features.sharing import offline
from ui.features.sharing.saving import save
from ui.features.sharing.script import script
from ui.views.model_code import reasons

SETTINGS = {
    "forest": {"trees": 9, "member": 5, "resample": 3},
    "tree": {"algorithm": "cart"},
    **{page: {"rounds": 4} for page in ("adaboost", "gbdt", "xgboost")},
}
DATA = {
    "generated": {"data": "moons", "n": 80, "noise": 0.4},
    "table": {"data": "penguins", "features": (2, 5), "flip": 0.1},
    "wide": {"data": "iris"},
    "values": {"data": "sine", "n": 60},
}
# The plot that draws a stage's model, where that is not "boundary".
PLOTS = {"member": "sample", "resample": "resampled_forest", "why": "curve_fit"}

each_page = pytest.mark.parametrize(
    ("page", "data"),
    [
        (page.name, data)
        for page in SITE.algorithms.values()
        for data in DATA
        if (page.name, data) != ("logistic", "values")
    ],
)


def stages(page, data):
    scene = scene_of(page, **DATA[data], **SETTINGS.get(page, {}))
    scene.visitor = Visitor()
    return [scene.but(view=view) for view in scene.param("view").options]


def picture(scene, view):
    return scene.page.views[view](scene)


def measured(scene):
    """The shown model's scores, worked out from its answers, and the words for the last of them."""
    model, split = scene.shown.model, scene.shown.split
    scores, sides = [], [rows for rows in (split.train, split.test) if len(rows)]
    for rows in sides:
        truth, guess = split.dataset.target[rows], predictions_of(model, model.answer(split.rows[rows]))
        right = int((truth == guess).sum())
        scores.append(
            right / len(rows) if scene.classifies else 1 - np.mean((truth - guess) ** 2) / truth.var()
        )
    words = f"{right}/{len(rows)}" if scene.classifies else fixed(scores[-1])
    return SimpleNamespace(scores=scores, right=right, words=words, rows=rows)


def table_in(card):
    (table,) = (block for block in card["blocks"] if block["kind"] == "table")
    return [[cell if isinstance(cell, str) else cell["text"] for cell in row] for row in table["rows"]]


@each_page
def test_the_scores_the_results_and_the_predictions_agree(page, data):
    for scene in stages(page, data):
        found, shown, board = measured(scene), scene.shown, words_in(picture(scene, "scores"))
        assert (f"{found.scores[-1]:.1%}" if scene["view"] == "compare" else found.words) in board
        dots = [mark for mark in picture(scene, "curve")["marks"] if mark["kind"] == "points"]
        assert [dot["y"][0] for dot in dots] == pytest.approx(found.scores)
        guesses = predictions(scene)["Predicted"][found.rows].to_numpy()
        truth = shown.split.dataset.table().iloc[found.rows, -1].to_numpy()
        if scene.classifies:
            matrix = np.array([row[1:] for row in table_in(picture(scene, "confusion"))], int)
            assert (matrix.trace(), matrix.sum()) == (found.right, len(found.rows))
            assert (guesses == truth).sum() == found.right
        else:
            assert picture(scene, "predicted")["marks"][1]["y"] == pytest.approx(guesses)
        if scene.classifies and scene["view"] != "why":  # which has no Predict tab
            for row, guess in zip(found.rows[:4], guesses, strict=False):
                typed = (
                    scene.but(row=row + 1)
                    if data != "generated"
                    else scene.but(q=tuple(shown.split.rows[row]))
                )
                assert picture(typed, "prediction")["title"].endswith(scene.named(guess))


@each_page
def test_the_pin_the_log_the_saved_file_and_the_script_agree(page, data):
    for scene in stages(page, data):
        found, logged = measured(scene), log.record(scene)
        assert [logged["train"], logged["test"]][: len(found.scores)] == pytest.approx(found.scores)
        assert measured(log.rebuild(logged, scene)).scores == found.scores
        assert log_tab.summary(scene, logged)
        beside = scene.but(view=None, **pin_of(logged))
        assert measured(pinned(beside)).scores == found.scores
        on_board = picture(beside, "scores")["figures"][0][1]
        assert on_board == (f"{found.scores[-1]:.1%}" if scene.classifies else found.words)
        quoted = re.findall(r"\(Boundary Lab: ([-\d.]+)\)", script(scene))
        assert quoted[: len(found.scores)] == [f"{score:.4f}" for score in found.scores]
        if scene.subject.scene:
            assert measured(reopened(save(scene))).scores == found.scores
            assert measured(pinned(reopened(save(beside)))).scores == found.scores
            for view in opening_views(beside):
                if view != "versus_difference" or scene["view"] == "member":  # others may share nothing
                    check_picture(picture(beside, view))


@pytest.mark.parametrize("page", list(SITE.algorithms))
def test_the_regions_are_the_shown_models(page):
    for scene in stages(page, "generated"):
        view = PLOTS.get(scene["view"], "boundary")
        if view not in opening_views(scene) or scene["view"] in ("node", "grow"):  # those draw a node's rows
            continue
        image = next(mark for mark in picture(scene, view)["marks"] if mark["kind"] == "image")
        (left, right, bottom, top), (height, width) = image["box"], image["cells"].shape
        up, across = np.random.default_rng(0).integers((height, width), size=(400, 2)).T
        spots = np.column_stack(
            [left + (across + 0.5) / width * (right - left), bottom + (up + 0.5) / height * (top - bottom)]
        )
        model = scene.shown.model
        guesses = predictions_of(model, model.answer(spots[:, : scene.shown.n_features].copy()))
        colours = [image["palette"][cell][0] for cell in image["cells"][up, across]]
        wrong = sum(
            colour not in (TIE, class_colour(guess)) for colour, guess in zip(colours, guesses, strict=True)
        )
        assert wrong <= 2, scene["view"]


@each_page
def test_an_offline_pages_slider_moves_the_picture(page, data):
    for scene in stages(page, data):
        if scene["view"] == "variance" and data != "generated":  # the same slider, and slow to measure
            continue
        name, views = offline.slider_of(scene), opening_views(scene)[1:]
        notches = offline.notches_of(scene, name)
        assert scene[name] in notches
        assert 1 < len(notches) <= offline.MOST_FRAMES + 2
        first, second = (
            frame(offline.moved(scene, name, value), views)["views"]
            for value in (notches[0], notches[len(notches) // 2])
        )
        assert pack([first]) != pack([second]), scene["view"]


@pytest.mark.parametrize(
    ("settings", "name", "right"),
    [({"view": "resample", "resample": 3}, "Forest", 80), ({"view": "member", "member": 5}, "Tree 5", 81)],
)
def test_the_forests_stages_name_and_score_what_they_draw(settings, name, right):
    scene = scene_of("forest", **settings)
    label, _, detail = picture(scene, "scores")["figures"][1]
    assert (label, detail) == (f"{name} · Test accuracy", f"{right}/90")
    matrix = picture(scene, "confusion")
    assert matrix["title"].startswith(name)
    assert sum(int(row[place]) for place, row in enumerate(table_in(matrix), 1)) == right


@pytest.mark.parametrize("data", ["moons", "sine"])
def test_one_tree_is_the_forests_own_and_a_fresh_fits(data):
    scene = scene_of("forest", data=data, n=60, view="member", member=5, trees=7, depth=3)
    shown, rows = scene.shown, scene.split.rows
    for model in (shown.model, shown.split.fit(shown.estimator())):
        assert predictions_of(model, model.answer(rows)) == pytest.approx(scene.model.votes(rows)[4])
    staged = predictions_of(shown.full_fit, shown.full_fit.staged_answers(rows, [1, 3, 5, 300]))
    assert staged == pytest.approx(scene.model.votes(rows)[[0, 2, 4, 4]])


def test_the_tabs_under_resample_are_of_its_forest():
    scene = scene_of("forest", view="resample", resample=3, n=80, q="0.4,0.2")
    twin = scene_of("forest", seed=3, model_seed=3, n=80, q="0.4,0.2")
    for view in ("votes", "reasons", "bootstrap", "importance", "path", "parallel", "sequence"):
        assert words_in(picture(scene, view)) == words_in(picture(twin, view))
    assert table_in(picture(scene, "folds")) == table_in(picture(twin, "folds"))


@pytest.mark.parametrize("view", ["member", "resample"])
def test_the_heat_maps_outlined_cell_is_the_shown_model(view):
    scene = scene_of(
        "forest", data="iris", features=(0, 1), view=view, member=2, trees=5, across="trees", down="subset"
    )
    assert not {"member", "resample"} & set(heat_map.sweepable(scene))
    (button,) = (block for block in picture(scene, "heat_map")["blocks"] if block["kind"] == "action")
    table = picture(scene.but(**button["pick"]), "heat_map")["blocks"][0]
    (cell,) = (cell for row in table["rows"] for cell in row if cell.get("chosen"))
    assert table_in(picture(scene, "folds"))[0][-1].startswith(cell["text"].removeprefix("★ "))


def test_one_tree_has_its_own_learning_curve_and_its_own_luck():
    def answered(scene, view):
        (button,) = (block for block in picture(scene, view)["blocks"] if block["kind"] == "action")
        return picture(scene.but(**button["pick"]), view)

    scene = scene_of("forest", n=60, view="member", member=2, trees=20)
    scene.visitor = Visitor()
    train = answered(scene, "learning_curve")["marks"][1]["y"]
    assert train[-1] < 0.98  # the forest fits all of its rows, but a tree never saw a third of them
    said = words_in(answered(scene.but(view=None, **pin_of(log.record(scene))), "versus_luck"))
    wins, losses = map(int, re.search(r"won (\d+) and lost (\d+)", said).groups())
    assert wins > losses


def test_no_fold_scores_a_copy_of_a_row_that_it_fits():
    split = scene_of("forest", data="iris", features=(0, 1), view="resample").shown.split
    assert len(set(split.train)) < len(split.train)
    folds = fold_rows(split, 0)
    assert not any(set(inside) & set(held_out) for inside, held_out in folds)
    assert sorted(np.concatenate([held_out for _, held_out in folds])) == sorted(split.train)


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("logistic", {"view": "why", "l2": 5, "threshold": 0.9, "step": 1}),
        ("logistic", {"view": "why", "data": "penguins", "class": 1, "outlier_y": 0, "unit": 10}),
        ("forest", {"view": "member", "member": 5, "subset": 2, "depth": 2}),
        ("forest", {"view": "member", "member": 3, "data": "boston", "per": "tree", "subset": 2, "depth": 2}),
    ],
    ids=str,
)
def test_a_stages_script_reaches_the_scores_on_screen(page, settings):
    scene = scene_of(page, **settings)
    found, scores = run(scene), measured(scene).scores
    assert [found[f"{side}_score"] for side in ("train", "test")[: len(scores)]] == pytest.approx(scores)
    if page == "logistic":
        line = picture(scene, "scores")["figures"][0][1]
        assert (f"{found['line_score']:.1%}", reasons(scene)) == (line, [])
        assert f"{found['line_score']:.4f})" in script(scene)


@pytest.mark.parametrize("make", [own_scene, drawn_scene])
@pytest.mark.parametrize(
    ("page", "view"), [("forest", "member"), ("forest", "resample"), ("logistic", "why")]
)
def test_a_stage_of_own_data_is_exported_and_pinned_with_its_rows(make, page, view):
    scene = make(
        page, visitor=Visitor(), view=view, lang="zh", **({"features": (0, 1)} if make is own_scene else {})
    )
    found, split = run(scene), scene.shown.split
    np.testing.assert_array_equal(split.columns.encode(found["X_train"]), split.rows[split.train])
    beside = scene.but(view=None, **pin_of(log.record(scene)))
    assert measured(pinned(beside)).scores == measured(scene).scores
    check_picture(picture(beside, "versus_a"))


def test_a_pinned_stage_is_named_beside_b_and_lists_only_what_made_it():
    scene = scene_of("logistic", view="why", l2=5, copies=2)
    scene.visitor = Visitor()
    logged = log.record(scene)
    assert ({"view", "outlier", "copies"} <= logged["settings"].keys(), "l2" in logged["settings"]) == (
        True,
        False,
    )
    said = words_in(picture(scene.but(view=None, **pin_of(logged)), "scores"))
    assert "Logistic regression (Why the sigmoid) → Logistic regression" in said
    assert json.loads(save(scene))["display"] == {"l2": "5"}


def test_a_half_grown_tree_differs_from_b_only_if_b_is_whole():
    def said(**settings):
        scene = scene_of("tree", view="grow", **settings)
        scene.visitor = Visitor()
        return words_in(picture(scene.but(view=None, **pin_of(log.record(scene))), "scores"))

    assert "Decision tree (Grow) → Decision tree" in said()
    assert "the same model so far" in said(splits=2)


def test_compare_enters_a_pages_own_model_whatever_its_last_stage_drew():
    visited = {
        "logistic": {"view": "why", "l2": "5", "copies": "2"},
        "forest": {"view": "member", "member": "4"},
    }
    assert tuning(scene_of("compare"), visited) == "logistic.l2=5"
