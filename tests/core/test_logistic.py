import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn import linear_model
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from core.logistic import LogisticRegression
from core.logistic_explained.versus_line import least_squares_line
from core.model import Plane
from core.problem import Problem
from core.work import Cancelled, Job, running

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

HOURS, PASSED = np.hsplit(pd.read_csv(Path(__file__).parents[2] / "assets/data/hours_pass.csv").to_numpy(), 2)
PASSED = PASSED.ravel()


def noisy(rows, width, classes, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, width))
    z = X @ rng.normal(size=(width, classes)) / np.sqrt(width)
    return X, (z + rng.gumbel(size=z.shape)).argmax(axis=1)


def reference(l2=0.0):
    return linear_model.LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cg", tol=1e-11)


def test_estimator_checks():
    check_estimator(LogisticRegression(), on_skip=None)


@pytest.mark.parametrize("standardize", [False, True])
def test_hours_and_pass_of_the_chapter(standardize):
    model = LogisticRegression(standardize=standardize).fit(HOURS, PASSED)
    assert (model.intercept_[0], model.coef_[0, 0]) == pytest.approx((-4.0777, 1.5046), abs=5e-5)
    assert model.converged_
    assert model.path_.log_likelihood[0] == pytest.approx(20 * np.log(0.5))


@pytest.mark.parametrize("l2", [0, 3])
@pytest.mark.parametrize("shape", [(300, 3, 2), (300, 3, 4), (5000, 40, 5)])
def test_agrees_with_scikit_learn(shape, l2):
    X, y = noisy(*shape)
    ours, theirs = LogisticRegression(l2).fit(X + 1, y), reference(l2).fit(X + 1, y)
    assert ours.converged_
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=2e-4)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=5e-4)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=2e-4)


def test_standardised_polynomial_agrees_with_a_pipeline():
    X, y = make_moons(200, noise=0.3, random_state=0)
    ours = LogisticRegression(0.5, degree=3, standardize=True).fit(X, y)
    theirs = make_pipeline(StandardScaler(), PolynomialFeatures(3, include_bias=False), reference(0.5)).fit(
        X, y
    )
    np.testing.assert_allclose(ours.coef_, theirs[-1].coef_, atol=1e-5)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)
    assert ours.features_.names()[2:7] == ["x1²", "x1·x2", "x2²", "x1³", "x1²·x2"]


def test_categories_and_gaps_agree_with_one_hot_and_median():
    X, y = noisy(200, 2, 3)
    table = pd.DataFrame({"kind": np.array(list("abc"))[np.digitize(X[:, 0], [0, 1])], "size": X[:, 1]})
    table.iloc[5, 0], table.iloc[7, 1] = None, np.nan
    dummies = pd.get_dummies(table.fillna({"kind": "a", "size": table["size"].median()}))
    ours, theirs = LogisticRegression(1).fit(table, y), reference(1).fit(dummies.to_numpy(float), y)
    np.testing.assert_allclose(
        ours.predict_proba(table), theirs.predict_proba(dummies.to_numpy(float)), atol=1e-6
    )
    unseen = ours.predict_proba(pd.DataFrame({"kind": ["z"], "size": [2.0]}))
    np.testing.assert_allclose(unseen, theirs.predict_proba([[2, 0, 0, 0]]), atol=1e-6)


