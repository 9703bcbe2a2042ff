"""A learning curve: the score as the model is given more rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from core.arrays import Floats, Ints
from core.data.split import Split
from core.model import Model
from core.problem import Problem
from core.scoring import FOLDS, fold_rows, sweep_scores
from core.work import subtask

SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0)


@dataclass(frozen=True)
class LearningCurve:
    """Scores are (folds, sizes, values), and NaN where the model cannot be fitted to so few rows."""

    sizes: Ints
    train: Floats
    held_out: Floats


def learning_curve(model: Model, split: Split, values: Sequence[int], seed: int) -> LearningCurve:
    """In each fold, fit to ever more of its rows. A larger sample holds every smaller one."""
    folds = fold_rows(split, seed)
    largest = min(len(inside) for inside, _ in folds)
    sizes = np.unique(np.maximum(np.round(np.array(SHARES) * largest), 2).astype(np.int64))
    train, held_out = np.full((2, FOLDS, len(sizes), len(values)), np.nan)
    random = np.random.default_rng(seed)
    for fold, (inside, outside) in enumerate(folds):
        shuffled = random.permutation(inside)
        for place, size in enumerate(sizes):
            with subtask(fold * len(sizes) + place, FOLDS * len(sizes)), suppress(Problem):
                sample = Split.of(split.dataset, shuffled[:size], outside)
                fitted = sample.fit(clone(model))
                train[fold, place] = sweep_scores(fitted, sample, sample.train, values).score
                held_out[fold, place] = sweep_scores(fitted, sample, sample.test, values).score
    return LearningCurve(sizes, train, held_out)
