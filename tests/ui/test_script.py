"""Exported scripts are run, and what they fit and score is compared with the screen."""

import ast
import math
import re
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from app import SITE
from tests.ui.scenes import picture_of, scene_of
from tests.ui.sharing import drawn_scene, own_scene
from tests.ui.small_tables import table_scene
from ui.engine import sources
from ui.features.sharing.script import script
from ui.views.model_code import differences, reasons

PAGES = list(SITE.algorithms)
SHORT = {"forest": {"trees": 25}, **{page: {"rounds": 8} for page in ("adaboost", "gbdt", "xgboost")}}
TASKS = [(page, task) for page in PAGES for task in ("classification", "regression")]
TASKS.remove(("logistic", "regression"))

pytestmark = pytest.mark.filterwarnings("ignore:Mind that for 0 < p < 1")


def run(scene):
    """The script's variables, whether they are global or inside its `main`."""
    found = {"__name__": "__main__"}

    def keep_locals(frame, event, _):
        if event == "return" and frame.f_code.co_filename == "exported":
            found.update(frame.f_locals)

    code = compile(script(scene), "exported", "exec")
    with threadpool_limits(1):
        sys.setprofile(keep_locals)
        try:
            exec(code, found)
        finally:
            sys.setprofile(None)
    return found


def check_scores(scene, tolerance=1e-6):
    found = run(scene)
    for side, scores in zip(("train", "test"), scene.scores, strict=True):
        expected = pytest.approx(scores.score[scene.position], abs=tolerance, nan_ok=True)
        assert found.get(f"{side}_score", math.nan) == expected, side


def check_rows(scene):
    found, split = run(scene), scene.split
    for side, rows in (("train", split.train), ("test", split.test)):
        if len(rows):
            assert list(found[f"X_{side}"]) == list(split.columns.names)
            np.testing.assert_array_equal(split.columns.encode(found[f"X_{side}"]), split.rows[rows])
            np.testing.assert_array_equal(found[f"y_{side}"], split.dataset.target[rows])


@pytest.mark.parametrize("data", sources.NAMES)
def test_every_data_set_comes_back_row_for_row(data):
    check_rows(scene_of("tree", data=data, depth=1, n=80, noise=0.4, seed=3, split=5))


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "wine", "features": (6, 0), "test": 0},
        {"data": "penguins", "features": (5, 1), "test": 0.5},
        {"data": "moons", "flip": 0.2, "extra": 2, "unit": 100, "turn": 30, "rare": 0.5},
        {"data": "sine", "n": 30_000},
        {"data": "sine", "n": 21_000, "test": 0},
    ],
    ids=str,
)
def test_features_what_ifs_and_samples_come_back(settings):
    check_rows(scene_of("tree", depth=1, **settings))


@pytest.mark.parametrize(
    ("page", "settings"),
    [
        ("logistic", {}),
        ("logistic", {"data": "moons", "degree": 3, "scale": True, "l2": 0.1, "threshold": 0.8}),
        ("logistic", {"data": "penguins", "scale": True, "l2": 5}),
        ("knn", {"k": 4, "p": 1}),
        ("knn", {"data": "wine", "p": math.inf, "weights": "distance", "scale": True}),
        ("knn", {"data": "penguins", "p": 0.5, "scale": True}),
        ("knn", {"data": "boston", "k": 2, "scale": True}),
        ("knn", {"data": "ten_values", "k": 50}),
        ("tree", {"criterion": "entropy", "leaf": 12, "depth": math.inf}),
        ("tree", {"data": "hills", "depth": 5, "leaf": 8, "ccp_alpha": 0.004}),
        ("adaboost", {"rounds": 12, "rate": 0.5}),
        ("adaboost", {"data": "blobs", "rounds": 8}),
        ("gbdt", {"rounds": 8, "rate": 0.4, "start": "zero"}),
        ("gbdt", {"data": "ten_values", "rounds": 6}),
        ("xgboost", {"data": "blobs", "rounds": 5, "lambda": 3, "min_child": 2}),
        ("xgboost", {"data": "ten_values", "rounds": 5, "gamma": 0.1}),
    ],
    ids=str,
)
def test_without_ties_or_draws_the_scores_are_the_screens(page, settings):
    check_scores(scene_of(page, **settings))


