import pickle
import tomllib
import tracemalloc
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import datasets
from sklearn.base import clone
from sklearn.metrics import mutual_info_score
from sklearn.utils.estimator_checks import check_estimator

from core import C45Classifier, ID3Classifier
from core.fast import walk
from core.id3 import bin_edges
from core.problem import Problem
from core.trees.multiway.pruning import leaf_errors
from core.trees.structure import LEAF, THRESHOLD
from core.work import Cancelled, Job, running

J48 = tomllib.loads(Path(__file__).with_name("j48_trees.toml").read_text())
MODELS = [ID3Classifier(), C45Classifier(), C45Classifier(prune=False)]
each_model = pytest.mark.parametrize("model", MODELS, ids=repr)


def j48_table(name):
    if "table" not in J48[name]:
        return getattr(datasets, f"load_{name}")(return_X_y=True)
    table = {}
    for line in J48[name]["table"].splitlines():
        column, cells = line.split(": ")
        table[column] = [
            None if cell == "?" else int(cell) if cell.isdigit() else cell for cell in cells.split()
        ]
    return pd.DataFrame(table).drop(columns="y"), table["y"]


def printed(model, node=0):
    tree, lines = model.tree_, []
    for branch, child in enumerate(tree.children(node)):
        feature = tree.feature[node]
        line = "|   " * tree.depth[node] + model.columns_.names[feature]
        if tree.kind[node] == THRESHOLD:
            line += f" {('<=', '>')[branch]} {tree.threshold[node]:g}"
        else:
            line += f" = {model.columns_.categories[feature][branch]}"
        if tree.kind[child] == LEAF:
            weight, shares = tree.weight[child], tree.value[child]
            errors = f"/{round(weight * (1 - shares.max()) + 1e-9, 2)}" if weight and shares.max() < 1 else ""
            line += f": {model.classes_[shares.argmax()]} ({round(weight + 1e-9, 2)}{errors})"
        lines += [line, *printed(model, child)]
    return lines


def mixed_table(seed, n=120, gaps=0.15):
    rng = np.random.default_rng(seed)
    a, b, x, z = rng.integers(3, size=n), rng.integers(6, size=n), rng.normal(size=n), rng.normal(size=n)
    y = np.digitize((a == 1) + b % 2 + x * z + x + rng.normal(0, 0.6, n), [0.3, 1.5])
    table = pd.DataFrame({"a": a.astype(str), "b": b.astype(str), "x": x.round(1), "z": z.round(3)})
    return table.mask(rng.random(table.shape) < gaps), y


def bits(weights):
    return stats.entropy(weights, base=2) if np.sum(weights) else 0.0


@pytest.mark.parametrize("name", J48)
@pytest.mark.parametrize("kind", ["pruned", "unpruned"])
def test_c45_builds_the_tree_that_j48_printed(name, kind):
    model = C45Classifier(prune=kind == "pruned").fit(*j48_table(name))
    assert printed(model) == J48[name][kind].splitlines()


@pytest.mark.parametrize("model", MODELS[:2], ids=repr)
def test_scikit_learn_checks(model):
    check_estimator(model, on_skip=None)


def test_id3_picks_the_highest_mutual_information_at_every_node():
    rng = np.random.default_rng(0)
    codes = rng.integers([2, 3, 4, 5], size=(150, 4))
    y = (codes[:, 0] + codes[:, 2] + rng.integers(2, size=150)) % 3
    X = pd.DataFrame(codes.astype(str))
    model = ID3Classifier().fit(X, y)
    for node in np.flatnonzero(model.tree_.weight):
        rows = walk.reach(model.tree_, model.encode(X), node) > 0
        gains = np.array([mutual_info_score(column[rows], y[rows]) for column in codes.T]) / np.log(2)
        varies = np.ptp(codes[rows], axis=0) > 0
        working = model.working(node)
        assert [candidate.gain for candidate in working.features] == pytest.approx(gains, abs=1e-9)
        if np.ptp(y[rows]) and varies.any():
            tied = np.flatnonzero(varies & (gains > gains.max() - 1e-9))
            assert working.tied_features == tied.tolist()
            assert model.tree_.feature[node] == tied[0]
        else:
            assert working.outcome == ("no_test" if np.ptp(y[rows]) else "pure")


def test_id3_learns_xor():
    X, y = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], [0, 1, 1, 0]
    assert ID3Classifier().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize(
    ("values", "edges"),
    [
        (range(1, 13), [3, 6, 9]),
        (range(1, 11), [3, 5, 8]),
        ([5, 5, 5, 5, 5, 5, 7, 9, np.nan], [5, 7]),
        ([1, 2, 3, 4] + [5] * 40, [4]),
        ([np.nan], []),
    ],
)
def test_bin_edges(values, edges):
    assert bin_edges(np.array(values, float), 4).tolist() == edges


