import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, make_classification, make_friedman1
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from core import TreeClassifier, TreeRegressor
from core.fast import walk
from core.trees.structure import LEAF, ONE_VS_REST


def problem(criterion, n_classes=3, rows=400):
    if criterion == "squared_error":
        X, y = make_friedman1(rows, 5, noise=1, random_state=0)
        kinds = TreeRegressor, DecisionTreeRegressor
    else:
        X, y = make_classification(
            rows, 5, n_informative=4, n_redundant=0, n_classes=n_classes, random_state=0
        )
        kinds = TreeClassifier, DecisionTreeClassifier
    return X.astype(np.float32).astype(float), y, *kinds


def impurity(y, criterion):
    if criterion == "squared_error":
        return y.var()
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return 1 - (shares**2).sum() if criterion == "gini" else -(shares * np.log2(shares)).sum()


def test_the_chapters_iris_scores():
    X, X_test, y, y_test = train_test_split(*load_iris(return_X_y=True), test_size=0.2, random_state=1)
    model = TreeClassifier().fit(X, y)
    assert (model.score(X, y), model.score(X_test, y_test)) == (1, 29 / 30)


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize(
    ("criterion", "n_classes"),
    [("gini", 2), ("gini", 3), ("entropy", 2), ("entropy", 3), ("squared_error", 0)],
)
def test_agrees_with_scikit_learn(criterion, n_classes, missing):
    X, y, ours, theirs = problem(criterion, n_classes, rows=1500)
    X[np.random.default_rng(0).random(X.shape) < missing] = np.nan
    options = {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 130}
    model, reference = ours(**options).fit(X, y), theirs(**options, random_state=0).fit(X, y)
    X[::7, 1] = np.nan
    np.testing.assert_allclose(model.answer(X), getattr(reference, "predict_proba", reference.predict)(X))
    np.testing.assert_allclose(np.sort(model.tree_.impurity), np.sort(reference.tree_.impurity), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("criterion", "n_values"), [("gini", 2), ("gini", 4), ("entropy", 3), ("squared_error", 9)]
)
def test_every_nodes_working_matches_brute_force(criterion, n_values, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"a": random.integers(0, 5, 40), "b": random.choice(list("pqrs"), 40)})
    table = table.assign(c=random.integers(0, 4, 40)).mask(random.random((40, 3)) < 0.15 * (seed % 2))
    y, smallest = random.integers(0, n_values, 40), 1 + seed // 2
    kind = TreeRegressor if criterion == "squared_error" else TreeClassifier
    model = kind(criterion=criterion, min_samples_leaf=smallest).fit(table, y)
    for node in range(model.tree_.n_nodes):
        working, allowed = model.working(node), []
        assert len(working.rows) == model.tree_.weight[node]
        rows, own = model.encode(table)[working.rows], y[working.rows]
        assert working.own.impurity[0] == pytest.approx(impurity(own, criterion))
        for line, found in enumerate(working.features):
            x, parts = rows[:, line], []
            for value in np.unique(x[~np.isnan(x)]):
                left = x == value if found.kind == ONE_VS_REST else x <= value
                parts += [left, left | np.isnan(x)] if np.isnan(x).any() else [left]
            parts = [left for left in parts if not left.all()]
            assert len(parts) == len(found.gains)
            for i, left in enumerate(parts):
                sides = impurity(own[left], criterion), impurity(own[~left], criterion)
                gain = impurity(own, criterion) - left.mean() * sides[0] - (~left).mean() * sides[1]
                branches = found.split(i).branches
                shown = found.gains[i], *branches.impurity, branches.weight[0]
                np.testing.assert_allclose(shown, (gain, *sides, left.sum()), atol=1e-10)
                assert found.allowed[i] == (min(left.sum(), (~left).sum()) >= smallest)
                allowed += [(-round(gain, 9), line, i)] * int(found.allowed[i])
        if model.tree_.kind[node] == LEAF:
            assert not allowed or len(set(own)) == 1
        else:
            best, line, index = min(allowed)
            assert working.chosen == (line, index) == (line, working.features[line].best)
            assert working.tied_features == sorted({line for gain, line, _ in allowed if gain == best})


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_pruning_agrees_with_scikit_learn(criterion):
    X, y, ours, theirs = problem(criterion)
    X = X[:, :1]  # with one feature there are no ties between features
    options = {"criterion": criterion, "max_depth": 5, "min_samples_leaf": 7}
    path = ours(**options).fit(X, y).pruning_path()
    reference = theirs(**options).cost_complexity_pruning_path(X, y)
    distinct = np.append(np.diff(reference.ccp_alphas) > 1e-12, True)
    np.testing.assert_allclose(path.ccp_alphas, reference.ccp_alphas[distinct], atol=1e-12)
    np.testing.assert_allclose(path.impurities, reference.impurities[distinct])
    for alpha, n_leaves in zip(path.ccp_alphas, path.n_leaves, strict=True):
        assert ours(**options, ccp_alpha=alpha).fit(X, y).get_n_leaves() == n_leaves
        assert theirs(**options, ccp_alpha=alpha * 1.000001).fit(X, y).get_n_leaves() == n_leaves


@pytest.mark.parametrize(
    "pair", [(0, 1e-7), (20180131, 20180132), (1 + 2**-52, 1 + 2**-51), (0, 5e-324), (1e308, 1.7e308)]
)
def test_a_threshold_parts_its_neighbours(pair):
    X = np.array(pair, float)[:, None]
    assert TreeClassifier().fit(X, [0, 1]).answer(X).tolist() == [[1, 0], [0, 1]]


def test_rounding_does_not_decide_a_tie():
    random = np.random.default_rng(0)
    x, y = random.random(300), 1e9 + random.random(300)
    assert set(TreeRegressor().fit(np.c_[x, -x], y).tree_.feature) == {0, -1}


def test_an_unseen_category_goes_with_the_rest():
    model = TreeClassifier().fit(pd.DataFrame({"colour": list("aabbb")}), [0, 0, 1, 1, 1])
    assert model.predict(pd.DataFrame({"colour": ["a", "z", None]})).tolist() == [0, 1, 1]


def test_a_tree_thousands_of_levels_deep():
    X, y = np.arange(3000.0)[:, None], np.arange(3000) % 2
    model = TreeClassifier().fit(X, y)
    assert (model.get_depth(), model.score(X, y)) == (2999, 1)
    assert len(walk.path(model.tree_, X[-1])) == 3000
    assert model.pruning_path().n_leaves[-1] == 1
    assert model.at(2000).get_n_leaves() == model.tree_.first_splits(2000).n_nodes // 2 + 1 == 2001
