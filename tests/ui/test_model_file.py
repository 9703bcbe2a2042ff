"""A model file's page: its numbers are the estimator's own, and its errors stay on it."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor

from app import FEATURES, SITE
from core.model_file import ModelFile
from core.problem import Problem
from pages.compare import contest
from pages.model_file import page_of
from tests.driver import ROOT
from tests.ui.scenes import scene_of
from ui.engine import log, text
from ui.engine.frames import frame
from ui.engine.page import Algorithm
from ui.engine.site import Site
from ui.engine.visitor import Visitor
from ui.features.experiments.pair import Pair
from ui.features.sharing import opening
from ui.features.sharing.offline import offline_page
from ui.features.sharing.saving import save

EXAMPLES = ROOT / "examples"
FILLED_IN = {
    'raise NotImplementedError("write the Euclidean distance")': "return np.hypot(*(rows - query).T)",
    'raise NotImplementedError("count the votes")': "return np.bincount(labels).argmax()",
}
MEAN = """
class Mean:
    def fit(self, X, y):
        self.mean = y.mean()
    def predict(self, X):
        return {}
estimator = Mean()
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(source, name="mine"):
        (path := tmp_path / f"{name}.py").write_text(source, "utf-8")
        added = Site([page_of(path, FEATURES)], FEATURES)
        monkeypatch.setattr(SITE, "pages", SITE.pages | added.pages)
        monkeypatch.setattr(SITE, "algorithms", SITE.algorithms | added.algorithms)
        return added.pages[name]

    yield load
    text.catalogue.cache_clear()


def example(name):
    return (EXAMPLES / f"{name}.py").read_text("utf-8")


def messages(scene, views):
    pictures = frame(scene, views)["views"]
    return {name: picture["text"] for name, picture in pictures.items() if picture["kind"] == "message"}


@pytest.mark.parametrize("name", ["svm", "naive_bayes", "network"])
def test_an_example_scores_as_scikit_learn_does_at_every_position(load, name):
    page, file = load(example(name), name), ModelFile.run(EXAMPLES / f"{name}.py")
    scene = scene_of(name, n=60)
    X, y, split = scene.split.rows, scene.source.target, scene.split
    own = {key: scene.param(key).to_arg(scene[key]) for key in file.grid}
    seed = {"random_state": 0} if "random_state" in file.parameters else {}
    for value, score in zip(scene.positions, scene.scores[1].score, strict=True):
        theirs = clone(file.estimator).set_params(**own | seed | {page.main: value})
        assert score == pytest.approx(
            theirs.fit(X[split.train], y[split.train]).score(X[split.test], y[split.test])
        )
    assert (
        messages(scene, ["scores", "boundary", "curve", "confusion", "prediction", "code", "heat_map"]) == {}
    )


def test_a_fraction_reaches_the_estimator_and_the_experiments(load):
    load(example("svm"))
    scene = scene_of("mine", C=0.1, kernel="linear", data="penguins", scale=1, cv=1)
    scene.visitor = Visitor()
    assert (scene.model.fitted_.C, scene.model.fitted_.kernel) == (0.1, "linear")
    assert frame(scene, ["curve"])["views"]["curve"]["figure"]["layout"]["xaxis"]["ticktext"][:2] == [
        "0.01",
        "0.1",
    ]
    assert log.record(scene)["test"] > 0.9
    assert opening.read(SITE, save(scene)).query["C"] == "0.1"
    assert messages(scene, ["folds", "learning_curve"]) == {}
    assert "100.0%" not in str(frame(scene, ["prediction"])["views"])  # it gives no probabilities
    assert "C = 1" in str(contest.entry("mine", scene_of("compare", n=60)))


def test_a_students_knn_is_told_its_line_and_then_matches_ours(load):
    source = example("my_knn")
    load(source, "unfinished")
    [said] = messages(scene_of("unfinished"), ["scores"]).values()
    assert "line 8" in said
    assert "write the Euclidean distance" in said
    assert messages(scene_of("compare", n=60), ["knn", "unfinished", "ranking"]).keys() == {"unfinished"}

    for blank, line in FILLED_IN.items():
        source = source.replace(blank, line)
    load(source)
    pair = Pair(scene_of("mine", n=60, k=3, pin="page=knn&data=moons&n=60&k=3"))
    np.testing.assert_array_equal(*pair.surfaces())


def test_a_regressor_with_whole_numbers_and_none(load):
    load(
        "from sklearn.neighbors import KNeighborsRegressor\nestimator = KNeighborsRegressor()\n"
        "param_grid = {'weights': [None, 'distance'], 'n_neighbors': range(1, 6)}"
    )
    scene = scene_of("mine", n_neighbors=2, weights="None")
    X, y, train = scene.split.rows, scene.source.target, scene.split.train
    expected = KNeighborsRegressor(2).fit(X[train], y[train]).predict(X)
    np.testing.assert_allclose(scene.model.answer(X), expected)
    assert "predicts numbers" in messages(scene.but(data="iris"), ["scores"])["scores"]


def test_a_students_constructor_runs_again_and_their_draws_are_seeded(load, tmp_path):
    (tmp_path / "beside_mine.py").write_text("from numpy.random import rand")
    load(
        "from beside_mine import rand\n"
        "class Guess:\n"
        "    def __init__(self, k): self.k, self.twice = k, 2 * k\n"
        "    def fit(self, X, y): self.drawn = rand()\n"
        "    def predict(self, X): return [self.twice + self.drawn] * len(X)\n"
        "estimator, param_grid = Guess(1), {'k': [1, 5, 0.0316227766]}"
    )
    fits = [scene_of("mine", data="sine", k=k).model.fitted_ for k in ("5", "0.03162")]
    assert [(fit.twice, type(fit.k)) for fit in fits] == [(10, int), (0.0632455532, float)]
    assert fits[0].drawn == fits[1].drawn


def test_a_model_needs_no_slider(load):
    load(MEAN.format("[self.mean] * len(X)"))
    scene = scene_of("mine", data="sine")
    assert scene.scores[0].score == pytest.approx([0])
    assert messages(scene, ["scores", "boundary", "predicted"]) == {}
    assert "<html" in offline_page(scene)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("[0]", "shape"),
        ("[7] * len(X)", "classes are"),
        ("X[:, 0] / 0 * 0", "finite"),
        ("exit()", "line 6"),
        ("['yes'] * len(X)", "classes as 0"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_wrong_answer_is_named(load, answer, said):
    load(MEAN.format(answer))
    assert said in messages(scene_of("mine"), ["scores"])["scores"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = 1\nestimator = (", "line 2"),
        ("import no_such_library", "line 1"),
        ("from sklearn.svm import SVC\nestimator = SVC", "an object with fit"),
        (MEAN.format(0) + "param_grid = {'k': 3}", "list of values"),
        (MEAN.format(0) + "param_grid = {'k': [3]}", "no parameter"),
        (MEAN.format(0) + "estimator.seed = 1\nparam_grid = {'seed': [1, 2]}", "seed"),
    ],
)
def test_a_file_that_cannot_be_used_has_a_page_that_says_why(load, source, said):
    page = load(source)
    [problem] = page.draw.args
    assert not isinstance(page, Algorithm)
    assert isinstance(problem, Problem)
    assert said in text.Text("en").problem(problem)


@pytest.mark.parametrize("name", ["knn", "score", "lab", "my model"])
def test_a_name_that_cannot_be_a_page_is_refused_at_the_start(load, name):
    with pytest.raises(SystemExit, match="Rename"):
        load(example("svm"), name)
