"""A booster's mean loss after every round, on any rows of a split."""

import numpy as np

from core.arrays import Floats, Ints
from core.boosting.booster import Booster
from core.data.split import Split
from core.model import Classifier
from core.scoring import ANSWERS_AT_ONCE
from core.work import checkpoint


def loss_by_round(model: Booster, split: Split, rows: Ints) -> Floats:
    """NaN without rows. A row of a class that training never saw has no finite loss, and is left out."""
    targets, rounds = split.dataset.target[rows], range(1, model.n_estimators + 1)
    if isinstance(model, Classifier):
        known = np.isin(targets, model.classes_)
        rows, targets = rows[known], np.searchsorted(model.classes_, targets[known])
    losses = np.full(len(rounds), 0.0 if len(rows) else np.nan)
    size = max(ANSWERS_AT_ONCE // (len(rounds) * max(len(split.dataset.classes), 1)), 1)
    for start in range(0, len(rows), size):
        checkpoint(start / len(rows))
        some = slice(start, start + size)
        losses += (
            model.staged_loss(split.rows[rows[some]], targets[some], rounds) * len(rows[some]) / len(rows)
        )
    return losses
