"""A tree's bars and piles, and the bootstrap's cards, against the models that they show."""

import numpy as np
import pytest

from pages.forest.cards import EXAMPLE, MOST_TREES
from tests.ui.scenes import check_picture, picture_of, scene_of
from ui.toolkit.tree_downloads import whole_dot
from ui.views.tree_diagram import usual_looks


def markers_in(picture):
    return sum(part["markers"] for node in picture["nodes"] for part in node["pile"])


def test_a_node_has_a_bar_and_each_classs_count_and_the_file_keeps_its_numbers():
    scene = scene_of("tree", data="iris", view="tree")
    root = scene.page.views["tree"](scene)["nodes"][0]
    counts = np.bincount(scene.split.dataset.target[scene.split.train])
    assert [count["text"] for count in root["counts"]] == list(map(str, counts))
    assert [segment["share"] for segment in root["bar"]] == pytest.approx(counts / counts.sum(), abs=1e-4)
    assert f"versicolor: {counts[1]}" in root["name"]
    assert len(root["lines"]) == 1
    tree = scene.model.tree_
    assert " : ".join(map(str, counts)) in whole_dot(scene, tree, usual_looks(scene, tree))


def test_many_classes_share_the_last_count_and_are_all_in_the_name():
    scene = scene_of("tree", data="digits", view="tree")
    root = scene.page.views["tree"](scene)["nodes"][0]
    assert (len(root["bar"]), len(root["counts"]), root["name"].count(":")) == (10, 4, 10)
    assert sum(int(count["text"].lstrip("… ")) for count in root["counts"]) == len(scene.split.train)


@pytest.mark.parametrize(
    "settings", [{}, {"depth": 1}, {"depth": 12, "n": 2000, "noise": 1}, {"data": "sine"}]
)
def test_the_piles_hold_every_training_row_once(settings):
    scene = scene_of("tree", **settings)
    picture = scene.page.views["tree"](scene)
    each = int(picture["key"]["note"].split()[3])
    assert markers_in(picture) * each == pytest.approx(len(scene.split.train), abs=0.1)
    assert markers_in(picture) <= 100.01


def test_adaboost_piles_up_weight_and_gradient_boosters_keep_their_values():
    picture = picture_of("adaboost", "tree", data="iris")
    assert markers_in(picture) * float(picture["key"]["note"].split()[-1]) == pytest.approx(1, abs=0.001)
    assert all(len(node["lines"]) > 1 and not node["bar"] for node in picture_of("gbdt", "tree")["nodes"])


@pytest.mark.parametrize("trees", [1, 2, 3, 40])
def test_the_cards_are_the_forests_own_draws_and_votes(trees):
    scene = scene_of("forest", **EXAMPLE | {"trees": trees})
    picture, votes = scene.page.views["cards"](scene), scene.model.votes(scene.query_row[None])[:, 0]
    check_picture(picture)
    assert len(picture["hands"]) == min(trees, MOST_TREES)
    for index, hand in enumerate(picture["hands"]):
        assert hand["times"] == scene.model.bootstrap_counts(index).tolist()
        [leaf] = [node for node in hand["tree"]["nodes"] if node["id"] == hand["tree"]["lit"][-1]]
        assert leaf["lines"][0].startswith(hand["vote"]["name"])
        assert hand["vote"]["name"] == scene.class_name(votes[index])
    assert sum(each["votes"] for each in picture["tally"]) == trees
    assert picture["winner"]["name"] == scene.class_name(scene.query_class) + " (tie)" * (trees == 2)


def test_a_lessons_steps_give_nothing_away():
    drawn, grown = (picture_of("forest", view, **EXAMPLE) for view in ("cards_drawn", "cards_trees"))
    assert "tree" not in drawn["hands"][0]
    assert not grown["hands"][0]["tree"]["lit"]
    assert "tally" not in grown


@pytest.mark.parametrize(
    ("data", "offered"), [("play_tennis", True), ("moons", False), ("ten_values", False)]
)
def test_cards_are_for_small_tables_of_classes(data, offered):
    assert ("bootstrap" in scene_of("forest", data=data).param("view").options) == offered
