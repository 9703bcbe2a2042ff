import numpy as np
import pytest
import xgboost
from sklearn import ensemble
from sklearn.datasets import make_classification, make_friedman1
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import core
from core.trees.cart_working import stump_errors


def problem(n_classes, rows=500, missing=0.0):
    """Values that float32 holds exactly, since the references round to it."""
    if n_classes:
        options = {
            "n_informative": 4,
            "n_redundant": 0,
            "flip_y": 0.2,
            "weights": [0.45, 0.3][: n_classes - 1],
        }
        X, y = make_classification(rows, 5, n_classes=n_classes, random_state=1, **options)
    else:
        X, y = make_friedman1(rows, 5, noise=1, random_state=1)
    X[np.random.default_rng(0).random(X.shape) < missing] = np.nan
    return X.astype(np.float32).astype(float), y


def answers(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


def test_adaboost_on_the_textbooks_ten_signs():
    X, y = np.arange(10.0)[:, None], np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
    model = core.AdaBoostClassifier(n_estimators=3).fit(X, y)
    rounds = [model.working(index) for index in range(3)]
    assert [one.learner.tree_.threshold[0] for one in rounds] == [2.5, 8.5, 5.5]
    np.testing.assert_allclose([one.error for one in rounds], [3 / 10, 3 / 14, 2 / 11])
    np.testing.assert_allclose([one.alpha for one in rounds], [0.4236, 0.6496, 0.7520], atol=5e-5)
    np.testing.assert_allclose(rounds[0].weights_after, np.where(rounds[0].missed, 1 / 6, 1 / 14))
    assert rounds[0].normaliser == pytest.approx(2 * np.sqrt(0.3 * 0.7))
    stumps = rounds[0].learner.working(0).features[0]
    np.testing.assert_allclose(stump_errors(stumps)[np.isin(stumps.thresholds, [2.5, 8.5])], 0.3)
    products = np.cumprod([one.normaliser for one in rounds])
    np.testing.assert_allclose(model.staged_loss(X, (y + 1) // 2, [1, 2, 3]), products)
    assert model.score(X, y) == 1


def test_the_boosting_tree_on_the_textbooks_ten_values():
    X, y = np.arange(1.0, 11)[:, None], np.array([5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05])
    model = core.GBDTRegressor(n_estimators=6, learning_rate=1, max_depth=1, init="zero").fit(X, y)
    assert [model.working(i)[0].learner.tree_.threshold[0] for i in range(6)] == [
        6.5,
        3.5,
        6.5,
        4.5,
        6.5,
        2.5,
    ]
    np.testing.assert_allclose(10 * model.staged_loss(X, y, [1, 2, 6]), [1.93, 0.80, 0.17], atol=0.005)


@pytest.mark.parametrize(("n_classes", "depth", "rate"), [(2, 1, 1.0), (2, 2, 0.3), (3, 1, 0.5), (3, 2, 1.0)])
def test_samme_agrees_with_scikit_learn(n_classes, depth, rate):
    X, y = problem(n_classes)
    model = core.AdaBoostClassifier(n_estimators=20, learning_rate=rate, max_depth=depth).fit(X, y)
    learner = DecisionTreeClassifier(max_depth=depth)
    reference = ensemble.AdaBoostClassifier(learner, n_estimators=20, learning_rate=rate, random_state=0).fit(
        X, y
    )
    np.testing.assert_allclose(2 * model.alphas_, reference.estimator_weights_)
    np.testing.assert_allclose(model.predict_proba(X), reference.predict_proba(X))
    assert (model.working(19).error, model.working(19).alpha) == (model.errors_[19], model.alphas_[19])


def test_r2_follows_its_formulas_on_its_own_draws():
    X, y = problem(0)
    model = core.AdaBoostRegressor(n_estimators=9, learning_rate=0.7, max_depth=2).fit(X, y)
    weights, learners = np.full(len(y), 1 / len(y)), []
    for index in range(9):
        one = model.working(index)
        learners.append(DecisionTreeRegressor(max_depth=2).fit(X, y, sample_weight=one.draws).predict(X))
        losses = abs(learners[-1] - y) / abs(learners[-1] - y).max()
        beta = weights @ losses / (1 - weights @ losses)
        weights = weights * beta ** (0.7 * (1 - losses))
        weights /= weights.sum()
        assert (one.draws.sum(), one.alpha) == (len(y), pytest.approx(-0.7 * np.log(beta)))
        np.testing.assert_allclose(one.weights_after, weights)
    assert np.polyfit(one.weights_before * len(y), one.draws, 1)[0] == pytest.approx(1, abs=0.2)
    median = np.quantile(learners, 0.5, axis=0, weights=model.alphas_, method="inverted_cdf")
    np.testing.assert_allclose(model.predict(X), median)


@pytest.mark.parametrize("init", [None, "zero"])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_gbdt_agrees_with_scikit_learn(n_classes, init):
    X, y = problem(n_classes)
    options = {"n_estimators": 15, "max_depth": 2, "learning_rate": 0.3, "init": init}
    model = (core.GBDTClassifier if n_classes else core.GBDTRegressor)(**options).fit(X, y)
    kind = ensemble.GradientBoostingClassifier if n_classes else ensemble.GradientBoostingRegressor
    expected = answers(kind(**options, random_state=0).fit(X, y), X)
    np.testing.assert_allclose(answers(model, X), expected)
    loss = log_loss if n_classes else mean_squared_error
    assert model.staged_loss(X, y, [15])[0] == pytest.approx(loss(y, expected))


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": 3},
        {"max_depth": 4, "gamma": 4, "reg_lambda": 5, "min_child_weight": 6, "base_score": 0.3},
    ],
)
def test_xgboost_agrees_with_the_library(options, n_classes, missing):
    X, y = problem(n_classes, missing=missing)
    model = (core.XGBoostClassifier if n_classes else core.XGBoostRegressor)(8, **options).fit(X, y)
    kind = xgboost.XGBClassifier if n_classes else xgboost.XGBRegressor
    reference = kind(n_estimators=8, tree_method="exact", n_jobs=1, **options).fit(X, y)
    np.testing.assert_allclose(answers(model, X), answers(reference, X), atol=2e-5)

    nodes, last = reference.get_booster().trees_to_dataframe(), model.working(7)[-1]
    nodes = nodes[nodes.Tree == nodes.Tree.max()]
    np.testing.assert_allclose(np.sort(last.H[last.kept]), np.sort(nodes.Cover), rtol=1e-4)
    gains = last.gains[last.kept][last.learner.tree_.n_children > 0]
    np.testing.assert_allclose(np.sort(gains), np.sort(nodes.Gain[nodes.Feature != "Leaf"]), rtol=1e-3)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("family", ["GBDT", "XGBoost"])
def test_a_rounds_working_is_the_tree_that_was_added(family, n_classes):
    X, y = problem(n_classes, rows=120, missing=0.1)
    kind = getattr(core, family + ("Classifier" if n_classes else "Regressor"))
    model = kind(n_estimators=6, subsample=0.7, **{"gamma": 1} if family == "XGBoost" else {}).fit(X, y)
    for one, (before, after) in zip(model.working(4), model.staged_scores(X, [4, 5]), strict=True):
        np.testing.assert_array_equal(one.scores, before)
        np.testing.assert_array_equal(before + model.learning_rate * one.learner.answer(X), after)
        assert one.sampled.sum() == 84
        if family == "GBDT":
            values = one.factor * one.numerators / one.denominators
            np.testing.assert_allclose(one.learner.tree_.value[:, 0], values, atol=1e-12)
            continue
        np.testing.assert_allclose(one.unpruned.tree_.value[:, 0], -one.G / (one.H + 1))
        for node in np.flatnonzero(one.unpruned.tree_.n_children):
            working, left = one.unpruned.working(node), one.unpruned.tree_.first_child[node]
            found, index = working.features[working.chosen[0]], working.chosen[1]
            sides, children = found.split(index).branches, [left, left + 1]
            np.testing.assert_allclose(found.gains[index], one.gains[node])
            np.testing.assert_allclose(sides.weight, one.H[children])
            np.testing.assert_allclose(sides.impurity, -(one.G[children] ** 2) / (one.H[children] + 1))
            assert index == found.best
            lightest = [found.split(i).branches.weight.min() for i in range(len(found.gains))]
            np.testing.assert_array_equal(found.allowed, np.array(lightest) >= 1)


def test_adaboost_says_why_it_stopped():
    perfect = core.AdaBoostClassifier().fit([[0], [1]], [0, 1])
    assert (perfect.stop_reason_, perfect.n_rounds_, perfect.predict([[1]])[0]) == ("perfect", 1, 1)
    xor = core.AdaBoostClassifier().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert (xor.stop_reason_, xor.n_rounds_, xor.working(0).error) == ("chance", 0, 0.5)
    assert xor.predict_proba([[0, 0]]).tolist() == [[0.5, 0.5]]
    late = core.AdaBoostClassifier().fit([[0]] * 3, [0, 0, 1])
    assert (late.at(1).stop_reason_, late.at(2).stop_reason_, late.n_rounds_) == (None, "chance", 1)


@pytest.mark.parametrize("rate", [1e-6, 3, 1e6])
@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("family", ["AdaBoost", "GBDT", "XGBoost"])
def test_no_setting_gives_nan(family, n_classes, rate):
    X, y = problem(n_classes, rows=60)
    options = {"reg_lambda": 0, "min_child_weight": 0} if family == "XGBoost" else {}
    kind = getattr(core, family + ("Classifier" if n_classes else "Regressor"))
    model = kind(n_estimators=300, learning_rate=rate, max_depth=2, **options).fit(X, y)
    assert np.isfinite(model.staged_answers(X, range(1, 301))).all()
    assert np.isfinite(model.staged_loss(X, y, range(1, 301))).all()
    assert model.stop_reason_ or model.n_rounds_ == 300
    last = model.working(model.n_rounds_run_ - 1)
    assert np.isfinite((last if family == "AdaBoost" else last[0]).learner.answer(X)).all()


def test_a_learner_shows_the_class_that_it_voted_for_even_in_a_tie():
    for seed in range(30):
        random = np.random.default_rng(seed)
        X, y = random.integers(0, 3, (12, 2)).astype(float), random.integers(0, 2 + seed % 2, 12)
        model = core.AdaBoostClassifier(n_estimators=6).fit(X, y)
        for index in range(model.n_rounds_run_):
            one = model.working(index)
            np.testing.assert_array_equal(one.learner.predict(X) != y, one.missed)
