import numpy as np
import pytest

from core import ForestClassifier, ForestRegressor, resampling
from core.data.split import split_rows
from core.data.synthetic import generate


def samples(name, count, first=0):
    return [split_rows(generate(name, 60, 0.3, seed), 0, 0) for seed in range(first, first + count)]


def test_five_trees_foretell_the_bias_and_variance_of_whole_forests():
    probes = generate("sine", 100, 0, 999)
    measured = resampling.spread(ForestRegressor(), samples("sine", 60), probes, [1, 6])
    for place, depth in enumerate([1, 6]):
        answers = np.array(
            [
                sample.fit(ForestRegressor(30, max_depth=depth, random_state=seed)).predict(probes.features)
                for seed, sample in enumerate(samples("sine", 60))
            ]
        )
        assert measured.variance(30)[place] == pytest.approx(answers.var(axis=0, ddof=1).mean(), rel=0.15)
        total = measured.squared_bias + measured.variance(30)
        assert total[place] == pytest.approx(((answers - probes.target) ** 2).mean(), rel=0.1)
    assert measured.squared_bias[0] > 10 * measured.squared_bias[1]


def test_for_classes_one_trees_squared_error_is_its_error_rate():
    probes, drawn = generate("blobs", 90, 0.3, 999), samples("blobs", 8)
    measured = resampling.spread(ForestClassifier(), drawn, probes, [3])
    wrong = []
    for seed, sample in enumerate(drawn):
        forest = sample.fit(ForestClassifier(resampling.TREES_PER_SAMPLE, max_depth=3, random_state=seed))
        wrong.append(forest.votes(forest.encode(probes.features)) != probes.target)
    assert measured.squared_bias + measured.variance(1) == pytest.approx([np.mean(wrong)])


def test_drawing_fewer_features_lowers_the_correlation():
    probes, drawn = generate("moons", 200, 0.3, 999), samples("moons", 20)
    bagged, drawing = (
        resampling.spread(ForestClassifier(max_features=count, features_per="tree"), drawn, probes, [9])
        for count in (2, 1)
    )
    assert 0 < drawing.correlation[0] < bagged.correlation[0] < 1
