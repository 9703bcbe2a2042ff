import numpy as np
import pytest
from sklearn.datasets import load_wine, make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from core import ForestClassifier, ForestRegressor

WINE = load_wine(return_X_y=True)


@pytest.mark.parametrize(
    ("ours", "theirs", "data"),
    [
        (
            ForestClassifier,
            RandomForestClassifier,
            make_classification(1200, 9, n_informative=5, random_state=0),
        ),
        (ForestRegressor, RandomForestRegressor, make_friedman1(1200, 6, noise=1, random_state=0)),
    ],
)
def test_scores_and_importances_agree_with_scikit_learn_over_seeds(ours, theirs, data):
    X, y = data
    scores, importances = [], []
    for kind in ours, theirs:
        models = [kind(n_estimators=30, random_state=seed).fit(X[:300], y[:300]) for seed in range(4)]
        scores.append(np.mean([model.score(X[300:], y[300:]) for model in models]))
        importances.append(np.mean([model.feature_importances_ for model in models], axis=0))
    assert scores[0] == pytest.approx(scores[1], abs=0.015)
    np.testing.assert_allclose(*importances, atol=0.035)


def test_a_member_is_the_tree_of_its_bootstrap_sample():
    X, y = make_friedman1(500, 5, random_state=0)
    forest = ForestRegressor(n_estimators=3, max_depth=3).fit(X, y)
    counts = forest.bootstrap_counts(2)
    assert counts.sum() == 500
    assert np.mean(counts > 0) == pytest.approx(0.632, abs=0.05)
    reference = DecisionTreeRegressor(max_depth=3).fit(X, y, sample_weight=counts)
    np.testing.assert_allclose(forest.member(2).predict(X), reference.predict(X))


@pytest.mark.parametrize("features_per", ["split", "tree"])
def test_members_votes_and_out_of_bag_make_up_the_forest(features_per):
    X, y = WINE
    forest = ForestClassifier(n_estimators=20, max_depth=2, features_per=features_per).fit(X, y).at(4)
    members = [forest.member(i) for i in range(4)]
    votes = np.array([member.predict(X) for member in members])
    np.testing.assert_array_equal(forest.votes(X), votes)
    np.testing.assert_array_equal(forest.predict_proba(X), np.eye(3)[votes].mean(axis=0))

    left_out = np.array([forest.bootstrap_counts(i) == 0 for i in range(4)])
    result, rows = forest.out_of_bag(), np.flatnonzero(left_out.any(axis=0))
    tally = (np.eye(3)[votes] * left_out[..., None]).sum(axis=0)[rows]
    assert result.rows.tolist() == rows.tolist() != list(range(len(X)))
    np.testing.assert_allclose(result.answers * result.n_trees[:, None], tally)
    assert result.score == np.mean(tally.argmax(axis=1) == y[rows])

    fresh = ForestClassifier(n_estimators=4, max_depth=2, features_per=features_per).fit(X, y)
    np.testing.assert_array_equal(forest.feature_importances_, fresh.feature_importances_)


@pytest.mark.parametrize(("features_per", "offered"), [("split", 13), ("tree", 3)])
def test_a_members_split_is_the_best_among_the_drawn_features(features_per, offered):
    forest = ForestClassifier(n_estimators=3, features_per=features_per).fit(*WINE)
    member = forest.member(1)
    for node in np.flatnonzero(member.tree_.n_children):
        working = member.working(node)
        assert [found.feature for found in working.features] == forest.member_features(1).tolist()
        assert len(working.features) == offered
        assert working.tied_features[0] == member.tree_.feature[node]


def test_no_column_gains_importance_by_coming_first():
    random = np.random.default_rng(0)
    x = random.random((100, 1))
    forest = ForestRegressor(n_estimators=200).fit(np.hstack([x, x]), random.random(100))
    np.testing.assert_allclose(forest.feature_importances_, 0.5, atol=0.03)


def test_one_row_has_no_out_of_bag_score():
    assert ForestRegressor().fit([[1.0]], [2.0]).out_of_bag().score is None
