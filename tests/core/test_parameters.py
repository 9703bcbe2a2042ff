import tomllib
from pathlib import Path

import numpy as np
import pytest

from core import C45Classifier, KNNClassifier, LogisticRegression
from core.problem import Problem

LOCALES = Path(__file__).parents[2] / "assets" / "locales"
X, Y = [[0], [1]], [0, 1]


@pytest.mark.parametrize(
    ("kind", "name", "value", "allowed"),
    [
        (KNNClassifier, "n_neighbors", 2.5, "∞"),
        (KNNClassifier, "weights", "other", "uniform, distance"),
        (LogisticRegression, "l2", -1, "1e+50"),
        (C45Classifier, "confidence", 0.0, "0.5"),
    ],
)
def test_a_refusal_names_the_parameter_what_is_allowed_and_what_was_given(kind, name, value, allowed):
    with pytest.raises(Problem) as caught:
        kind(**{name: value}).fit(X, Y)
    texts = [str(caught.value)]
    for lang in "en", "zh":
        wording = tomllib.loads((LOCALES / lang / "parameters.toml").read_text("utf-8"))["problem"]
        texts.append(wording[caught.value.code].format(**caught.value.facts))
    assert all(name in text and allowed in text and str(value) in text for text in texts)


@pytest.mark.parametrize(
    "model",
    [KNNClassifier(10**12, p=np.inf), C45Classifier(confidence=0.5), C45Classifier(confidence=1e-12)],
    ids=repr,
)
def test_the_ends_of_a_range_are_accepted(model):
    assert len(model.fit(X, Y).predict(X)) == 2