def test_bins_are_closed_on_the_right_and_open_at_both_ends():
    model = ID3Classifier(n_bins=3).fit(np.arange(9)[:, None], list("aaabbbccc"))
    assert "".join(model.predict([[-99], [2], [2.1], [5], [5.1], [99]])) == "aabbcc"


@each_model
@pytest.mark.parametrize("seed", range(2))
def test_working_can_be_checked_by_hand(model, seed):
    X, y = mixed_table(seed)
    model = clone(model).fit(X, y)
    tree, rows = model.tree_, model.encode(X)
    for node in np.flatnonzero(tree.weight)[:12]:
        working = model.working(node)
        reach, total = walk.reach(tree, rows, node), working.own.weight[0]
        if not working.grown_on_other_rows:
            assert working.rows.tolist() == np.flatnonzero(reach).tolist()
            assert total == pytest.approx(reach.sum())
        assert (working.outcome == "split") == (tree.kind[node] != LEAF) == bool(working.chosen)
        if working.chosen:
            chosen = working.features[working.chosen[0]]
            assert (chosen.feature, chosen.refusal) == (tree.feature[node], None)
            assert chosen.lowered == (tree.threshold[node] if tree.kind[node] == THRESHOLD else None)
        for own in working.features:
            for index in {0, own.best or 0} if len(own.gains) else ():
                split, gain = own.split(index), own.gains[index]
                branches, sizes = split.branches.class_weights, split.branches.weight
                if not (known := sizes.sum()):
                    continue
                before = (split.known or working.own).impurity[0]
                after = sum(size / known * bits(branch) for size, branch in zip(sizes, branches, strict=True))
                assert before == pytest.approx(bits(branches.sum(axis=0)))
                assert gain == pytest.approx(known / total * (before - after), abs=1e-9)
                assert split.split_info == pytest.approx(bits([*sizes, max(total - known, 0)]), abs=1e-9)
                assert split.gain_ratio * split.split_info == pytest.approx(gain - own.correction, abs=1e-9)


def test_gain_at_every_threshold_and_the_correction():
    X, y = mixed_table(0, gaps=0)
    curve = C45Classifier().fit(X, y).working(0).features[2]
    values = np.unique(X["x"])
    assert curve.thresholds == pytest.approx((values[1:] + values[:-1]) / 2)
    assert curve.gains == pytest.approx(
        [mutual_info_score(X["x"] <= t, y) / np.log(2) for t in curve.thresholds]
    )
    below = np.array([(X["x"] <= t).sum() for t in curve.thresholds])
    assert curve.allowed.tolist() == (np.minimum(below, 120 - below) >= 120 / 3 / 10).tolist()
    assert curve.correction == pytest.approx(np.log2(curve.allowed.sum()) / 120)
    assert curve.best == curve.tied.argmax()
    assert curve.lowered == values[values < curve.thresholds[curve.best]].max()


def test_working_says_why_a_feature_is_not_eligible():
    columns = {
        "good": "aaaabbbb",
        "weak": "aaababbb",
        "same": "aaaaaaaa",
        "rare": "abbbbbbb",
        "idle": "abababab",
    }
    X = pd.DataFrame({name: list(cells) for name, cells in columns.items()})
    working = C45Classifier().fit(X, list("ppppqqqq")).working(0)
    refusals = [candidate.refusal for candidate in working.features]
    assert refusals == [None, "below_average_gain", "one_value", "too_few_cases", "no_gain"]
    assert working.average_gain == pytest.approx((1 + (1 - bits([1, 3])) + 0) / 3)


def test_working_owns_up_to_subtree_raising():
    model = C45Classifier().fit(*j48_table("raising"))
    assert not model.working(0).grown_on_other_rows
    working = model.working(1)
    assert working.grown_on_other_rows
    assert (len(working.rows), model.tree_.weight[1]) == (5, 12)
    assert working.tied_features == [2]
    raising = working.pruning.raising
    before = [[2, 1], [2, 0], [2, 0], [3, 0], [1, 1]]
    assert raising.as_subtree == pytest.approx(sum(leaf_errors(np.array(leaf), 0.25) for leaf in before))
    tree = model.tree_
    leaves = [node for node in np.flatnonzero(tree.kind == LEAF) if 1 in tree.lineage(node)]
    after = sum(leaf_errors(tree.weight[leaf] * tree.value[leaf], 0.25) for leaf in leaves)
    assert raising.as_largest_branch == pytest.approx(after)
    assert raising.as_leaf == pytest.approx(working.pruning.as_leaf)


def test_a_pruned_leaf_shows_the_test_that_it_lost():
    model = C45Classifier().fit(*j48_table("collapse_and_empty_branch"))
    working = model.working(3)
    assert (working.outcome, working.tied_features) == ("pruned", [0])
    assert working.pruning.last.as_leaf == pytest.approx(working.pruning.as_leaf)
    assert working.pruning.last.as_leaf < working.pruning.last.as_subtree


