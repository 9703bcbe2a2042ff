from itertools import pairwise

import numpy as np
import pytest

from pages.forest import resampling
from tests.ui.scenes import check_picture, picture_of, scene_of, words_in


def table_in(picture):
    (table,) = (block for block in picture["blocks"] if block["kind"] == "table")
    return [[cell if isinstance(cell, str) else cell["text"] for cell in row] for row in table["rows"]]


def test_the_bootstrap_table_tells_draws_from_distinct_rows():
    picture = picture_of("forest", "bootstrap", n=2000, test=0, member=7)
    *lines, total = table_in(picture)
    assert total[1:] == ["2000", "2000"]
    assert [int(draws) for _, _, draws in lines[:3]] == [0, int(lines[1][1]), 2 * int(lines[2][1])]
    distinct = 2000 - int(lines[0][1])
    assert distinct / 2000 == pytest.approx(0.632, abs=0.025)
    assert f"2,000 draws hit {distinct:,} distinct rows" in words_in(picture)


def test_the_votes_are_those_under_the_thumbnails():
    settings = {"trees": 9, "q": "0.1,0.4"}
    captions = [tile["caption"] for tile in picture_of("forest", "members", **settings)["tiles"]]
    tally = {name: int(votes) for name, votes, _ in table_in(picture_of("forest", "votes", **settings))}
    assert len(captions) == 9
    assert tally == {name: sum(text.endswith(name) for text in captions) for name in ("class 0", "class 1")}


def test_thumbnails_follow_the_chosen_tree_and_stop_at_the_forests_size():
    tiles = picture_of("forest", "members", trees=12, member=200)["tiles"]
    assert [tile["pick"]["member"] for tile in tiles] == ["10", "11", "12"]
    assert [tile["chosen"] for tile in tiles] == [False, False, True]


def test_one_trees_out_of_bag_score_counts_only_the_rows_that_it_left_out():
    left_out = np.count_nonzero(scene_of("forest").model.bootstrap_counts(0) == 0)
    assert f"the {left_out} of 210 rows" in words_in(picture_of("forest", "remarks", trees=1))


def test_a_tree_with_its_own_features_names_them():
    scene = scene_of("forest", data="wine", per="tree", member=4)
    words, tree = words_in(scene.page.views["bootstrap"](scene)), scene.model.member(3).tree_
    assert "only 3 of the 13" in words
    assert all(scene.feature_name(feature) in words for feature in tree.feature[tree.feature >= 0])


def test_the_remarks_name_plain_bagging_and_point_to_wine():
    assert "plain bagging" in words_in(picture_of("forest", "remarks", subset=2))
    assert "Wine" in words_in(picture_of("forest", "scores", per="tree"))


@pytest.mark.parametrize("settings", [{"data": "moons"}, {"data": "iris", "features": (0, 1)}], ids=str)
def test_another_sample_moves_one_tree_more_than_the_forest(settings):
    def change(view):
        pictures = [picture_of("forest", view, resample=sample, **settings) for sample in range(1, 7)]
        assert all(picture["figure"] == pictures[0]["figure"] for picture in pictures)
        images = [picture["marks"][0] for picture in pictures]
        colours = [np.array([colour for colour, _ in image["palette"]])[image["cells"]] for image in images]
        return np.mean([a != b for a, b in pairwise(colours)])

    assert 0 < change("resampled_forest") < change("resampled_tree")


def test_what_ifs_reach_the_samples_and_the_probes():
    plain, stretched, noisy = (
        resampling.spread(scene_of("forest", n=100, **what_if))
        for what_if in ({}, {"unit": 100}, {"flip": 0.3})
    )
    assert stretched.squared_bias == pytest.approx(plain.squared_bias, rel=0.01)
    assert noisy.variance(1)[-1] > 1.5 * plain.variance(1)[-1]


@pytest.mark.parametrize("data", ["moons", "sine", "penguins", "play_tennis"])
def test_the_tabs_draw(data):
    for view in ("votes", "bootstrap", "importance", "path", "parallel", "sequence"):
        check_picture(picture_of("forest", view, data=data, lang="zh"))
