import re

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from app import SITE
from pages.boosting import gradient, rounds
from tests.ui.by_hand import sums_in, words
from tests.ui.scenes import check_picture, picture_of, scene_of, words_in
from tests.ui.small_tables import table_scene
from ui.engine.stages import opening_views

BOOSTERS = ("adaboost", "gbdt", "xgboost")


def column(picture, heading):
    (table,) = (block for block in picture["blocks"] if block["kind"] == "table")
    cells = [row[table["head"].index(heading)] for row in table["rows"]]
    return [cell if isinstance(cell, str) else cell["text"] for cell in cells]


def numbers(picture, heading):
    return [float(text.replace("−", "-")) for text in column(picture, heading)]


def test_adaboost_works_the_ten_signs():
    history = picture_of("adaboost", "history", data="ten_signs", rounds=3)
    assert numbers(history, "α") == pytest.approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert numbers(history, "Mistakes") == [3, 3, 0]
    weights = numbers(picture_of("adaboost", "rows", data="ten_signs"), "Weight after")
    assert weights == pytest.approx([1 / 14] * 6 + [1 / 6] * 3 + [1 / 14], rel=5e-4)
    assert "0.3, at x ≤ 2.5, x ≤ 8.5." in words_in(picture_of("adaboost", "candidates", data="ten_signs"))


def test_a_points_area_follows_its_weight():
    marks = picture_of("adaboost", "learner", data="ten_signs", rounds=2)["marks"]
    sizes = np.concatenate([mark["size"] for mark in marks if mark["kind"] == "points"])
    assert (sizes.max() / sizes.min()) ** 2 == pytest.approx(14 / 6, rel=0.1)
    assert np.count_nonzero(sizes == sizes.max()) == 3


def test_the_boosting_tree_works_the_ten_values():
    y = np.array([5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05])
    first = np.repeat([y[:6].mean(), y[6:].mean()], [6, 4])
    assert column(picture_of("gbdt", "leaves", data="ten_values"), "Where") == ["x ≤ 6.5", "x > 6.5"]
    second = picture_of("gbdt", "rows", data="ten_values", rounds=2)
    assert numbers(second, "Residual r") == pytest.approx(y - first, rel=5e-4)
    squares = numbers(picture_of("gbdt", "history", data="ten_values", rounds=2), "Sum of squared errors")
    assert squares == pytest.approx(
        [sum((y - first) ** 2), sum((y - numbers(second, "F after")) ** 2)], abs=1e-3
    )


@pytest.mark.parametrize("page", ["gbdt", "xgboost"])
def test_each_class_has_its_own_tree_and_rows_add_up(page):
    seen = set()
    for label in range(3):
        picture = picture_of(page, "rows", data="iris", rounds=3, rate=0.5, subsample=0.5, **{"class": label})
        before, leaf, after = (
            np.array(numbers(picture, name)) for name in ("F before", "Leaf value", "F after")
        )
        assert before + 0.5 * leaf == pytest.approx(after, abs=1.5e-3)
        seen.add(tuple(leaf))
    assert len(seen) == 3


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"data": "ten_signs", "depth": 4}, "round 1: that learner makes no error"),
        ({"data": "play_tennis", "features": (3,)}, "no better than chance"),
    ],
)
def test_adaboost_says_why_it_stopped(settings, reason):
    for view in ("scores", "arithmetic"):
        assert reason in words_in(picture_of("adaboost", view, rounds=300, **settings))


@pytest.mark.parametrize("data", ["moons", "sine", "play_tennis"])
@pytest.mark.parametrize("page", BOOSTERS)
def test_every_view_draws_at_a_wild_rate(page, data):
    scene = scene_of(page, data=data, n=40, rate=10, rounds=300, lang="zh")
    own = {"learner", "boundary", "loss", "tree", "arithmetic", "rows", "history", "candidates", "leaves"}
    for view in (own | {"scores", "unpruned", "pruning"}) & SITE.pages[page].views.keys():
        check_picture(scene.page.views[view](scene))


