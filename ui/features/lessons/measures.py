"""What a lesson or a challenge may ask of any scene. A page adds its own, in `Algorithm.measures`."""

import math

import numpy as np

from ui.engine.digits import places
from ui.engine.page import Measure
from ui.engine.scene import Scene
from ui.engine.text import exact
from ui.views.worded import score, share, three_digits, whole


def measure_of(scene: Scene, name: str) -> Measure:
    return scene.algorithm.measures.get(name) or MEASURES[name]


def compared(measure: Measure, scene: Scene, value: float, bound: float) -> tuple[str, str]:
    """A value and its goal's bound, with the digits that show which is the larger."""
    if math.isclose(value, bound, abs_tol=1e-12):
        value = bound
    usual = measure.word(scene, value)
    if not math.isfinite(value):
        return usual, measure.word(scene, bound)
    scale, unit = (100, "%") if usual.endswith("%") else (1, "")
    style = places(len(usual.removesuffix("%").partition(".")[2]))
    value, bound = scale * value, round(scale * bound, 10)
    whole = style(bound) if style.rounded(bound) == bound else exact(bound)
    return style.apart(round(value, 10), bound)(value) + unit, whole + unit


def _deviation(scene: Scene, of: str) -> float:
    return float(scene.split.rows[scene.split.train, scene.split.columns.names.index(of)].std())


def _recall(scene: Scene, of: str) -> float:
    test, label = scene.scores[1], scene.source.classes.index(of)
    return float(
        np.mean(test.predictions[scene.position][scene.split.dataset.target[test.kept] == label] == label)
    )


MEASURES = {
    "setting": Measure(lambda scene, of: scene[of], whole),
    "rows": Measure(lambda scene, _: len(scene.split.rows), whole),
    "features": Measure(lambda scene, _: scene.n_features, whole),
    "train_rows": Measure(lambda scene, _: len(scene.split.train), whole),
    "test_rows": Measure(lambda scene, _: len(scene.split.test), whole),
    "deviation": Measure(_deviation, three_digits),
    "train": Measure(lambda scene, _: scene.scores[0].score[scene.position], score),
    "test": Measure(lambda scene, _: scene.scores[1].score[scene.position], score),
    "test_right": Measure(
        lambda scene, _: len(scene.split.test) - scene.scores[1].error[scene.position], whole
    ),
    "recall": Measure(_recall, share),
    "best": Measure(lambda scene, _: scene.positions[scene.scores[1].score.argmax()], whole),
    "answer": Measure(lambda scene, _: scene.query_class, Scene.class_name),
    "share": Measure(lambda scene, of: scene.query_answer[scene.source.classes.index(of)], share),
}
