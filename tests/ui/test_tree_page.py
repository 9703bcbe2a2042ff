"""The tree page shows the drawn tree's own working, and words it so that it can be followed by hand."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from core.data import builtin
from core.data.dataset import Dataset
from tests.ui.by_hand import check_sums
from tests.ui.scenes import check_picture, picture_of, scene_of, words_in
from ui.engine.ingredients import model_settings
from ui.engine.memory import EVERYONE, results
from ui.engine.stages import opening_views
from ui.toolkit.tree_downloads import whole_dot
from ui.views.tree_diagram import usual_looks
from ui.views.tree_rules import rules


@pytest.fixture
def table(monkeypatch):
    """Settings under which the page trains on all of a table of ours, whose target is `y`."""

    def use(**columns):
        dataset = Dataset.of_table(pd.DataFrame(columns), "y", classify=True)
        monkeypatch.setattr(builtin, "load", lambda _: dataset)
        results.forget(EVERYONE)
        return {"data": "ten_signs", "test": 0, "depth": math.inf}

    yield use
    results.forget(EVERYONE)


def said(view, /, **settings):
    return words_in(picture_of("tree", view, **settings))


def test_the_chapters_iris_figures():
    figures = picture_of("tree", "scores", data="iris", test=0.2, split=1, depth=math.inf)["figures"]
    assert [figure[1:] for figure in figures] == [("100.0%", "120/120"), ("96.7%", "29/30")]


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "iris"},
        {"data": "penguins", "criterion": "entropy"},
        {"data": "ten_values"},
        {"data": "play_tennis", "algorithm": "id3"},
        {"data": "penguins", "algorithm": "id3"},
        {"data": "penguins", "algorithm": "c45"},
        {"data": "play_tennis_numeric", "algorithm": "c45"},
    ],
    ids=str,
)
def test_every_formula_comes_to_the_result_that_it_prints(settings):
    scene, checked = scene_of("tree", view="node", **settings), 0
    for node in range(min(scene.model.tree_.n_nodes, 5)):
        for feature in range(scene.n_features):
            for threshold in (math.nan, np.nanmedian(scene.split.rows[:, feature])):
                here = scene.but(node=node, trial=(node, feature, threshold))
                for view in opening_views(here) if feature < 2 else []:
                    check_picture(here.page.views[view](here))
                checked += check_sums(here.page.views["node"](here))
    assert checked > 20


def test_quinlans_gains_and_ratios():
    shown = said("node", data="play_tennis", algorithm="c45", view="node")
    assert all(value in shown for value in ("0.940", "0.247", "0.156", "0.029", "0.019", "low gain"))


def test_a_threshold_can_match_the_algorithm_but_not_beat_it():
    settings = {"data": "ten_signs", "view": "node"}
    assert "gains 0.137. That equals" in said("scores", trial=(0, 0, 2.9), **settings)
    assert "gains 0.030. CART does better" in said("scores", trial=(0, 0, 3.0), **settings)
    assert "may not take it" in said("scores", trial=(0, 0, 0.5), leaf=2, **settings)


def test_ties_are_named(table):
    shown = said("node", view="node", **table(a=[1, 2, 3, 4], b=[1, 2, 3, 4], y=[0, 1, 1, 0]))
    assert "A tie between a, b" in shown
    assert "The thresholds 1.5, 3.5 tie" in shown


def test_a_node_lights_its_own_rows():
    scene = scene_of("tree", view="node", node=2)
    dots = [mark for mark in scene.page.views["boundary"](scene)["marks"] if mark["kind"] == "points"]
    tree = scene.model.tree_
    assert [len(mark["x"]) for mark in dots] == [tree.weight[1], *(tree.weight[2] * tree.value[2]).round()]


@pytest.mark.parametrize("splits", [0, 1, 4])
@pytest.mark.parametrize("algorithm", ["cart", "id3", "c45"])
def test_a_growing_tree_is_scored_as_far_as_it_has_grown(algorithm, splits):
    scene = scene_of("tree", view="grow", algorithm=algorithm, splits=splits, depth=6)
    tree = scene.model.tree_
    leaves = tree.n_children == 0
    assert np.count_nonzero(~leaves) == splits
    right = (tree.weight * tree.value.max(axis=1))[leaves].sum()
    assert scene.scores[0].score[scene.position] == pytest.approx(right / tree.weight[0])
    assert f"{leaves.sum()} leaves" in scene.page.views["tree"](scene)["title"] or not splits


def test_the_stage_is_no_setting_of_the_model():
    assert set(model_settings(scene_of("tree", view="grow"))) == {
        "depth",
        "algorithm",
        "criterion",
        "leaf",
        "splits",
    }


def test_the_pruning_slider_steps_through_scikit_learns_subtrees():
    scene = scene_of("tree", data="sine", n=40, view="prune")
    data, train = scene.split.dataset, scene.split.train
    leaves = []
    for alpha in scene.param("ccp_alpha").notches:
        reference = DecisionTreeRegressor(ccp_alpha=alpha, random_state=0)
        reference.fit(data.features.iloc[train], data.target[train])
        leaves.append(scene.but(ccp_alpha=alpha).model.get_n_leaves())
        assert leaves[-1] == reference.get_n_leaves()
    assert leaves == scene.model.pruning_path().n_leaves.tolist()


def test_side_by_side_each_tree_has_its_own_scores_and_size():
    for algorithm, figure in zip(
        ("cart", "id3", "c45"),
        picture_of("tree", "scores", data="iris", view="compare")["figures"],
        strict=True,
    ):
        alone = scene_of("tree", data="iris", algorithm=algorithm)
        assert figure[1] == alone.page.views["scores"](alone)["figures"][1][1]
        assert f"{alone.model.get_n_leaves()} leaves" in said(algorithm, data="iris", view="compare")


def test_cart_stands_in_on_a_numeric_target():
    assert "predict classes only" in said("scores", data="boston", algorithm="id3")


def test_categories_open_on_a_mosaic_with_each_row_in_its_leaf():
    scene = scene_of("tree", data="play_tennis", algorithm="id3")
    assert opening_views(scene) == ["scores", "mosaic", "tree"]
    marks = scene.page.views["mosaic"](scene)["marks"]
    tiles = {mark["colour"]: mark for mark in marks if mark.get("fill")}
    dots = [mark for mark in marks if mark["kind"] == "points"]
    assert sum(len(mark["x"]) for mark in dots) == 14
    for mark in dots:  # the leaves are pure, so each row lies on its own colour
        xs, ys = (tiles[mark["colour"]][side].reshape(-1, 6) for side in "xy")
        for x, y in zip(mark["x"], mark["y"], strict=True):
            assert ((xs[:, 0] < x) & (x < xs[:, 1]) & (ys[:, 0] < y) & (y < ys[:, 2])).sum() == 1


@pytest.mark.parametrize("algorithm", ["cart", "id3"])
@pytest.mark.parametrize(
    "pair",
    [
        (0, 1e-7),
        (20180131, 20180132),
        (20180130, 20180131),
        (1.0, math.nextafter(1, 2)),
        (-0.3, -0.3 + 1e-16),
    ],
    ids=str,
)
def test_a_printed_threshold_parts_the_rows_as_the_model_does(table, pair, algorithm):
    words = words_in(picture_of("tree", "tree", algorithm=algorithm, **table(x=pair, y=[0, 1])))
    threshold = float(re.search(r"≤ ([−\d.e+-]+)", words)[1].replace("−", "-"))
    assert pair[0] <= threshold < pair[1]


def test_the_path_sentence_stops_where_a_missing_value_blends_branches():
    shown = said("scores", data="play_tennis", algorithm="c45", q="0,0,,0")
    assert "outlook = sunny, no usable humidity, which blends" in shown


def test_thousands_of_levels_draw_as_a_few_nodes_down_to_the_querys_leaf(table):
    settings = table(x=np.arange(2500), y=np.arange(2500) % 2)
    scene = scene_of("tree", q=(2498.0,), node=3001, **settings)
    assert scene.model.get_depth() > 2000
    picture = scene.page.views["tree"](scene)
    assert len(picture["nodes"]) <= 50
    assert "n3001" in picture["picks"]
    assert scene.model.tree_.n_children[max(int(name[1:]) for name in picture["lit"] if name[0] == "n")] == 0
    assert len(rules(scene, scene.model.tree_, usual_looks(scene, scene.model.tree_))) < 200_000


def test_a_fold_opens_and_shuts():
    scene = scene_of("tree", depth=math.inf, noise=0.6)
    picks = scene.page.views["tree"](scene)["picks"]
    name = next(name for name, pick in picks.items() if pick.get("open"))
    opened = scene.but(**picks[name])
    more = scene.page.views["tree"](opened)["picks"]
    assert len(more) == len(picks) + 2
    assert scene.page.views["tree"](opened.but(**more[name]))["picks"] == picks


def test_the_rules_give_the_models_answer_for_every_row_gaps_included(table):
    chance = np.random.default_rng(0)
    a, b = np.where(chance.random((2, 80)) < 0.2, np.nan, chance.normal(size=(2, 80)))
    c = chance.choice(["u", "v", "w"], 80)
    scene = scene_of("tree", **table(a=a, b=b, c=c, y=chance.choice(["p", "q"], 80)))
    tree = scene.model.tree_
    looks = usual_looks(scene, tree)
    text = re.sub(r"(\w) is missing", r"\1 != \1", rules(scene, tree, looks))
    text = re.sub(r"([=≠]) ([uvw])\b", r"\1 '\2'", re.sub(r"(\w) has a value", r"\1 == \1", text))
    for old, new in {"≤": "<=", "≠": "!=", " = ": " == ", "−": "-", "AND": "and", "OR": "or"}.items():
        text = text.replace(old, new)
    parsed = re.findall(r"IF (.*) THEN (\w)", text)
    for row, label in enumerate(scene.model.predict(scene.split.dataset.features)):
        values = {"a": a[row], "b": b[row], "c": c[row]}
        assert [answer for test, answer in parsed if eval(test, values)] == [scene.class_name(label)]
    assert whole_dot(scene, tree, looks).count("->") == tree.n_nodes - 1


def test_a_diagram_on_its_own_says_what_its_counts_are():
    key = picture_of("tree", "tree", data="iris")["key"]
    assert [each["name"] for each in key["classes"]] == ["setosa", "versicolor", "virginica"]
    assert key["note"] == "1 marker = 2 rows"


def test_side_by_side_a_textbooks_trees_have_no_fold():
    assert "+ more" not in said("cart", data="play_tennis", view="compare")


def test_c45_says_at_once_why_its_threshold_is_not_the_midpoint():
    opening = picture_of("tree", "node", data="penguins", algorithm="c45", view="node")["blocks"][0]["text"]
    assert "the midpoint, 206.5, down to a training value, 206." in opening


def test_a_narrow_tile_has_a_short_caption():
    settings = {"data": "play_tennis", "algorithm": "id3"}
    assert '"outlook = overcast"' in said("mosaic", **settings)
    assert '"= overcast"' in said("mosaic", view="node", **settings)


def test_downloads_give_a_threshold_no_digits_that_only_rounding_made(table):
    scene = scene_of("tree", **table(x=[1.42, 1.43], y=[0, 1]))
    tree = scene.model.tree_
    assert tree.threshold[0] != 1.425
    for write in (rules, whole_dot):
        assert re.search(r"x ≤ 1\.425\b", write(scene, tree, usual_looks(scene, tree)))


def test_a_rule_says_each_thing_once(table):
    scene = scene_of("tree", **table(x=[1, 1, 1, 2, 2, 3, 3, 3, 3, math.nan], y=list("aaabbccccd")))
    tree = scene.model.tree_
    tests = re.findall("IF (.*) THEN", rules(scene, tree, usual_looks(scene, tree)))
    assert sorted(tests) == ["x > 1.5 AND x ≤ 2.5", "x > 2.5", "x is missing", "x ≤ 1.5"]


def test_each_of_many_branches_has_its_label_on_the_way_to_its_own_leaf():
    scene = scene_of("tree", data="play_tennis_id", algorithm="id3", view="tree")
    dot = whole_dot(scene, scene.model.tree_, usual_looks(scene, scene.model.tree_))
    for day, leaf in enumerate(scene.model.tree_.children(0)):
        assert re.search(rf'"sign-n{leaf}" \[label="?{scene.value_name(0, day)}\b', dot)
        assert f'"sign-n{leaf}" -> n{leaf} ' in dot


@pytest.mark.parametrize(("settings", "depth"), [({}, math.inf), ({"depth": 5}, 5)])
def test_leaving_the_pruning_stage_keeps_its_depth(settings, depth):
    scene = scene_of("tree", view="prune", **settings)
    chosen = scene.page.implied(scene)
    assert scene["depth"] == scene.but(view="tree", **chosen)["depth"] == depth


def test_rows_that_were_shared_between_branches_pile_up_in_parts(table):
    settings = table(x=["a"] * 4 + ["b"] * 3 + [None], y=list("ppppqqqq"))
    picture = picture_of("tree", "tree", algorithm="c45", **settings)
    assert "0.57" in [count["text"] for node in picture["nodes"] for count in node["counts"]]
    assert sum(part["markers"] for node in picture["nodes"] for part in node["pile"]) == pytest.approx(
        8, abs=0.001
    )