def test_thousands_of_categories_stay_within_the_estimate():
    X, y = noisy(6000, 1, 2)
    table = pd.DataFrame({"id": [f"c{index % 5000}" for index in range(6000)], "x": X[:, 0]})
    tracemalloc.start()
    model = LogisticRegression(1).fit(table, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.features_.left_out == 4000
    assert peak < model.fit_bytes(6000, 2, 2, 5000)


@pytest.mark.parametrize("shape", [(300, 3, 2), (300, 3, 3), (4000, 30, 4)])
def test_scale_offset_repeats_and_constants_do_not_matter(shape):
    X, y = noisy(*shape)
    awkward = np.column_stack([X[:, 0] * 1e-12, X[:, 1] * 1e12, X[:, 2:] + 1e6, X[:, 0] - X[:, 1]])
    awkward = np.column_stack([awkward, np.full(len(X), 0.1), np.zeros(len(X))])
    model = LogisticRegression().fit(awkward, y)
    assert model.converged_
    np.testing.assert_allclose(
        model.predict_proba(awkward), reference().fit(X, y).predict_proba(X), atol=2e-4
    )
    np.testing.assert_allclose(model.coef_[:, -2:], 0, atol=1e-9)


def test_first_steps_are_the_textbook_rules():
    start, design = np.array([-1, 0.5]), np.column_stack([np.ones(20), HOURS])
    p = 1 / (1 + np.exp(-design @ start))
    gradient, hessian = (PASSED - p) @ design, design.T * p * (1 - p) @ design
    for solver, step in [("gradient", 0.3 * gradient / 20), ("newton", np.linalg.solve(hessian, gradient))]:
        path = LogisticRegression(solver=solver, learning_rate=0.3, start=start).fit(HOURS, PASSED).path_
        np.testing.assert_allclose(path.coefficients[:2, 0], [start, start + step])
        np.testing.assert_allclose(path.gradient[0, 0], gradient)


def test_newton_reaches_the_top_from_any_start():
    for start in np.random.default_rng(0).normal(size=(60, 2)) * np.repeat([3, 30, 1000], 20)[:, None]:
        model = LogisticRegression(start=start).fit(HOURS, PASSED)
        np.testing.assert_allclose(model.path_.coefficients[-1, 0], [-4.0777, 1.5046], atol=1e-4)
        assert (np.diff(model.path_.penalised) > 0).all()


def test_gradient_ascent_converges_or_stays_finite():
    model = LogisticRegression(solver="gradient", learning_rate=2, max_iter=999, standardize=True)
    assert model.fit(HOURS, PASSED).converged_
    assert model.coef_[0, 0] == pytest.approx(1.5046, abs=1e-4)
    wild = LogisticRegression(1e4, "gradient", learning_rate=1e3, max_iter=500).fit(HOURS * 1e6, PASSED)
    assert not wild.converged_
    assert np.isfinite(wild.path_.penalised).all() and np.isfinite(wild.predict_proba(HOURS)).all()


@pytest.mark.parametrize("solver", ["newton", "gradient"])
@pytest.mark.parametrize(("classes", "degree"), [(2, 1), (2, 3), (9, 2)])
def test_steps_planes_and_working_belong_to_the_same_model(solver, classes, degree):
    X, y = noisy(200, 3, classes)
    X = X * [1, 10, 0.1] + 3
    settings = {"l2": 0.5, "solver": solver, "degree": degree, "standardize": True}
    model = LogisticRegression(max_iter=4, **settings).fit(X, y)
    for step in [0, 2, 4, 30]:
        fresh, swept = LogisticRegression(max_iter=step, **settings).fit(X, y), model.at(step)
        np.testing.assert_array_equal(swept.answer(X), fresh.answer(X))
        assert (swept.n_iter_, swept.converged_) == (fresh.n_iter_, fresh.converged_)
    plane = Plane(np.linspace(2, 4, 13), np.linspace(0, 5, 7), (2, 0), X[0])
    np.testing.assert_array_equal(model.answer_plane(plane).reshape(-1, classes), model.answer(plane.rows()))

    path = model.path_
    np.testing.assert_allclose(model.terms(X[0]).sum(axis=1), model.z(X)[0])
    np.testing.assert_allclose(
        model.row_log_likelihoods(), np.log(model.answer(X)[np.arange(200), y]), atol=1e-12
    )
    assert model.row_log_likelihoods().sum() == pytest.approx(path.log_likelihood[-1])
    np.testing.assert_allclose(model.log_likelihood(path.coefficients), path.penalised)
    a0, a1 = path.coefficients[1, 0, :2]
    around = model.at(1).likelihood_surface(a0 + np.array([-1e-5, 0, 1e-5]), a1 + np.array([-1e-5, 0, 1e-5]))
    slopes = np.array([around[1, 2] - around[1, 0], around[2, 1] - around[0, 1]]) / 2e-5
    np.testing.assert_allclose(slopes, path.gradient[1, 0, :2], atol=1e-5)


def test_a_probability_at_the_threshold_is_class_one():
    model = LogisticRegression(max_iter=0, start=[-2, 1]).fit(HOURS, PASSED)
    assert list(model.predict([[1.9], [2]])) == [0, 1]
    assert list(model.with_threshold(0.4).predict([[1], [1.9]])) == [0, 1]
    assert model.threshold == 0.5


@pytest.mark.parametrize("solver", ["newton", "gradient"])
@pytest.mark.parametrize(
    ("x", "y", "separable"),
    [
        ([0, 1, 2, 3], [0, 0, 1, 1], True),
        ([0, 1, 1, 2], [0, 0, 1, 1], True),
        ([0, 1 + 1e-6, 1, 2], [0, 0, 1, 1], False),
        ([0, 1 - 1e-6, 1, 2], [0, 0, 1, 1], True),
        ([0, 1, 2, 3, 1e5], [0, 1, 0, 1, 1], False),
        ([1, 1, 1], [0, 1, 1], False),
    ],
)
def test_separation_on_a_line(x, y, separable, solver):
    model = LogisticRegression(solver=solver).fit(np.c_[x], y)
    assert model.separable_ == separable
    assert np.isfinite(model.coef_).all() and not (separable and model.converged_)
    assert not LogisticRegression(1e-3).fit(np.c_[x], y).separable_


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_digits])
def test_real_tables_are_separable_and_converge_with_a_penalty(load):
    X, y = load(return_X_y=True)
    model = LogisticRegression().fit(X, y)
    assert model.separable_ and model.score(X, y) > 0.98
    assert LogisticRegression(1).fit(X, y).converged_


