from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.utils.estimator_checks import check_estimator

from core import KNNClassifier, KNNRegressor
from core.fast.neighbours.finder import Finder
from core.model import Plane, surface
from core.problem import Problem
from core.work import Cancelled, Job, running

POWERS = [0.5, 1, 1.5, 1.7, 2, 3, 40, np.inf]
WEIGHTS = ["uniform", "distance"]


@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor()])
def test_estimator_checks(model):
    check_estimator(model, on_skip=None)


@pytest.mark.filterwarnings("ignore:Mind that for 0 < p < 1")
@pytest.mark.parametrize("p", POWERS)
@pytest.mark.parametrize(("width", "weights"), [(2, "uniform"), (3, "distance"), (14, "distance")])
def test_agrees_with_scikit_learn(p, width, weights):
    rng = np.random.default_rng(width)
    X, queries = rng.normal(size=(1100, width)), rng.normal(size=(150, width))
    labels, targets = rng.integers(4, size=len(X)), rng.normal(size=len(X))
    ours = KNNClassifier(7, p, weights).fit(X, labels)
    theirs = KNeighborsClassifier(7, p=p, weights=weights).fit(X, labels)
    np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-9)
    np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))
    expected = KNeighborsRegressor(7, p=p, weights=weights).fit(X, targets).predict(queries)
    np.testing.assert_allclose(KNNRegressor(7, p, weights).fit(X, targets).predict(queries), expected)


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize(("width", "k"), [(1, 3), (2, 1), (2, 40), (4, 9), (12, 6)])
def test_equal_distances_go_to_the_earlier_row(p, width, k):
    rng = np.random.default_rng(k)
    X, queries = rng.integers(4, size=(1200, width)), rng.integers(-1, 5, size=(200, width))
    targets = rng.normal(size=len(X))
    gaps = np.abs(queries[:, None] - X)
    keys = gaps.max(axis=2) if p == np.inf else (gaps**p).sum(axis=2)
    nearest = np.argsort(keys, axis=1, kind="stable")[:, :k]
    model = KNNRegressor(k, p).fit(X, targets)
    np.testing.assert_allclose(model.predict(queries), targets[nearest].mean(axis=1))
    found = model.neighbours(queries[0])
    np.testing.assert_array_equal(found.rows, nearest[0])
    assert found.tied_out == (keys[0] <= keys[0, nearest[0, -1]]).sum() - k


@pytest.mark.parametrize("k", [1, 70])
@pytest.mark.parametrize("levels", [1, 3, 1000])
@pytest.mark.parametrize(
    ("shortcut", "p"), [("screen", 2), ("tree", 2), ("tree", 0.5), ("tree", np.inf), ("boxes", 3)]
)
def test_shortcuts_find_what_measuring_every_row_finds(shortcut, p, levels, k, monkeypatch):
    rng = np.random.default_rng(levels)
    X = rng.integers(levels, size=(4400, 3)) * 0.1
    X[::2] += 1e4  # clusters so far apart that float32 cannot tell their members from each other
    model, answers = KNNRegressor(k, p).fit(X[:4300], rng.normal(size=4300)), []
    for way in (shortcut, None):
        monkeypatch.setattr(Finder, "_shortcut", lambda *_, way=way: way)
        answers.append(model.predict(X[4270:]))
    np.testing.assert_array_equal(*answers)


@pytest.mark.parametrize(("p", "numbers"), [(2, 0), (1, 0), (2, 3)])
def test_the_screen_finds_the_nearest_among_categories(p, numbers):
    rng = np.random.default_rng(numbers)
    table = pd.DataFrame(rng.choice(list("abc"), (1100, 12)))
    table.iloc[1000::3, 2] = "unseen"
    table[list(range(12, 12 + numbers))] = rng.integers(3, size=(1100, numbers))
    y = rng.normal(size=1000)
    model = KNNRegressor(5, p).fit(table[:1000], y)
    points = pd.get_dummies(table).drop(columns="2_unseen").to_numpy(float)
    keys = (np.abs(points[1000:, None] - points[:1000]) ** p).sum(axis=2)
    expected = y[np.argsort(keys, axis=1, kind="stable")[:, :5]].mean(axis=1)
    np.testing.assert_allclose(model.predict(table[1000:]), expected)
    assert "_screen" in vars(model._finder)


@pytest.mark.parametrize("p", POWERS)
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("kind", [KNNClassifier, KNNRegressor])
def test_plane_and_sweep_equal_fresh_answers(kind, p, weights):
    rng = np.random.default_rng(1)
    for width, axes, standardize in [(2, (0, 1), False), (5, (3, 1), True)]:
        X = rng.integers(9, size=(150, width)) / 2
        y = rng.integers(3, size=150) if kind is KNNClassifier else rng.normal(size=150)
        model = kind(12, p, weights, standardize).fit(X, y)
        plane = Plane(np.arange(-4, 37) / 8, np.arange(19) / 4, axes, X[0])
        cells = model.answer_plane(plane)
        np.testing.assert_array_equal(cells.reshape(-1, *cells.shape[2:]), model.answer(plane.rows()))
        ks, rows = [1, 2, 12, 150, 200], plane.rows()[::9].copy()
        for k, staged in zip(ks, model.staged_answers(rows, ks), strict=True):
            fresh = kind(k, p, weights, standardize).fit(X, y).answer(rows)
            np.testing.assert_array_equal(model.at(k).answer(rows), fresh)
            np.testing.assert_allclose(staged, fresh, atol=1e-12)


