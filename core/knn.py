"""KNN: a row gets the vote, or the mean, of the k training rows that are nearest to it.

Queries come in blocks: d[i, q] is the distance from the i-th row at hand to query q, and w[i, q] is that
row's weight in its vote. A comment such as `# 2.` begins a step of the page's Code view.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from core import parameters
from core.arrays import Floats, Floats2D, Floats3D, Ints, Ints2D
from core.embedding import Embedding
from core.fast.neighbours.finder import Finder
from core.fast.neighbours.lanes import LANES
from core.fast.neighbours.search import Search, distances, k_nearest, rows_near
from core.kernels import inner_kernel, kernel
from core.minkowski import LARGE_P
from core.model import Classifier, Model, Plane, Regressor, Table
from core.work import THREADS, in_parallel

# Rounds a vote's weight to 2⁻⁴³, so that classes with equal weights tie exactly whatever their order.
_VOTE_ROUNDER = 512.0
_OUTLINE_POINTS = 120  # a multiple of 8, so that the corners of the diamond and of the square are among them
_STAGED_NEIGHBOURS = 1 << 21  # how many neighbours a sweep holds at a time
_STAGED_ROWS = 256  # how many rows' votes one thread takes at a time


class Ballot(NamedTuple):
    """Training row i votes values[i] for classes[i]: 1 for its class, or in regression its target for 0."""

    classes: Ints
    values: Floats
    by_distance: bool
    rounder: float  # adding and removing it rounds a weight, so that sums are exact in any order


@inner_kernel
def knn(search: Search, block: int, k: int, ballot: Ballot, answers: Floats2D) -> None:
    # 2. Measure the distances
    rows = rows_near(search, block, k)
    d = distances(search, block, rows, k)
    # 3. Take the k nearest
    w = k_nearest(search, d, k)
    vote(rows, d, w, search.space.p, ballot, answers)


@kernel
def vote(rows: Ints, d: Floats2D, w: Floats2D, p: float, ballot: Ballot, answers: Floats2D) -> None:
    """Fill in (queries, classes). `w` comes as 1 for a neighbour, else 0, and is left as the weights."""
    # 4. Weigh the neighbours
    if ballot.by_distance:
        divide_by_distance(w, d, p, ballot.rounder)
    # 5. Add up their votes
    votes, total = np.zeros(answers.shape[::-1]), np.zeros(len(answers))
    for i in range(len(w)):
        c, y = ballot.classes[rows[i]], ballot.values[rows[i]]
        for q in range(len(answers)):
            votes[c, q] += w[i, q] * y
            total[q] += w[i, q]
    # 6. Divide by the total weight
    for q, c in np.ndindex(answers.shape):
        answers[q, c] = votes[c, q] / total[q]


@inner_kernel
def divide_by_distance(w: Floats2D, d: Floats2D, p: float, rounder: float) -> None:
    """In units of the nearest, so that an exact match leaves the others 0. `d` still lacks its p-th root."""
    queries = w.shape[1]
    nearest = np.empty(queries)
    for i in range(len(w)):
        for q in range(queries):
            nearest[q] = d[i, q] if i == 0 or d[i, q] < nearest[q] else nearest[q]
    for i in range(len(w)):
        for q in range(queries):
            w[i, q] *= nearest[q] / d[i, q] if d[i, q] > nearest[q] else 1.0
        if p == 2:
            for q in range(queries):
                w[i, q] = np.sqrt(w[i, q])
        elif p != 1 and p <= LARGE_P:
            for q in range(queries):
                if w[i, q]:
                    w[i, q] **= 1 / p
        for q in range(queries):
            w[i, q] = (w[i, q] + rounder) - rounder


@kernel
def _answer_blocks(search: Search, k: int, ballot: Ballot, answers: Floats3D) -> None:
    for block in range(len(answers)):
        if not search.stop[0]:
            knn(search, block, k, ballot, answers[block])


@kernel
def _vote_at_each_k(neighbours: Ints2D, reach: Floats2D, ks: Ints, ballot: Ballot, answers: Floats3D) -> None:
    """Fill in (rows, ks, classes) from each row's neighbours and distances, nearest first. A k is a query."""
    d, w = np.empty((ks[-1], len(ks))), np.empty((ks[-1], len(ks)))
    for row in range(len(answers)):
        for i in range(len(w) if ballot.by_distance or row == 0 else 0):  # equal weights stay as they are
            for q in range(len(ks)):
                d[i, q], w[i, q] = reach[row, i], i < ks[q]
        vote(neighbours[row], d, w, 1.0, ballot, answers[row])