@pytest.mark.parametrize("shape", [(3000, 5, 2), (6000, 60, 10)])
def test_a_rare_flag_of_one_class_is_separation(shape):
    X, y = noisy(*shape)
    flag = np.zeros(len(X))
    flag[np.flatnonzero(y == 1)[:3]] = 1
    assert not LogisticRegression().fit(X, y).separable_
    assert LogisticRegression().fit(np.column_stack([X, flag]), y).separable_


def test_separation_agrees_with_the_existence_of_balancing_weights():
    """A top exists exactly when positive weights on the rows' margins can cancel (Stiemke's lemma)."""
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(120):
        classes, rows = rng.integers(2, 4), rng.integers(4, 16)
        X, y = rng.integers(3, size=(rows, 2)), rng.permutation(rows) % classes
        one_hot = np.eye(classes)
        margins = np.array(
            [np.kron(one_hot[c] - o, [1, *x]) for x, c in zip(X, y, strict=True) for o in one_hot]
        )
        balanced = linprog(
            np.zeros(len(margins)), A_eq=margins.T, b_eq=np.zeros(3 * classes), bounds=(1, None)
        )
        verdicts.append(LogisticRegression().fit(X, y).separable_)
        assert verdicts[-1] != balanced.success
    assert 20 < sum(verdicts) < 100


def test_least_squares_line():
    assert least_squares_line(HOURS[:, 0], PASSED) == pytest.approx(np.polyfit(HOURS[:, 0], PASSED, 1)[::-1])
    assert least_squares_line([0.1] * 3, [0, 1, 2]) == (1, 0)


@pytest.mark.parametrize(
    ("parameters", "X", "y", "code"),
    [
        ({}, [[0], [1]], [1, 1], "logistic_one_class"),
        ({"degree": 5}, np.eye(2, 30), [0, 1], "logistic_too_many_features"),
        ({"degree": 9}, [[0], [1e60]], [0, 1], "logistic_too_large"),
        ({"start": [0]}, [[0], [1]], [0, 1], "logistic_bad_start"),
        ({"solver": "other"}, [[0], [1]], [0, 1], "bad_choice"),
        ({"l2": -1}, [[0], [1]], [0, 1], "bad_number"),
    ],
)
def test_bad_input_is_named(parameters, X, y, code):
    with pytest.raises(Problem) as caught:
        LogisticRegression(**parameters).fit(X, y)
    assert caught.value.code == code


def test_a_cancelled_fit_stops():
    with running(Job()) as job, pytest.raises(Cancelled):
        job.cancel()
        LogisticRegression().fit(HOURS, PASSED)


@pytest.mark.parametrize("classes", [2, 4])
def test_staged_answers_are_those_of_each_step(classes):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), rng.integers(classes, size=60)
    model, steps = LogisticRegression(max_iter=1, degree=2, standardize=True).fit(X, y), [0, 1, 2, 30, 40]
    expected = [model.at(step).answer(X) for step in steps]
    np.testing.assert_array_equal(model.staged_answers(X, steps), expected)