def test_boston_figures_of_the_chapter():
    table = pd.read_csv(Path(__file__).parents[2] / "assets/data/boston.csv")
    X, X_test, y, y_test = train_test_split(
        table.iloc[:, :-1], table["MEDV"], test_size=0.3, random_state=352
    )
    for k, expected in [(2, (0.8574, 0.2400)), (5, (0.7060, 0.3373))]:
        model = KNNRegressor(k).fit(X, y)
        assert (model.score(X, y), model.score(X_test, y_test)) == pytest.approx(expected, abs=5e-5)
    assert KNNRegressor(2, standardize=True).fit(X, y).score(X_test, y_test) == pytest.approx(0.76, abs=5e-3)


@pytest.mark.parametrize("p", POWERS)
def test_categories_are_as_far_apart_as_their_one_hot_codes(p):
    rng = np.random.default_rng(2)
    table = pd.DataFrame({"kind": rng.choice(list("abcde"), 200), "size": rng.normal(size=200)})
    train, queries = table[table["kind"] != "e"], table[:90].assign(size=rng.normal(size=90))
    dummies = pd.get_dummies(pd.concat([train, queries])).drop(columns="kind_e").to_numpy(float)
    y = rng.normal(size=len(train))
    expected = KNNRegressor(6, p, "distance").fit(dummies[: len(y)], y).predict(dummies[len(y) :])
    np.testing.assert_allclose(KNNRegressor(6, p, "distance").fit(train, y).predict(queries), expected)


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize("p", [2, 16, 1000, 1e300])
def test_no_power_overflows_or_vanishes(p, unit):
    model = KNNRegressor(3, p).fit(np.array([[900.0, 0], [0, 0.002], [0.001, 0]]) * unit, [1, 2, 3])
    np.testing.assert_allclose(model.neighbours(np.zeros(2)).distances / unit, [0.001, 0.002, 900])


def test_exact_matches_take_all_the_weight():
    model = KNNRegressor(3, weights="distance").fit([[0], [1], [1]], [100, 2, 4])
    assert model.predict([[1]]) == [3]
    assert list(model.neighbours(np.ones(1)).weights) == [0.5, 0.5, 0]


def test_mirrored_classes_tie_exactly_and_the_first_wins():
    rng = np.random.default_rng(3)
    for _ in range(10):
        side = rng.random(9)
        X = np.concatenate([side, -rng.permutation(side)])[:, None]
        model = KNNClassifier(18, weights="distance").fit(X, ["b"] * 9 + ["a"] * 9)
        assert list(model.predict_proba([[0]])[0]) == [0.5, 0.5]
        assert model.predict([[0]]) == ["a"]


@pytest.mark.parametrize("p", POWERS)
def test_the_ball_is_at_the_distance_of_the_kth_neighbour(p):
    X = np.random.default_rng(4).normal(size=(40, 2)) * [1, 50]
    model, row = KNNRegressor(5, p, standardize=True).fit(X, X[:, 0]), np.array([0.2, 7])
    gaps = (np.column_stack(model.ball(row, (0, 1))) - row) / X.std(axis=0)
    radius = np.sort(np.linalg.norm((X - row) / X.std(axis=0), p, axis=1))[4]
    np.testing.assert_allclose(np.linalg.norm(gaps, p, axis=1), radius, rtol=1e-6)


def test_one_row_of_one_class():
    model = KNNClassifier(9, standardize=True).fit([[1, 1]], ["only"])
    assert model.k_ == 1
    assert model.predict_proba([[5, np.nan], [1e250, 0]]).tolist() == [[1], [1]]


@pytest.mark.parametrize("bad", [{"n_neighbors": 0}, {"p": 0.1}, {"p": np.nan}, {"weights": "other"}])
def test_bad_parameters_are_named(bad):
    with pytest.raises(Problem, match=next(iter(bad))):
        KNNClassifier(**bad).fit([[0], [1]], [0, 1])


def test_a_cancelled_search_gives_no_answer():
    model = KNNRegressor(1).fit([[0], [1]], [0, 1])
    with running(Job()) as job, pytest.raises(Cancelled):
        job.cancel()
        model.predict([[0]])


@pytest.mark.parametrize("p", [1.25, 2, 2.75])
def test_a_plane_over_rows_denser_than_its_cells_matches_scikit_learn(p):
    rng = np.random.default_rng(0)
    X, y, line = rng.normal(size=(5000, 2)), rng.integers(3, size=5000), np.linspace(-4, 4, 21)
    grid = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    drawn = surface(KNNClassifier(n_neighbors=7, p=p).fit(X, y), line, line)
    expected = KNeighborsClassifier(7, p=p).fit(X, y).predict_proba(grid)
    np.testing.assert_allclose(drawn.reshape(-1, 3), expected)
