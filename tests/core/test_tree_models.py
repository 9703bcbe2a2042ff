"""What CART, forests and boosters all promise."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.utils.estimator_checks import check_estimator

import core
from core.model import Plane
from core.problem import Problem
from core.work import Cancelled, Job, running

MODELS = [
    core.TreeClassifier(max_depth=8),
    core.TreeRegressor(max_depth=8),
    core.ForestClassifier(n_estimators=12),
    core.ForestRegressor(n_estimators=12),
    core.AdaBoostClassifier(n_estimators=12),
    core.AdaBoostRegressor(n_estimators=12),
    core.GBDTClassifier(n_estimators=12),
    core.GBDTRegressor(n_estimators=12),
    core.XGBoostClassifier(n_estimators=12),
    core.XGBoostRegressor(n_estimators=12),
]
VARIANTS = [
    core.TreeClassifier(criterion="entropy", max_depth=8, ccp_alpha=0.02),
    core.TreeRegressor(max_depth=8, ccp_alpha=0.005),
    core.ForestClassifier(n_estimators=12, max_features=2, features_per="tree"),
    core.GBDTClassifier(n_estimators=12, subsample=0.6, init="zero"),
    core.XGBoostRegressor(n_estimators=12, subsample=0.6, gamma=0.3),
]


@pytest.fixture(params=[(model, k) for model in MODELS + VARIANTS for k in (2, 3)], ids=str)
def case(request):
    """A model, and a table with categories, repeated values and gaps."""
    model, n_classes = request.param
    random = np.random.default_rng(n_classes)
    X = pd.DataFrame(random.integers(0, 6, (120, 4)), columns=list("abcd"))
    y = (X.a + X.b * (X.c % 2) + X.d + random.integers(0, 3, 120)) // 4 % n_classes
    X = X.assign(c=X.c.map(dict(enumerate("uvwxyz")))).mask(random.random(X.shape) < 0.1)
    return clone(model), X, y if is_classifier(model) else y + random.random(120)


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_scikit_learns_checks(model):
    check_estimator(model, on_skip=None)


def test_a_plane_is_its_cells(case):
    model, X, y = case
    model.fit(X, y)
    ticks = np.arange(-1, 7, 0.5)  # on the thresholds, on the codes and between them
    for axes in (0, 1), (3, 0), (2, 1), (0, 2):
        for through in np.array([1.0, 2, 3, 4]), np.full(4, np.nan), np.full(4, -1.0):
            plane = Plane(ticks, ticks[1:], axes, through)
            cells = model.answer(plane.rows())
            np.testing.assert_array_equal(model.answer_plane(plane).reshape(cells.shape), cells)


def test_a_swept_answer_is_a_fresh_fit(case):
    model, X, y = case
    rows, values = model.fit(X, y).encode(X), [1, 2, 5, 8]
    for value, staged in zip(values, model.staged_answers(rows, values), strict=True):
        fresh = clone(model).set_params(**{model.swept: value}).fit(X, y)
        assert model.at(value).get_params() == fresh.get_params()
        np.testing.assert_array_equal(model.at(value).answer(rows), fresh.answer(rows))
        np.testing.assert_array_equal(staged, fresh.answer(rows))


@pytest.mark.parametrize("model", MODELS, ids=str)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1, 2]], [3]),
        ([[1, 2], [3, 4], [5, 6]], [3, 3, 3]),
        ([[1, 1]] * 4, [3, 3, 4, 4]),
        ([[np.nan, 1]] * 3, [3, 4, 5]),
    ],
)
def test_tables_with_nothing_to_learn(model, X, y):
    model = clone(model).fit(X, y)
    assert min(y) - 1e-9 <= model.predict([[0, 0]])[0] <= max(y) + 1e-9
    assert np.isfinite(core.surface(model, [0, 1], [0, 1])).all()


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_every_parameter_is_checked(model):
    for name in model.get_params():
        for value in -1e300, "many", np.nan:
            with pytest.raises(Problem, match=name):
                clone(model).set_params(**{name: value}).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_cancelled_fit_gives_no_model(model):
    with running(Job()) as job, pytest.raises(Cancelled):
        job.cancel()
        clone(model).fit([[0], [1]], [0, 1])
