"""How much a forest's answers depend on its training sample: bias, variance and the trees' correlation.

A few trees are grown on each of many samples. With σ² the variance of one tree's answer at a point, and ρ
the correlation between two trees grown on the same sample, the mean of B trees has

    variance = ρσ² + (1 − ρ)σ² / B          expected squared error = bias² + variance

A vote is 1 for its class and 0 for the rest, and squares are summed over the classes and halved. One tree's
squared error is then its error rate.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from core.arrays import Floats
from core.data.dataset import Dataset
from core.data.split import Split
from core.forest import Forest
from core.scoring import predictions_of
from core.work import checkpoint

SAMPLES = 20
TREES_PER_SAMPLE = 5


@dataclass(frozen=True)
class Spread:
    """One entry per depth, each a mean over the probe points."""

    squared_bias: Floats  # includes whatever noise the probes' targets have
    shared: Floats  # ρσ²: the variance that comes from the sample, which no number of trees removes
    own: Floats  # (1 − ρ)σ²: the variance that comes from a tree's own random draws

    def variance(self, n_trees: ArrayLike) -> Floats:
        """Of a forest's mean. A column of sizes gives (sizes, depths)."""
        return np.asarray(self.shared + self.own / np.asarray(n_trees))

    @property
    def correlation(self) -> Floats:
        """ρ; NaN where the trees never vary."""
        total = self.variance(1)
        return np.asarray(self.shared / np.where(total > 0, total, np.nan))


def redrawn(split: Split, seed: int) -> Split:
    """A table's stand-in for a new sample: its training rows, drawn with replacement."""
    places = np.random.default_rng(seed).integers(len(split.train), size=len(split.train))
    return Split.of(split.dataset, split.train[np.sort(places)], split.test)


def spread(forest: Forest, samples: Iterable[Split], probes: Dataset, depths: Sequence[int]) -> Spread:
    """Measure trees like those of `forest`, at each of the ascending `depths`, on two or more samples."""

    def as_numbers(targets: ArrayLike) -> Floats:
        column = np.asarray(targets)[..., None]
        return (column == np.arange(len(probes.classes))) / np.sqrt(2) if probes.classes else column

    def mean_square(squares: Floats) -> Floats:
        return np.asarray(squares.sum(axis=-1).mean(axis=-1))

    means, within = [], []
    for seed, sample in enumerate(samples):
        checkpoint(seed / SAMPLES)
        few = clone(forest).set_params(n_estimators=TREES_PER_SAMPLE, max_depth=None, random_state=seed)
        rows = sample.fit(few).encode(probes.features)
        # A tree with a depth limit is the unlimited tree cut short, so one fit answers every depth.
        trees = map(few.member, range(TREES_PER_SAMPLE))
        answers = as_numbers([predictions_of(tree, tree.staged_answers(rows, depths)) for tree in trees])
        means.append(answers.mean(axis=0))
        within.append(mean_square((answers - answers[0]).var(axis=0, ddof=1)))

    own, between = np.mean(within, axis=0), mean_square((np.array(means) - means[0]).var(axis=0, ddof=1))
    off_target = mean_square((np.mean(means, axis=0) - as_numbers(probes.target)) ** 2)
    # A mean of few trees, or of few samples, still wobbles. That known share is taken off each estimate.
    return Spread(
        squared_bias=np.maximum(off_target - between / len(means), 0),
        shared=np.maximum(between - own / TREES_PER_SAMPLE, 0),
        own=own,
    )
