import numpy as np
import pytest

from core import KNNClassifier, TreeClassifier
from core.data import builtin, synthetic
from core.data.disturb import Disturbance, disturb
from core.data.split import split_rows


def split_of(name):
    data = synthetic.generate(name, 300, 0.3, 0) if name in synthetic.NAMES else builtin.load(name)
    return split_rows(data, 0.3, 0)


def answers(model, split):
    return split.fit(model).answer(split.rows[split.test])


@pytest.mark.parametrize("name", ["moons", "iris", "hills"])
def test_a_share_of_training_labels_flips_and_more_adds_to_fewer(name):
    clean = split_of(name)
    few, many = (
        set(np.flatnonzero(disturb(clean, Disturbance(flip=share)).dataset.target != clean.dataset.target))
        for share in (0.2, 0.4)
    )
    assert (len(few), len(many)) == (round(0.2 * len(clean.train)), round(0.4 * len(clean.train)))
    assert few < many <= set(clean.train)


def test_a_unit_changes_knn_but_not_a_tree_or_standardised_knn():
    clean = split_of("moons")
    scaled = disturb(clean, Disturbance(unit=1000, unit_of=1))
    np.testing.assert_allclose(scaled.rows, clean.rows * [1, 1000])
    assert (answers(KNNClassifier(), scaled) != answers(KNNClassifier(), clean)).any()
    for model in (TreeClassifier(max_depth=4), KNNClassifier(standardize=True)):
        np.testing.assert_array_equal(answers(model, scaled), answers(model, clean))


def test_a_quarter_turn_is_anticlockwise_and_skips_categories():
    clean = split_of("penguins")
    before, after = clean.rows, disturb(clean, Disturbance(turn=90)).rows
    x, y = before[:, 1:3].T
    np.testing.assert_allclose(after[:, 1], np.nanmean(x) - (y - np.nanmean(y)), atol=1e-3)
    np.testing.assert_allclose(after[:, 2], np.nanmean(y) + (x - np.nanmean(x)), atol=1e-3)
    np.testing.assert_array_equal(np.delete(after, [1, 2], 1), np.delete(before, [1, 2], 1))


def test_another_noise_column_leaves_the_earlier_ones_alone():
    one, two = (disturb(split_of("moons"), Disturbance(extra=count)) for count in (1, 2))
    assert two.columns.names == ("x1", "x2", "z1", "z2")
    np.testing.assert_array_equal(two.rows[:, :3], one.rows)
    assert disturb(two, Disturbance(extra=1)).columns.names[-1] == "zz1"


def test_unbalancing_thins_the_last_class_on_each_side_and_moves_no_row():
    clean = split_of("blobs")
    thin = disturb(clean, Disturbance(rare=0.8))
    for before, after in ((clean.train, thin.train), (clean.test, thin.test)):
        *others, last = np.bincount(clean.dataset.target[before])
        assert list(np.bincount(thin.dataset.target[after])) == [*others, last - round(0.8 * last)]
        assert set(map(tuple, thin.rows[after])) < set(map(tuple, clean.rows[before]))
    assert not thin.is_sample