def test_gamma_prunes_the_splits_that_gain_less():
    # From the mean, with λ = 0, the root's gain is the fall in the sum of squares: 19.11 − 1.93.
    settings = {"data": "ten_values", "lambda": 0}
    kept, pruned = (words_in(picture_of("xgboost", "pruning", gamma=gamma, **settings)) for gamma in (17, 18))
    assert "G = 0 and H = 10" in kept
    assert re.search(r"= 17\.2.*the split stays.*halves the gain, to 8\.6", kept)
    assert "the split is pruned" in pruned
    assert "pruned 1 of 1" in words_in(picture_of("xgboost", "scores", gamma=18, **settings))
    assert "now a leaf: 0" in words_in(picture_of("xgboost", "unpruned", gamma=18, **settings))
    assert len(picture_of("xgboost", "tree", gamma=18, **settings)["nodes"]) == 1


def test_the_minimum_child_weight_forbids_lopsided_splits():
    assert "forbids 4 of the 9" in words_in(picture_of("xgboost", "pruning", data="ten_values", min_child=3))
    assert "below the minimum" in words_in(picture_of("xgboost", "pruning", data="ten_values", min_child=6))


def test_the_missing_direction_is_the_one_that_gains_more():
    text = words_in(picture_of("xgboost", "arithmetic", data="penguins", rounds=1))
    gain, other = re.search(r"gain = .*? = ([\d.]+)\".*the other way gains ([\d.]+\d)", text).groups()
    assert float(gain) > float(other)


def test_the_loss_curve_is_scikit_learns_log_loss():
    scene = scene_of("gbdt", data="wine", rounds=7)
    data = scene.split.dataset
    for rows, losses in zip((scene.split.train, scene.split.test), rounds.losses(scene), strict=True):
        expected = log_loss(data.target[rows], scene.model.predict_proba(data.features.iloc[rows]))
        assert losses[6] == pytest.approx(expected)


@pytest.mark.parametrize("page", BOOSTERS)
def test_only_marks_change_from_round_to_round(page):
    for view in ("learner", "boundary", "loss"):
        assert len({words_in(picture_of(page, view, rounds=count)["figure"]) for count in (1, 2, 80)}) == 1


@pytest.mark.parametrize("page", BOOSTERS)
def test_a_page_opens_on_the_learner_and_the_sum_and_always_offers_the_loss(page):
    assert opening_views(scene_of(page)) == ["scores", "learner", "boundary"]
    for data in ("moons", "wine", "sine", "diabetes"):
        views = scene_of(page, data=data).param("view").options
        assert sum("loss" in opening_views(scene_of(page, data=data, view=view)) for view in views) == 1


def opacities(picture):
    """Of the cells that are not tied."""
    (image,) = (mark for mark in picture["marks"] if mark["kind"] == "image")
    return {image["palette"][cell][1] for cell in np.unique(image["cells"]) if cell}


def test_a_learner_is_shaded_as_a_whole_vote_and_a_unanimous_sum_as_sure():
    assert len(opacities(picture_of("adaboost", "learner"))) == 1
    assert opacities(picture_of("adaboost", "boundary", data="blobs", rounds=1)) == {0.27}


def test_a_run_that_stopped_draws_no_further_rounds():
    settings = {"data": "sine", "rounds": 300}
    last = scene_of("adaboost", **settings).model.n_rounds_run_
    lines = [mark for mark in picture_of("adaboost", "loss", **settings)["marks"] if mark["kind"] == "line"]
    assert last < 300
    assert [len(line["x"]) for line in lines] == [last, last]
    assert "thrown away" in picture_of("adaboost", "learner", **settings)["title"]
    assert "ε reached ½" in words_in(picture_of("adaboost", "scores", **settings))


@pytest.mark.parametrize("view", ["learner", "boundary"])
def test_a_fitted_curve_lies_over_the_points(view):
    kinds = [mark["kind"] for mark in picture_of("adaboost", view, data="sine")["marks"]]
    assert "points" not in kinds[kinds.index("line") :]


def test_rounding_noise_is_not_shown_as_a_leaf():
    for view in ("tree", "arithmetic", "rows"):
        assert not re.search(
            r"e-1\d|−0 ", words_in(picture_of("xgboost", view, data="play_tennis", rounds=300))
        )


