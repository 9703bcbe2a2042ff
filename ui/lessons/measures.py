"""What a lesson or a challenge may ask of a scene. Each answer is read from that scene's real model."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.scoring import predictions_of
from ui.digits import places
from ui.lessons import spread
from ui.scene import Scene
from ui.text import exact, fixed, number, percent
from ui.views.logistic import why


class Measure(NamedTuple):
    read: Callable[[Scene, str], Any]  # takes the scene, and the class, feature or setting that `of` names
    word: Callable[[Scene, Any], str]

    def compared(self, scene: Scene, value: float, bound: float) -> tuple[str, str]:
        """A value and its goal's bound, with the digits that show which is the larger."""
        if math.isclose(value, bound, abs_tol=1e-12):
            value = bound
        usual = self.word(scene, value)
        if not math.isfinite(value):
            return usual, self.word(scene, bound)
        scale, unit = (100, "%") if usual.endswith("%") else (1, "")
        style = places(len(usual.removesuffix("%").partition(".")[2]))
        value, bound = scale * value, round(scale * bound, 10)
        whole = style(bound) if style.rounded(bound) == bound else exact(bound)
        return style.apart(round(value, 10), bound)(value) + unit, whole + unit


def _score(scene: Scene, value: float) -> str:
    return percent(value) if scene.classifies else fixed(value, 2)


def _share(_: Scene, value: float) -> str:
    return percent(value)


def _whole(_: Scene, value: float) -> str:
    return exact(value)


def _places(count: int) -> Callable[[Scene, float], str]:
    return lambda _, value: fixed(value, count)


def _label(scene: Scene, name: str) -> int:
    return scene.source.classes.index(name)


def _feature(scene: Scene, name: str) -> int:
    return scene.split.columns.names.index(name)


def _at_query(scene: Scene) -> Any:
    return scene.model.answer(scene.query_row[None])[0]


def _neighbours(scene: Scene) -> Any:
    return scene.model.neighbours(scene.query_row)


def _votes(scene: Scene, of: str) -> int:
    rows = scene.split.train[_neighbours(scene).rows]
    return int((scene.split.dataset.target[rows] == _label(scene, of)).sum())


def _recall(scene: Scene, of: str) -> float:
    test, label = scene.scores[1], _label(scene, of)
    return float(
        np.mean(test.predictions[scene.position][scene.split.dataset.target[test.kept] == label] == label)
    )


def _rival(scene: Scene, of: str) -> Any:
    return why.with_outlier(scene)[2][of == "sigmoid"]


def _candidate(scene: Scene, of: str) -> Any:
    return scene.model.working(0).candidates[_feature(scene, of)]


def _round(scene: Scene) -> Any:
    return scene.model.working(scene["rounds"] - 1)


def _left_out(scene: Scene) -> Any:
    return scene.model.bootstrap_counts(scene["member"] - 1) == 0


MEASURES: dict[str, Measure] = {
    # Any page
    "setting": Measure(lambda scene, of: scene[of], _whole),
    "rows": Measure(lambda scene, _: len(scene.split.rows), _whole),
    "features": Measure(lambda scene, _: scene.n_features, _whole),
    "train_rows": Measure(lambda scene, _: len(scene.split.train), _whole),
    "test_rows": Measure(lambda scene, _: len(scene.split.test), _whole),
    "deviation": Measure(
        lambda scene, of: scene.split.rows[scene.split.train, _feature(scene, of)].std(),
        lambda _, value: number(value, 3),
    ),
    "train": Measure(lambda scene, _: scene.scores[0].score[scene.position], _score),
    "test": Measure(lambda scene, _: scene.scores[1].score[scene.position], _score),
    "test_right": Measure(
        lambda scene, _: len(scene.split.test) - scene.scores[1].error[scene.position], _whole
    ),
    "recall": Measure(_recall, _share),
    "best": Measure(lambda scene, _: scene.positions[scene.scores[1].score.argmax()], _whole),
    "answer": Measure(lambda scene, _: int(predictions_of(scene.model, _at_query(scene))), Scene.class_name),
    "share": Measure(lambda scene, of: _at_query(scene)[_label(scene, of)], _share),
    # Logistic regression; for the first two, `of` is "line" or "sigmoid"
    "crossing": Measure(lambda scene, of: _rival(scene, of).crossing, _places(2)),
    "height_at_outlier": Measure(
        lambda scene, of: _rival(scene, of).y(np.array([scene["outlier"]]))[0], _places(2)
    ),
    "a0": Measure(lambda scene, _: scene.model.intercept_[0], _places(4)),
    "a1": Measure(lambda scene, _: scene.model.coef_[0, 0], _places(4)),
    "log_likelihood": Measure(lambda scene, _: scene.model.path_.log_likelihood[-1], _places(3)),
    "iterations": Measure(lambda scene, _: scene.model.n_iter_, _whole),
    # KNN
    "votes": Measure(_votes, _whole),
    "distance": Measure(lambda scene, _: _neighbours(scene).distances[-1], lambda _, value: number(value, 3)),
    "test_if_scaled_first": Measure(lambda scene, _: spread.score_if_scaled_first(scene), _score),
    "splits": Measure(lambda _, __: spread.SPLITS, _whole),
    "median_over_splits": Measure(lambda scene, _: np.median(spread.at_present(scene)), _score),
    "splits_as_low": Measure(lambda scene, _: spread.splits_as_low(scene), _whole),
    "splits_helped_by_scaling": Measure(lambda scene, _: spread.splits_helped(scene), _whole),
    "splits_where_best": Measure(lambda scene, _: spread.times_best(scene)[scene.position], _whole),
    # Trees; gain and its ratio are those of ID3 and C4.5, at the root
    "leaves": Measure(lambda scene, _: scene.model.get_n_leaves(), _whole),
    "depth": Measure(lambda scene, _: scene.model.get_depth(), _whole),
    "root": Measure(lambda scene, _: int(scene.model.tree_.feature[0]), Scene.feature_name),
    "root_impurity": Measure(lambda scene, _: scene.model.working(0).own.impurity[0], _places(3)),
    "root_fall": Measure(
        lambda scene, _: max(own.gains.max() for own in scene.model.working(0).features), _places(3)
    ),
    "gain": Measure(lambda scene, of: _candidate(scene, of).gain, _places(3)),
    "gain_ratio": Measure(lambda scene, of: _candidate(scene, of).gain_ratio, _places(3)),
    # Forests
    "left_out": Measure(lambda scene, _: _left_out(scene).sum(), _whole),
    "left_out_share": Measure(lambda scene, _: _left_out(scene).mean(), _share),
    "left_out_expected": Measure(
        lambda scene, _: (1 - 1 / len(scene.split.train)) ** len(scene.split.train), _share
    ),
    "out_of_bag": Measure(lambda scene, _: scene.model.out_of_bag().score, _score),
    # AdaBoost's last round
    "weight_of_missed": Measure(
        lambda scene, _: _round(scene).weights_after[_round(scene).missed].sum(), _share
    ),
}