@dataclass(frozen=True)
class Neighbours:
    rows: Ints  # training rows, nearest first
    distances: Floats  # between standardised rows, if the model standardises
    weights: Floats  # they sum to 1
    tied_out: int  # how many later rows are exactly as far away as the k-th
    total: float  # of the weights as they were voted with, when the nearest has 1


class KNN(Model):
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
        return self._shaped(self._finder.answers(rows, self.k_, self._elect))

    def answer_plane(self, plane: Plane) -> Floats:
        return self._shaped(self._finder.plane_answers(plane, self.k_, self._elect))

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        ks = np.minimum(values, len(self._ballot.classes), dtype=np.int64)
        answers = np.empty((len(rows), len(ks), self._finder.outputs))

        def fill(rows: Floats, answers: Floats) -> None:
            neighbours, reach, _ = self._finder.nearest(rows, int(ks[-1]))
            in_parallel(
                lambda span: _vote_at_each_k(neighbours[span], reach[span], ks, self._ballot, answers[span]),
                _spans(len(rows), _STAGED_ROWS),
            )

        for span in _spans(len(rows), max(_STAGED_NEIGHBOURS // int(ks[-1]), LANES)):
            fill(rows[span], answers[span])
        return self._shaped(answers.swapaxes(0, 1))

    def at(self, value: int) -> Self:
        model = copy(self)
        model.n_neighbors = value
        model._check_parameters()
        model.k_ = min(int(value), len(self._ballot.classes))
        return model

    def neighbours(self, row: Floats) -> Neighbours:
        """The working behind the answer for one encoded row."""
        [rows], [reach], [tied_out] = self._finder.nearest(np.array(row, np.float64, ndmin=2), self.k_)
        w = np.ones((self.k_, 1))
        vote(rows, reach.reshape(-1, 1), w, 1.0, self._ballot, np.empty((1, self._finder.outputs)))
        return Neighbours(rows, reach, w[:, 0] / w.sum(), int(tied_out), float(w.sum()))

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
        """Copies of the rows, and each thread's keys and weights if no row can be ruled out."""
        return 8 * n_rows * (8 * n_columns + 8 + THREADS * (2 * LANES + 32)) + (1 << 20)

    def _memorise(self, rows: Floats, classes: Ints, values: Floats, rounder: float) -> Self:
        self._check_parameters()
        self.embedding_ = Embedding(rows, self.columns_, self.standardize)
        self.k_ = min(int(self.n_neighbors), len(rows))
        self._finder = Finder(self.embedding_, rows, self.p, classes)
        self._ballot = Ballot(classes, values, self.weights == "distance", rounder)
        return self

    def _elect(self, search: Search, answers: Floats) -> None:
        _answer_blocks(search, self.k_, self._ballot, answers)

    def _shaped(self, answers: Floats) -> Floats:
        return answers[..., 0] if isinstance(self, Regressor) else answers

    def _check_parameters(self) -> None:
        parameters.whole("n_neighbors", self.n_neighbors, 1, np.inf)
        parameters.number("p", self.p, 0.5, np.inf)
        parameters.one_of("weights", self.weights, "uniform", "distance")


class KNNClassifier(KNN, Classifier):
    """A class's probability is its share of the neighbours' weight."""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, labels = self._training_set(X, y)
        return self._memorise(rows, labels, np.ones(len(rows)), _VOTE_ROUNDER)


class KNNRegressor(KNN, Regressor):
    """The prediction is the weighted mean of the neighbours' targets."""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, targets = self._training_set(X, y)
        return self._memorise(rows, np.zeros(len(rows), np.int64), targets, 0.0)


def _spans(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]
