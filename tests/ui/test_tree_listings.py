"""The numbers in the Code views of the trees, the forest and the boosters, reckoned by other means."""

import math
import re

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import entropy
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier

from tests.ui.by_hand import NUMBER, check_sums, read
from tests.ui.scenes import scene_of


def steps(scene):
    return scene.page.views["code"](scene)["blocks"][0]["steps"]


def lines(scene):
    return [line for step in steps(scene) for line in step["lines"]]


def beside(scene, start):
    return next(text for code, text in lines(scene) if code.lstrip().startswith(start))


def numbers(scene, start):
    return [read(text) for text in re.findall(NUMBER, beside(scene, start))]


def training(scene):
    return scene.split.rows[scene.split.train], scene.split.dataset.target[scene.split.train]


@pytest.mark.parametrize(
    ("page", "settings", "function"),
    [
        ("forest", {"data": "penguins", "per": "tree"}, "random_forest"),
        ("forest", {"data": "sine"}, "random_forest"),
        ("adaboost", {"data": "iris"}, "samme"),
        ("adaboost", {"data": "sine"}, "r2"),
        ("gbdt", {"data": "iris", "subsample": 0.5}, "gbdt"),
        ("xgboost", {"data": "sine", "gamma": 0.3}, "xgboost"),
        ("tree", {"data": "sine", "algorithm": "id3"}, "grow_tree"),
        ("tree", {"data": "penguins", "algorithm": "id3"}, "id3"),
        ("tree", {"data": "penguins", "algorithm": "c45"}, "c45"),
    ],
)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_listing_is_the_present_algorithm_and_fits_a_projector(page, settings, function, lang):
    scene = scene_of(page, lang=lang, **settings)
    code, notes = zip(*lines(scene), strict=True)
    assert code[0].startswith(f"def {function}(")
    assert len(code) <= 24
    assert max(map(len, code)) <= 76
    order = [int(step["words"].partition(".")[0]) for step in steps(scene) if step["words"]]
    assert order == list(range(1, len(order) + 1))
    check_sums(list(notes))


@pytest.mark.parametrize("trees", [1, 7])
def test_the_forests_newest_tree_and_its_vote(trees):
    scene = scene_of("forest", data="moons", trees=trees)
    members = [scene.full_fit.member(index) for index in range(trees)]
    drawn, left_out = numbers(scene, "times_drawn =")
    assert (drawn, drawn + left_out) == (len(members[-1].working(0).rows), len(scene.split.train))
    tally = np.bincount([tree.answer(scene.query_row[None]).argmax() for tree in members])
    assert numbers(scene, "return")[-3:] == pytest.approx([tally.max(), trees, tally.max() / trees], abs=1e-4)


@pytest.mark.parametrize("rounds", [1, 4])
def test_sammes_error_and_vote_are_scikit_learns(rounds):
    scene = scene_of("adaboost", data="moons", rounds=rounds)
    theirs = AdaBoostClassifier(n_estimators=rounds, random_state=0).fit(*training(scene))
    assert numbers(scene, "ε[m] =") == pytest.approx([theirs.estimator_errors_[-1]], rel=5e-4)
    assert numbers(scene, "α[m] =") == pytest.approx([theirs.estimator_weights_[-1] / 2], rel=5e-4)
    _, before, after = numbers(scene, "normalise(")
    assert after == pytest.approx(before / (2 * theirs.estimator_errors_[-1]), rel=1e-3)


def test_r2s_first_error_is_the_mean_relative_error():
    scene = scene_of("adaboost", data="sine", rounds=1)
    X, y = training(scene)
    errors = np.abs(scene.model.answer(X) - y)
    ε = errors.mean() / errors.max()
    assert numbers(scene, "ε[m] =") == pytest.approx([ε], rel=5e-4)
    assert numbers(scene, "α[m] =") == pytest.approx([math.log((1 - ε) / ε)], rel=5e-4)


def test_a_run_that_stops_has_no_alpha():
    scene = scene_of("adaboost", data="ten_signs", depth=8)
    assert beside(scene, "return last_round")
    assert not beside(scene, "α[m] =")


def test_gbdt_follows_the_row_with_the_largest_residual():
    scene = scene_of("gbdt", data="sine", rounds=3)
    X, y = training(scene)
    *_, before, after = GradientBoostingRegressor(n_estimators=3, max_depth=2).fit(X, y).staged_predict(X)
    row = np.abs(y - before).argmax()
    assert numbers(scene, "r =") == pytest.approx([y[row] - before[row]], rel=5e-4)
    assert numbers(scene, "F[k, i]")[::3] == pytest.approx([before[row], after[row]], rel=5e-4)


def test_xgboosts_slopes_leaf_and_gain():
    scene = scene_of("xgboost", data="moons", rounds=2, depth=1)
    X, y = training(scene)
    before, after = scene.model.staged_scores(X, [1, 2])[0]
    g, h = expit(before) - y, expit(before) * expit(-before)
    row = np.abs(g).argmax()
    same = np.isclose(after - before, (after - before)[row])
    G, H = g[same].sum(), h[same].sum()
    gain = G**2 / (H + 1) + (g.sum() - G) ** 2 / (h.sum() - H + 1) - g.sum() ** 2 / (h.sum() + 1)
    assert numbers(scene, "g, h =") == pytest.approx([g[row], h[row]], rel=5e-4)
    assert numbers(scene, "return -G") == pytest.approx([-G, H, 1, -G / (H + 1)], rel=5e-4)
    assert numbers(scene, "return (G_L")[-1] == pytest.approx(gain, rel=5e-4)


@pytest.mark.parametrize("depth", [1, 2])
def test_carts_numbers_are_of_the_querys_last_split(depth):
    scene = scene_of("tree", data="moons", depth=depth)
    theirs = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(*training(scene))
    tree, node = theirs.tree_, theirs.decision_path(scene.query_row[None]).indices[-2]
    sides = [tree.children_left[node], tree.children_right[node]]
    gain = tree.impurity[node] - np.average(tree.impurity[sides], weights=tree.n_node_samples[sides])
    assert numbers(scene, "node =") == pytest.approx(
        [tree.n_node_samples[node], tree.impurity[node]], abs=1e-4
    )
    assert numbers(scene, "divide(") == tree.n_node_samples[sides].tolist()
    assert f" {gain:.3f}" in beside(scene, "gain =")


def test_the_gain_and_ratio_of_outlook_for_tennis():
    scene = scene_of("tree", data="play_tennis", algorithm="id3", depth=1)
    gain = entropy([9, 5], base=2) - 10 / 14 * entropy([2, 3], base=2)
    assert numbers(scene, "scores =")[0] == pytest.approx(gain, abs=5e-4)
    split_info = entropy([5, 4, 5], base=2)
    ratio = numbers(scene.but(algorithm="c45", prune=False), "ratio =")
    assert ratio == pytest.approx([gain, split_info, gain / split_info], abs=5e-4)