@pytest.mark.parametrize(("page", "task"), TASKS)
def test_every_page_scores_about_the_same_or_says_why_not(page, task):
    scene = scene_of(page, data="blobs" if task == "classification" else "sine", **SHORT.get(page, {}))
    check_scores(scene, 0.06 if "draws" in reasons(scene) else 0.012 if reasons(scene) else 1e-6)


@pytest.mark.parametrize(("page", "task"), TASKS)
def test_awkward_own_data_travels_and_its_words_stay_words(page, task):
    scene = own_scene(page, task, lang="zh", scale=True, **SHORT.get(page, {}))
    check_rows(scene)
    check_scores(scene, 1e-6 if page == "knn" else 0.2)
    assert scene.t("script.own_data") in script(scene)
    for each in (scene, scene.but(unit=10)):  # a what-if's comment names a column
        assert not [
            node for node in ast.walk(ast.parse(script(each))) if isinstance(node, ast.Raise | ast.Div)
        ]


def test_xgboost_takes_brackets_in_names_and_a_class_that_training_lacks():
    check_rows(own_scene("xgboost", features=(0, 2), rounds=2))
    scenes = (scene_of("xgboost", data="digits", features=(21, 26), test=0.9, rounds=2, split=0),)
    scenes += tuple(
        scene_of("xgboost", data="blobs", n=20, test=0.8, min_child=0, split=n) for n in range(12)
    )
    check_scores(next(scene for scene in scenes if list(scene.model.classes_) == [0, 2]), 0.3)


def test_a_script_names_the_oldest_libraries_that_it_agrees_on():
    assert 'pip install pandas "scikit-learn>=1.6"\n' in script(scene_of("adaboost", rounds=1))
    assert '"scikit-learn>=1.6" "xgboost>=3.1"' in script(scene_of("xgboost", rounds=1, lang="zh"))


def test_a_drawing_keeps_each_point_on_its_side():
    check_rows(drawn_scene("knn"))


@pytest.mark.parametrize(
    ("page", "settings", "reason"),
    [
        ("tree", {"algorithm": "id3", "data": "play_tennis"}, "no_id3"),
        ("tree", {"algorithm": "c45", "data": "penguins"}, "no_c45"),
        ("tree", {"view": "grow"}, "partial"),
        ("forest", {"trees": 3}, "hard_vote"),
        ("forest", {"trees": 3, "per": "tree"}, "per_tree"),
        ("logistic", {"step": 1}, "unconverged"),
        ("logistic", {"data": "iris", "features": (2, 3), "test": 0.9}, "separable"),
        ("gbdt", {"rounds": 2, "subsample": 0.5}, "draws"),
        ("adaboost", {"rounds": 2, "data": "penguins"}, "gaps_filled"),
    ],
    ids=str,
)
def test_the_script_says_what_the_library_cannot_do(page, settings, reason):
    scene = scene_of(page, **settings)
    assert reason in reasons(scene)
    heading = re.sub(r"\s+", " ", run(scene)["__doc__"])
    assert all(note in heading for note in differences(scene))


@pytest.mark.parametrize("gamma", [0, 2e-9])
def test_xgboost_on_a_tiny_target_scores_as_the_library_does_on_the_standardised_one(gamma):
    columns = {"a": np.arange(30.0), "y": 1e-4 * np.sin(np.arange(30) / 4)}
    with table_scene("xgboost", columns, small_target=True, gamma=gamma) as scene:
        assert scene.scores[0].score[scene.position] > 0.8
        check_scores(scene, 1e-4)


def test_the_code_views_lines_keep_the_threshold_and_say_where_they_differ():
    scene = scene_of("logistic", data="moons", threshold=0.9)
    rows, target, split = scene.split.rows, scene.split.dataset.target, scene.split
    names = {"X_train": rows[split.train], "y_train": target[split.train], "X_test": rows[split.test]}
    exec(picture_of("logistic", "code", data="moons", threshold=0.9)["blocks"][-1]["text"], names)
    assert (names["y_pred"] == target[split.test]).mean() == pytest.approx(
        scene.scores[1].score[scene.position]
    )
    assert "no ID3" in picture_of("tree", "code", algorithm="id3")["blocks"][-1]["notes"][0]
