"""Scores over many train/test splits, and whether a difference between two models is more than luck."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit
from sklearn.base import clone

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.disturb import Disturbance, disturb
from core.data.split import LIVE_ROWS, split_rows
from core.model import Model
from core.scoring import sweep_scores
from core.work import subtask

CONFIDENCE = 0.95


def scores_over_splits(
    models: Sequence[Model],
    dataset: Dataset,
    test_share: float,
    seeds: Sequence[int],
    values: Sequence[int],
    most: int | None = LIVE_ROWS,
    disturbance: Disturbance | None = None,
) -> Floats:
    """(models, seeds, values) test scores. Each model is fitted once a seed, at the last of the ascending
    `values` of its swept parameter, and every model meets the same splits."""
    full_fits = [clone(model).set_params(**{model.swept: values[-1]}) for model in models]
    scores = np.empty((len(models), len(seeds), len(values)))
    for turn, seed in enumerate(seeds):
        with subtask(turn, len(seeds)):
            split = disturb(split_rows(dataset, test_share, seed, most), disturbance or Disturbance())
            for index, full_fit in enumerate(full_fits):
                with subtask(index, len(models)):
                    fitted = split.fit(clone(full_fit))
                    scores[index, turn] = sweep_scores(fitted, split, split.test, values).score
    return scores


@dataclass(frozen=True)
class Difference:
    """B's score minus A's."""

    mean: float
    low: float  # the confidence interval of the mean
    high: float
    p: float  # two-sided
    wins: int  # the splits on which B scored higher
    losses: int

    @property
    def is_clear(self) -> bool:
        return self.p < 1 - CONFIDENCE


def paired_difference(a: Floats, b: Floats, n_train: int, n_test: int) -> Difference:
    """Nadeau and Bengio's corrected resampled t-test, on two models' scores over the same J splits:

        t = mean(d) / √((1/J + n_test/n_train) · var(d)),  d = b − a,  with J − 1 degrees of freedom.

    The splits share rows. Without n_test/n_train, enough of them would make any difference look real.
    """
    d = (b - a).round(12)
    mean, freedom = float(d.mean()), len(d) - 1
    error = math.sqrt((1 / len(d) + n_test / n_train) * d.var(ddof=1))
    p = float(2 * stdtr(freedom, -abs(mean) / error)) if error else float(mean == 0)
    reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * error
    return Difference(mean, mean - reach, mean + reach, p, int((d > 0).sum()), int((d < 0).sum()))