def test_a_large_step_from_tiny_residuals_is_not_taken_for_noise():
    scene = scene_of("gbdt", data="play_tennis", features=(0,), rate=1, rounds=28)
    leaves = scene.model.working(27)[0].learner.answer(scene.split.rows)
    assert np.abs(leaves).max() == pytest.approx(1, abs=1e-3)  # every overcast day is a yes
    assert gradient.step(scene).learner.answer(scene.split.rows) == pytest.approx(leaves, abs=1e-9)
    overcast = picture_of("gbdt", "arithmetic", data="play_tennis", features=(0,), rate=1, rounds=28, row=3)
    _, worked, shown, _ = next(sums_in(overcast))
    assert (worked, shown) == pytest.approx((1, 1), abs=1e-3)


def test_the_rows_show_the_probability_that_gives_the_residual():
    picture = picture_of("gbdt", "rows", data="hours_pass", rounds=3)
    assert numbers(picture, "p") == pytest.approx(expit(numbers(picture, "F before")), abs=2e-4)


def test_a_tree_of_many_classes_says_what_its_numbers_are():
    assert "each class's weight" in picture_of("adaboost", "tree", data="digits", rounds=1)["title"]


def test_weights_before_and_after_share_one_scale():
    (table,) = picture_of("adaboost", "rows", data="ten_signs", rounds=2)["blocks"]
    bars = [cell for row in table["rows"] for cell in row if isinstance(cell, dict) and "bar" in cell]
    assert len(bars) == 20
    assert [cell["bar"] / float(cell["text"]) for cell in bars] == pytest.approx([6] * 20, rel=0.01)


def test_a_leaf_with_no_curvature_is_not_written_as_a_division():
    scene = scene_of("gbdt", data="iris", rate=10, rounds=20)
    trees = scene.model.working(19)
    label, node = next((k, at) for k, own in enumerate(trees) for at in np.flatnonzero(own.denominators == 0))
    text = words(scene.but(node=node, **{"class": label}), "arithmetic")
    assert "too small to divide by" in text
    assert "/ 0 " not in text


def test_a_node_is_the_same_before_and_after_pruning():
    scene = scene_of("xgboost", data="sine", rounds=1, depth=4, gamma=1)
    this, views = gradient.step(scene), scene.page.views
    assert (this.kept != np.arange(len(this.kept))).any()
    for name, pick in views["tree"](scene)["picks"].items():
        chosen = scene.but(**pick)
        assert views["tree"](chosen)["chosen"] == name
        assert views["arithmetic"](chosen)["title"] == views["pruning"](chosen)["title"]
    cut = int(np.flatnonzero(this.pruned & np.isin(np.arange(len(this.pruned)), this.kept))[0])
    below = scene.but(node=this.unpruned.tree_.first_child[cut])
    assert views["arithmetic"](below)["title"] == views["pruning"](scene.but(node=cut))["title"]


STEP = [1e-4] * 4 + [3e-4] * 4


@pytest.mark.parametrize(
    ("y", "settings", "reason", "mend"),
    [
        (list("nnnyyy"), {}, "below the minimum child weight, 1", {"min_child": "0"}),
        (STEP, {}, "gains only 6.4e-08", {"small_target": "1"}),
        (STEP, {"min_child": 5}, "below the minimum child weight", {"min_child": "0", "small_target": "1"}),
        ([1.0, 1, 1, 2, 2, 2], {"gamma": 5}, "γ = 5 pruned 1 of 1", {"gamma": "0"}),
    ],
)
def test_with_no_split_the_page_says_why_and_offers_what_mends_it(y, settings, reason, mend):
    with table_scene("xgboost", {"a": np.arange(len(y)) + 0.5, "y": y}, **settings) as scene:
        board = scene.page.views["scores"](scene)
        assert reason in board["sentences"][0]
        assert [pick for _, pick in board["tags"]] == [mend]
        mended = scene.but(**mend)
        assert mended.scores[0].score[mended.position] > 0.95
        assert not scene.page.views["scores"](mended)["tags"]


def test_no_setting_is_offered_where_none_would_give_a_split():
    with table_scene("xgboost", {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0.0, 1, 1, 0]}) as scene:
        board = scene.page.views["scores"](scene)
    assert "gains only 0 " in board["sentences"][0]
    assert not board["tags"]
