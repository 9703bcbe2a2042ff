"""Scores at every position of a model's main slider, from one fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.model_selection import KFold, StratifiedKFold

from core.arrays import Bools, Floats, Ints
from core.data.split import Split
from core.model import Classifier, Model
from core.problem import Problem
from core.work import checkpoint, subtask

FOLDS = 5
ANSWERS_AT_ONCE = 4_000_000
ROWS_KEPT = 1_500  # of each side of the split: as many as a plot can usefully show


@dataclass(frozen=True)
class Scores:
    """One entry per swept value. A score that does not exist, such as R² of one row, is NaN."""

    score: Floats  # accuracy, or R²
    error: Floats  # the number of mistakes, or RMSE
    kept: Ints  # the rows whose predictions are kept
    predictions: NDArray[Any]  # (values, kept rows)


def predictions_of(model: Model, answers: Floats) -> NDArray[Any]:
    return model.classes_[model.decide(answers)] if isinstance(model, Classifier) else answers


def kept_rows(count: int) -> Bools:
    """Which of a side's rows are plotted."""
    keep = np.zeros(count, bool)
    keep[np.random.default_rng(0).permutation(count)[:ROWS_KEPT]] = True
    return keep


def sweep_scores(model: Model, split: Split, rows: Ints, values: Sequence[int]) -> Scores:
    """Score `model.at(value)` on the given rows, for each of the ascending `values`."""
    n_classes = len(split.dataset.classes)
    truth = split.dataset.target[rows]
    keep = kept_rows(len(rows))
    kept = [np.empty((len(values), 0), np.int16 if n_classes else np.float64)]
    loss = np.zeros(len(values))
    size = max(ANSWERS_AT_ONCE // (len(values) * max(n_classes, 1)), 1)
    for start in range(0, len(rows), size):
        checkpoint(start / len(rows))
        batch = slice(start, start + size)
        predicted = predictions_of(model, model.staged_answers(split.rows[rows[batch]], values))
        loss += (predicted != truth[batch] if n_classes else (predicted - truth[batch]) ** 2).sum(axis=1)
        kept.append(predicted[:, keep[batch]].astype(kept[0].dtype))

    undefined = np.full(len(values), np.nan)
    if not len(rows):
        score = error = undefined
    elif n_classes:
        score, error = 1 - loss / len(rows), loss
    else:
        score = 1 - loss / (len(rows) * truth.var()) if np.ptp(truth) else undefined
        error = np.sqrt(loss / len(rows))
    return Scores(score, error, rows[keep], np.hstack(kept))


def fold_rows(split: Split, seed: int) -> list[tuple[Ints, Ints]]:
    """Each fold's rows to fit and rows to score. All are training rows, so the test rows stay unseen.

    The copies of a row that was drawn more than once stay together, or a fold would score what it had fitted.
    """
    places, distinct = pd.factorize(split.train)
    truth = split.dataset.target[distinct]
    needed = FOLDS if split.dataset.classes else 2 * FOLDS  # R² needs two rows in a fold
    if len(truth) < needed:
        message = f"Cross-validation needs {needed} training rows; there are {len(truth)}."
        raise Problem("too_few_to_cross_validate", message, needed=needed, rows=len(truth))
    stratify = split.dataset.classes and np.unique(truth, return_counts=True)[1].min() >= FOLDS
    folds = (StratifiedKFold if stratify else KFold)(FOLDS, shuffle=True, random_state=seed)
    held = (np.isin(places, held_out) for _, held_out in folds.split(truth, truth))
    return [(split.train[~held_out], split.train[held_out]) for held_out in held]


def cross_validate(model: Model, split: Split, values: Sequence[int], seed: int) -> Floats:
    """(folds, values) scores."""
    scores = []
    for index, (inside, held_out) in enumerate(fold_rows(split, seed)):
        with subtask(index, FOLDS):
            fold = Split.of(split.dataset, inside, held_out)
            scores.append(sweep_scores(fold.fit(clone(model)), fold, fold.test, values).score)
    return np.array(scores)
