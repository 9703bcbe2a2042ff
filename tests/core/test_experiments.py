import math
from dataclasses import replace

import numba
import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core import KNNClassifier, KNNRegressor, LogisticRegression
from core.data.builtin import load
from core.data.dataset import Dataset
from core.data.split import Split, split_rows
from core.data.synthetic import generate
from core.experiments import timing
from core.experiments.learning import learning_curve
from core.experiments.overlap import flips, overlap
from core.experiments.splits import paired_difference, scores_over_splits
from core.scoring import fold_rows
from core.work import Cancelled, Job, checkpoint, running, subtask


def test_scores_over_splits_are_scikit_learns():
    boston, seeds, ks = load("boston"), [0, 7, 33], [2, 5]
    found = scores_over_splits([KNNRegressor(), KNNRegressor(standardize=True)], boston, 0.25, seeds, ks)
    for turn, seed in enumerate(seeds):
        X, X_test, y, y_test = train_test_split(
            boston.features, boston.target, test_size=0.25, random_state=seed
        )
        for place, k in enumerate(ks):
            references = KNeighborsRegressor(k), make_pipeline(StandardScaler(), KNeighborsRegressor(k))
            expected = [model.fit(X, y).score(X_test, y_test) for model in references]
            assert found[:, turn, place] == pytest.approx(expected)


def test_the_corrected_test_is_the_paired_t_test_with_a_wider_error():
    a, b = np.random.default_rng(0).normal([[0.8], [0.82]], 0.03, (2, 30))
    plain, found = stats.ttest_rel(b, a), paired_difference(a, b, n_train=210, n_test=90)
    widening = math.sqrt(1 + 30 * 90 / 210)
    assert found.p == pytest.approx(2 * stats.t.sf(abs(plain.statistic) / widening, 29))
    low, high = plain.confidence_interval()
    assert found.high - found.low == pytest.approx((high - low) * widening)
    assert (found.wins, found.losses) == ((b > a).sum(), (b < a).sum())
    assert plain.pvalue < 0.05
    assert not found.is_clear


def test_a_difference_that_never_varies():
    scores = np.linspace(0.5, 0.9, 10)
    assert paired_difference(scores, scores, 70, 30).p == 1
    assert paired_difference(scores, scores + 0.1, 70, 30).is_clear


def test_a_learning_curve_ends_at_the_cross_validated_score_and_never_reads_a_test_row():
    split = split_rows(load("diabetes"), 0.3, 0, most=300)
    spoiled = split.dataset.target.copy()
    spoiled[split.test] = np.nan
    split = replace(split, dataset=replace(split.dataset, target=spoiled))
    found = learning_curve(KNNRegressor(5), split, [1, 5], seed=0)
    expected = cross_val_score(
        KNeighborsRegressor(5), split.rows, np.nan_to_num(spoiled), cv=fold_rows(split, 0)
    )
    assert found.sizes[-1] == 240
    assert found.held_out[:, -1, 1] == pytest.approx(expected)
    assert (found.train[..., 0] == 1).all()
    assert not np.isnan(found.held_out).any()


def test_a_sample_too_small_to_fit_leaves_a_gap():
    found = learning_curve(LogisticRegression(), split_rows(load("hours_pass"), 0, 0), [100], seed=0)
    assert np.isnan(found.held_out[:, 0]).any()
    assert not np.isnan(found.held_out[:, -1]).any()


def test_rows_are_matched_by_content():
    a = generate("moons", 40, 0.2, 0)
    order = np.arange(39, 0, -1)  # reversed, and without the first
    b = Dataset(a.features.iloc[order].reset_index(drop=True), a.target[order], "y", a.classes)
    split_a, split_b = (
        Split.of(a, np.arange(30), np.arange(30, 40)),
        Split.of(b, np.arange(5, 39), np.arange(5)),
    )
    found = overlap(a, b, split_a, split_b)
    assert not found.same_data
    assert found.in_a.tolist() == order.tolist()
    assert found.in_a[found.test].tolist() == [39, 38, 37, 36, 35]
    assert len(found.train) == 29
    assert overlap(a, a, split_a, split_a).same_data
    other = generate("moons", 40, 0.2, 1)
    assert not len(overlap(a, other, split_a, split_rows(other, 0.3, 0)).rows)


def test_flips():
    found = flips(np.array([0, 0, 0, 0, 0]), np.array([0, 1, 0, 1, 1]), np.array([0, 0, 1, 2, 1]))
    assert (found.mended.tolist(), found.broken.tolist(), found.still_wrong.tolist()) == ([1], [2], [3])


class Watching(Job):
    def __setattr__(self, name, value):
        if name == "progress":
            vars(self).setdefault("seen", []).append(value)
        super().__setattr__(name, value)


def test_nested_progress_only_rises():
    with running(Watching()) as job:
        scores_over_splits([KNNClassifier()] * 2, load("iris"), 0.3, range(5), [3])
    assert job.seen == sorted(job.seen)
    assert job.seen[-1] == pytest.approx(0.9)
    with running(job), subtask(1, 2), subtask(1, 4):
        checkpoint(0.5)
        assert job.progress == 0.5 + 0.5 * 1.5 / 4
        job.cancel()
        with pytest.raises(Cancelled):
            scores_over_splits([KNNClassifier()], load("iris"), 0.3, range(5), [3])


def test_a_fit_that_compiled_is_timed_again(monkeypatch):
    compiled, ticks = numba.njit(lambda: 1), iter([0, 9, 10, 11, 20, 22])

    class Compiling(KNNClassifier):
        def fit(self, X, y):
            compiled()
            return super().fit(X, y)

    monkeypatch.setattr(timing, "working_time", lambda: next(ticks))
    split = split_rows(load("iris"), 0.3, 0)
    assert timing.timed_fit(Compiling(), split)[1] == 1
    assert timing.timed_fit(Compiling(), split)[1] == 2