def test_estimated_errors_are_upper_confidence_limits():
    assert leaf_errors(np.array([6, 0]), 0.25) == pytest.approx(6 * stats.beta.ppf(0.75, 1, 6))
    limit = stats.binomtest(3, 20).proportion_ci(0.5, "wilsoncc").high
    assert leaf_errors(np.array([17, 3]), 0.25) == pytest.approx(20 * limit)


@each_model
@pytest.mark.parametrize("seed", range(4))
def test_a_swept_depth_equals_a_fresh_fit(model, seed):
    X, y = mixed_table(seed, gaps=0.15 * (seed % 2))
    full = clone(model).fit(X, y)
    rows, depths = full.encode(X), range(12)
    for depth, answers in zip(depths, full.staged_answers(rows, depths), strict=True):
        fresh, swept = clone(model).set_params(max_depth=depth).fit(X, y), full.at(depth)
        for field in fields(fresh.tree_)[:-1]:
            np.testing.assert_allclose(getattr(swept.tree_, field.name), getattr(fresh.tree_, field.name))
        np.testing.assert_allclose(answers, fresh.answer(rows), atol=1e-12)
        last = fresh.tree_.n_nodes - 1
        assert swept.working(last).outcome == fresh.working(last).outcome


@each_model
def test_missing_and_unseen_values_blend_the_branches(model):
    model = clone(model).fit(pd.DataFrame({"a": list("ppppppqq")}), list("AAAAAABB"))
    assert model.predict_proba(pd.DataFrame({"a": [None, "new"]})).tolist() == [[0.75, 0.25]] * 2


@each_model
def test_a_categorical_orders_the_branches(model):
    X = pd.DataFrame({"a": pd.Categorical(list("pppqqq"), categories=["q", "p"])})
    assert printed(clone(model).fit(X, list("AAABBB"))) == ["a = q: B (3.0)", "a = p: A (3.0)"]


@each_model
@pytest.mark.parametrize(
    ("X", "y", "shares"),
    [
        ([[1.0]], [3], [1]),
        ([[1], [2], [3], [4]], [0] * 4, [1]),
        ([[7, np.nan]] * 8, [0, 1, 1, 1] * 2, [0.25, 0.75]),
        (pd.DataFrame({"a": ["p"] * 4, "b": [None] * 4}), [0, 1] * 2, [0.5, 0.5]),
    ],
)
def test_nothing_to_learn_gives_one_leaf(model, X, y, shares):
    model = clone(model).fit(X, y)
    assert model.get_n_leaves() == model.at(1).get_n_leaves() == 1
    assert model.predict_proba(X)[0].tolist() == shares
    assert model.working(0).outcome in ("pure", "no_test")


@each_model
@pytest.mark.parametrize("unit", [1e-300, 1e-9, 1e300])
def test_a_columns_unit_does_not_matter(model, unit):
    X, y = np.arange(-10, 10)[:, None] * unit, np.arange(20) >= 10
    assert clone(model).fit(X, y).score(X, y) == 1


def test_more_than_a_thousand_levels():
    x = np.arange(25 * 1100)
    model = C45Classifier().fit(x[:, None], x // 25 % 2)
    assert model.get_depth() == 1099
    assert pickle.loads(pickle.dumps(model)).score(x[:, None], x // 25 % 2) == 1


@each_model
def test_fit_bytes_covers_a_column_of_many_categories(model):
    X, y = mixed_table(0, n=2000)
    X["town"] = np.random.default_rng(0).integers(1000, size=2000).astype(str)
    clone(model).fit(X[:50], y[:50])  # compiling is no part of a fit
    tracemalloc.start()
    clone(model).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < min(model.fit_bytes(2000, 5, 3, 2000), 20e6)


def test_a_tree_of_millions_of_empty_branches_is_refused():
    pairs = np.arange(3000) // 2
    X = pd.DataFrame({"shop": pairs.astype(str), "town": ((np.arange(3000) + 1) // 2 % 1500).astype(str)})
    with pytest.raises(Problem, match="'shop' has 1500 branches"):
        ID3Classifier().fit(X, np.arange(3000) % 2)


@each_model
def test_a_cancelled_fit_stops(model):
    with running(Job()) as job, pytest.raises(Cancelled):
        job.cancel()
        clone(model).fit(*mixed_table(0))


@pytest.mark.parametrize(
    "model",
    [ID3Classifier(n_bins=1), ID3Classifier(-1), C45Classifier(confidence=0.6), C45Classifier(min_cases=0)],
    ids=repr,
)
def test_bad_parameters_are_named(model):
    with pytest.raises(Problem, match=repr(model).split("(")[1].split("=")[0]):
        model.fit([[0], [1]], [0, 1])
