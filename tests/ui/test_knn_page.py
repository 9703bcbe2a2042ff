import re

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier

from tests.ui.by_hand import check_sums, numbers_beside, numbers_in
from tests.ui.scenes import picture_of, scene_of, words_in
from ui.engine.figures.palette import TIE, class_colour
from ui.engine.params import write
from ui.views.curve import fold_scores
from ui.views.plane import PlaneView


def marks_of(picture, kind):
    return [mark for mark in picture["marks"] if mark["kind"] == kind]


def test_the_split_and_the_folds_are_scikit_learns():
    scene = scene_of("knn", data="wine", split=4, k=3)
    data = scene.split.dataset
    X, _, y, _ = train_test_split(data.features, data.target, test_size=0.3, random_state=4)
    assert scene.split.train.tolist() == X.index.tolist()
    expected = cross_val_score(
        KNeighborsClassifier(3), X, y, cv=StratifiedKFold(5, shuffle=True, random_state=4)
    )
    assert fold_scores(scene)[:, scene.position] == pytest.approx(expected)


def test_each_cell_has_the_predicted_class_or_is_drawn_as_a_tie():
    scene = scene_of("knn", data="blobs", k=4, noise=0.6)
    plane = PlaneView(scene)
    image = plane.shading(scene.model, cells=40)
    grid = np.stack(np.meshgrid(plane.centres(0, 40), plane.centres(1, 40)), -1).reshape(-1, 2)
    train = scene.split.train
    votes = KNeighborsClassifier(4).fit(scene.split.rows[train], plane.target[train]).predict_proba(grid)
    expected = [TIE if (row == row.max()).sum() > 1 else class_colour(row.argmax()) for row in votes]
    assert TIE in expected
    assert [image["palette"][cell][0] for cell in image["cells"].ravel()] == expected


def test_as_many_points_are_crossed_as_the_scores_count_wrong():
    scene = scene_of("knn", k=9)
    crosses = marks_of(picture_of("knn", "boundary", k=9), "crosses")[0]
    assert len(crosses["x"]) == sum(side.error[scene.position] for side in scene.scores) > 0


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, np.inf])
@pytest.mark.parametrize("data", ["iris", "penguins", "play_tennis"])
def test_the_worked_differences_add_up_to_the_distance(data, p):
    card = picture_of("knn", "distance", data=data, p=p, scale=True, test=0.3)
    worked, table = card["blocks"][:2]
    gaps = [float(gap) for row in table["rows"] for gap in row[-1]["text"].split(", ")]
    assert np.linalg.norm(gaps, p) == pytest.approx(float(worked["text"].rpartition("= ")[2]), rel=2e-3)


def test_a_tied_vote_is_called_one():
    assert "a tie" in words_in(picture_of("knn", "votes", data="ten_signs", k=2, q=(2.5,)))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"k": 1}, "its own nearest neighbour"),
        ({"weights": "distance"}, "takes all the weight"),
        ({"data": "hours_pass", "k": 1}, "identical rows with different targets"),
        ({"data": "hours_pass", "k": 50}, "more than the 20 training rows"),
    ],
)
def test_the_notice_explains_the_training_score(settings, reason):
    assert reason in words_in(picture_of("knn", "scores", **settings))


def test_the_remarks_count_the_cost_of_predicting():
    assert "210 × 90 = 18,900 distances" in words_in(picture_of("knn", "remarks"))


def test_the_vote_comes_before_the_features_and_hidden_features_are_owned_up_to():
    card = picture_of("knn", "neighbours", data="wine", scale=True)
    table = next(block for block in card["blocks"] if block["kind"] == "table")
    assert table["head"][2:6] == ["Distance", "Weight", "Vote", "alcohol"]
    assert {len(row) for row in table["rows"]} == {len(table["head"])}
    assert "first 6 of 13 features" in words_in(card)
    assert "after standardising" in words_in(card)
    assert len(picture_of("knn", "neighbours", data="iris")["blocks"]) == 2


@pytest.mark.parametrize("view", ["neighbours", "distance"])
def test_gaps_and_categories_in_a_distance_are_explained(view):
    assert "median" in words_in(picture_of("knn", view, data="penguins", row=4))
    assert "one-hot" in words_in(picture_of("knn", view, data="play_tennis"))


@pytest.mark.parametrize("data", ["penguins", "digits"])
def test_a_category_or_a_constant_column_is_given_no_standard_deviation(data):
    first, second, *_ = picture_of("knn", "distance", data=data, scale=True)["blocks"][1]["rows"]
    assert first[3] == "—"
    assert float(second[3]) > 0


def test_a_query_with_a_gap_can_still_be_picked_up():
    [handle] = marks_of(picture_of("knn", "boundary", data="penguins", row=4), "handle")
    assert np.isfinite([handle["x"], handle["y"]]).all()
    assert "" in map(write, handle["values"])


def test_the_offered_features_are_not_constant():
    scene = scene_of("knn", data="digits")
    assert scene.split.rows[:, [int(scene["x"]), int(scene["y"])]].std(axis=0).min() > 1


@pytest.mark.parametrize(
    ("k", "p", "function"),
    [
        (1, 1, "manhattan"),
        (4, 2, "euclidean"),
        (7, 3, "minkowski("),
        (6, 40, "large_p"),
        (5, np.inf, "cheby"),
    ],
)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("data", ["moons", "hills"])
def test_the_code_views_numbers_are_those_of_a_vote_done_here(data, weights, k, p, function):
    scene = scene_of("knn", data=data, q="0.4,0.3", k=k, p=p, weights=weights)
    train, picture = scene.split.train, scene.page.views["code"](scene)
    d = np.linalg.norm(scene.split.rows[train] - [0.4, 0.3], p, axis=1)
    nearest = np.argsort(d)[:k]
    w = d.min() / d[nearest] if weights == "distance" else np.ones(k)
    y = scene.split.dataset.target[train[nearest]]
    votes = sorted(filter(None, np.bincount(y, w)), reverse=True) if scene.classifies else [w @ y]

    def printed(start):
        return numbers_in(re.sub(r"[^,]*: ", "", numbers_beside(picture, start)))

    assert function in words_in(picture)
    assert printed("d = distances") == pytest.approx(d[nearest], rel=5e-3)
    assert printed("w = k_nearest") == list(train[nearest] + 1)
    assert printed("divide_by") == pytest.approx(w if weights == "distance" else [], rel=5e-3)
    assert printed("votes[c, q]") == pytest.approx(votes, rel=5e-3)
    assert printed("total[q]") == pytest.approx([w.sum()], rel=5e-3)
    assert check_sums(numbers_beside(picture, "answers[q, c]").split(", ")) == len(votes)
