"""KNN: a row gets the vote, or the mean, of the k training rows that are nearest to it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints
from core.embedding import Embedding
from core.knn.finder import Finder
from core.knn.minkowski import LANES
from core.knn.search import Ballot
from core.model import Classifier, Model, Plane, Regressor, Table
from core.problem import Problem
from core.work import THREADS

# Rounds a vote's weight to 2⁻⁴³, so that classes with equal weights tie exactly whatever their order.
_VOTE_ROUNDER = 512.0
_OUTLINE_POINTS = 120  # a multiple of 8, so that the corners of the diamond and of the square are among them
_STAGED_NEIGHBOURS = 1 << 21  # how many neighbours a sweep holds at a time


@dataclass(frozen=True)
class Neighbours:
    rows: Ints  # training rows, nearest first
    distances: Floats  # between standardised rows, if the model standardises
    weights: Floats  # they sum to 1
    tied_out: int  # how many later rows are exactly as far away as the k-th


class _KNN(Model):
    swept = "n_neighbors"

    embedding_: Embedding
    k_: int  # the k in use: n_neighbors, or the number of training rows if that is smaller

    def __init__(
        self, n_neighbors: int = 5, p: float = 2, weights: str = "uniform", standardize: bool = False
    ) -> None:
        self.n_neighbors = n_neighbors
        self.p = p
        self.weights = weights
        self.standardize = standardize

    def answer(self, rows: Floats) -> Floats:
        return self._shaped(self._finder.answers(rows, self.k_, self._ballot, self._outputs))

    def answer_plane(self, plane: Plane) -> Floats:
        return self._shaped(self._finder.plane_answers(plane, self.k_, self._ballot, self._outputs))

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        ks = np.minimum(values, len(self._ballot.slots))
        stages = np.searchsorted(ks, np.arange(ks[-1]), side="right")  # where each rank first has a vote
        answers = np.empty((len(ks), len(rows), self._outputs))
        step = max(_STAGED_NEIGHBOURS // int(ks[-1]), LANES)
        for start in range(0, len(rows), step):
            neighbours, distances, _ = self._finder.nearest(rows[start : start + step], int(ks[-1]))
            weights, part = self._weigh(distances), answers[:, start : start + step]
            queries = np.arange(len(neighbours))[:, None]
            places = (stages * len(queries) + queries) * self._outputs + self._ballot.slots[neighbours]
            votes = np.bincount(
                places.ravel(), (weights * self._ballot.values[neighbours]).ravel(), part.size
            )
            np.cumsum(votes.reshape(part.shape), axis=0, out=part)
            part /= weights.cumsum(axis=1).T[ks - 1, :, None]
        return self._shaped(answers)

    def at(self, value: int) -> Self:
        model = copy(self)
        model.n_neighbors = value
        model._check_parameters()
        model.k_ = min(int(value), len(self._ballot.slots))
        return model

    def neighbours(self, row: Floats) -> Neighbours:
        """The working behind the answer for one encoded row."""
        rows, distances, tied_out = self._finder.nearest(np.array(row, np.float64, ndmin=2), self.k_)
        weights = self._weigh(distances)[0]
        return Neighbours(rows[0], distances[0], weights / weights.sum(), int(tied_out[0]))

    def ball(self, row: Floats, axes: tuple[int, int] = (0, 1)) -> tuple[Floats, Floats]:
        """The closed outline, in two numeric columns, of the ball from `row` to its k-th neighbour."""
        angles = np.linspace(0, 2 * np.pi, _OUTLINE_POINTS + 1)
        directions = np.array([np.cos(angles), np.sin(angles)]).round(15)
        directions /= np.abs(directions).max(axis=0)  # so that a large p cannot vanish
        directions /= np.linalg.norm(directions, self.p, axis=0)
        reach = self.neighbours(row).distances[-1] * self.embedding_.scale[list(axes), None]
        xs, ys = self.embedding_.filled(np.asarray(row, np.float64))[list(axes), None] + reach * directions
        return xs, ys

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        """Copies of the rows, and each thread's keys if no row can be ruled out."""
        return 8 * n_rows * (8 * n_columns + 8 + THREADS * (LANES + 32)) + (1 << 20)

    def _memorise(self, rows: Floats, slots: Ints, values: Floats, rounder: float) -> Self:
        self._check_parameters()
        self.embedding_ = Embedding(rows, self.columns_, self.standardize)
        self.k_ = min(int(self.n_neighbors), len(rows))
        self._finder = Finder(self.embedding_, rows, self.p)
        self._ballot = Ballot(slots, values, self.weights == "distance", rounder)
        self._outputs = int(slots.max()) + 1
        return self

    def _weigh(self, distances: Floats) -> Floats:
        """1/distance in units of the nearest, so that an exact match leaves the others 0."""
        weights, nearest = np.ones_like(distances), distances[:, :1]
        if self._ballot.by_distance:
            np.divide(nearest, distances, out=weights, where=distances > nearest)
            weights = (weights + self._ballot.rounder) - self._ballot.rounder
        return weights

    def _shaped(self, answers: Floats) -> Floats:
        return answers[..., 0] if isinstance(self, Regressor) else answers

    def _check_parameters(self) -> None:
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 1:
            message = f"n_neighbors must be a whole number from 1; got {self.n_neighbors!r}."
            raise Problem("knn_bad_k", message, value=self.n_neighbors)
        if not isinstance(self.p, Real) or not self.p >= 0.5:
            raise Problem("knn_bad_p", f"p must be from 0.5 to infinity; got {self.p!r}.", value=self.p)
        if self.weights not in ("uniform", "distance"):
            message = f"weights must be 'uniform' or 'distance'; got {self.weights!r}."
            raise Problem("knn_bad_weights", message, value=self.weights)


class KNNClassifier(_KNN, Classifier):
    """A class's probability is its share of the neighbours' weight."""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, labels = self._training_set(X, y)
        return self._memorise(rows, labels, np.ones(len(rows)), _VOTE_ROUNDER)


class KNNRegressor(_KNN, Regressor):
    """The prediction is the weighted mean of the neighbours' targets."""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, targets = self._training_set(X, y)
        return self._memorise(rows, np.zeros(len(rows), np.int64), targets, 0.0)
