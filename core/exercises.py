"""Seeded exercises for pencil and paper, each with the real model that works it.

Numbers are drawn again until no answer rests on a tie-break.
"""

from dataclasses import dataclass

import numpy as np

from core.adaboost import AdaBoostClassifier, AdaBoostRound
from core.arrays import Floats, Ints
from core.knn import KNNClassifier
from core.logistic import LogisticRegression
from core.trees.cart_model import TreeClassifier
from core.trees.cart_working import stump_errors
from core.trees.working import Candidates, Working


@dataclass(frozen=True)
class Vote:
    points: Floats
    labels: Ints
    query: Floats
    euclidean: KNNClassifier  # both have every point as a neighbour
    manhattan: KNNClassifier


def vote(seed: int) -> Vote:
    """Seven points on a grid. No two are equally far away in a straight line."""
    random = np.random.default_rng([seed, 0])
    while True:
        points, labels = random.integers(0, 10, (7, 2)).astype(float), random.permutation(7) % 2
        query = random.integers(3, 7, 2).astype(float)
        euclidean, manhattan = (KNNClassifier(len(points), p=p).fit(points, labels) for p in (2, 1))
        straight, by_streets = (model.neighbours(query).distances for model in (euclidean, manhattan))
        if np.diff(straight, prepend=0).min() > 1e-9 and by_streets[2] < by_streets[3]:
            return Vote(points, labels, query, euclidean, manhattan)


@dataclass(frozen=True)
class Gain:
    features: Floats  # 0 or 1
    labels: Ints
    gini: Working
    entropy: Working


def gain(seed: int) -> Gain:
    """Ten rows and two yes-or-no features, of which one is clearly the better by both measures."""
    random = np.random.default_rng([seed, 1])
    while True:
        *columns, labels = (random.permutation(10) < random.integers(4, 7) for _ in range(3))
        features = np.column_stack(columns).astype(float)
        gini, entropy = (
            TreeClassifier(criterion=criterion, max_depth=1).fit(features, labels).working(0)
            for criterion in ("gini", "entropy")
        )
        gains = np.array([[own.gains[0] for own in working.features] for working in (gini, entropy)])
        leads = gains[:, 0] - gains[:, 1]
        if 0.01 < gains.min() <= gains.max() < 0.7 and (leads.min() > 0.04 or leads.max() < -0.04):
            return Gain(features, labels.astype(np.int64), gini, entropy)


@dataclass(frozen=True)
class Sigmoid:
    x: Floats
    labels: Ints
    model: LogisticRegression  # held at the given coefficients


def sigmoid(seed: int) -> Sigmoid:
    """Four rows on both sides of the boundary and none on it, with every z a multiple of ½."""
    random = np.random.default_rng([seed, 2])
    slope, boundary = random.choice([-1.0, -0.5, 0.5, 1.0]), random.integers(3, 9)
    offsets = np.sort([side * size for side in (-1, 1) for size in random.permutation(3)[:2] + 1])
    x, labels = (boundary + offsets).astype(float), (slope * offsets > 0).astype(np.int64)
    labels[random.integers(1, 3)] ^= 1  # one mistake, to show what it costs
    model = LogisticRegression(start=(-slope * boundary, slope), max_iter=0).fit(x[:, None], labels)
    return Sigmoid(x, labels, model)


@dataclass(frozen=True)
class Boost:
    x: Floats
    signs: Ints
    round: AdaBoostRound
    cuts: Candidates
    chosen: int  # among `cuts`


def boost(seed: int) -> Boost:
    """Ten points on a line. One stump alone makes the fewest mistakes, and it is the one that Gini picks."""
    random = np.random.default_rng([seed, 3])
    x = np.arange(1.0, 11.0)
    while True:
        signs = np.where(random.permutation(10) < random.integers(4, 7), 1, -1)
        first = AdaBoostClassifier(1).fit(x[:, None], signs).working(0)
        root = first.learner.working(0)
        if root.chosen and 0.05 < first.error < 0.35:
            cuts, chosen = root.features[0], root.chosen[1]
            if np.flatnonzero(stump_errors(cuts) < first.error + 0.05).tolist() == [chosen]:
                return Boost(x, signs, first, cuts, chosen)
