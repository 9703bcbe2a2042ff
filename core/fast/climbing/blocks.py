"""The likelihood of a whole table, summed over blocks of rows on several threads."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.likelihood import curvature, slope
from core.work import Result, checkpoint, in_parallel

_THREADED_WORK = 1e6  # products in one part of the curvature, below which a second thread only waits


class Block(NamedTuple):
    """Some of the training rows: few enough to stay in the cache."""

    x: Floats  # (features, rows)
    y: Floats  # (outputs, rows)


class Point(NamedTuple):
    """Where the optimiser stands."""

    weights: Floats  # (outputs, features)
    log_likelihood: float
    penalised: float
    gradient: Floats  # of the penalised log-likelihood
    chances: tuple[Floats, ...]  # each output's P, block by block


Climb = Iterator[tuple[Point, bool]]  # each point that an optimiser reaches, and whether it is the top


class Likelihood:
    """L − ½·|w·R|², where R takes weights to √l2 × the penalised coefficients.

    The weights apply to `turn` @ x, which is cheaper to work into the weights than into every row.
    """

    def __init__(self, blocks: list[Block], penalty_root: Floats, turn: Floats | None = None) -> None:
        self.blocks = blocks
        self.penalty_root = penalty_root
        self.penalty_curvature = penalty_root @ penalty_root.T
        self.is_turned = turn is not None
        self.turn = np.eye(len(penalty_root)) if turn is None else turn
        self.rows = sum(block.x.shape[1] for block in blocks)
        self.outputs = len(blocks[0].y)

    def each_block(self, function: Callable[[Block], Result]) -> list[Result]:
        return in_parallel(function, self.blocks) if len(self.blocks) > 1 else [function(self.blocks[0])]

    def at(self, weights: Floats) -> Point:
        turned = weights @ self.turn
        values, gradients, chances = zip(*self.each_block(lambda block: slope(turned, *block)), strict=True)
        value, shrunk = float(sum(values)), weights @ self.penalty_root
        gradient = sum(gradients) @ self.turn.T - shrunk @ self.penalty_root.T
        return Point(weights, value, value - float(np.vdot(shrunk, shrunk)) / 2, gradient, chances)

    def curvature(self, point: Point) -> Floats:
        """Minus the Hessian, over the flattened weights, with what it takes to be solvable."""
        outputs, width = point.weights.shape
        pairs = [(first, second) for first in range(outputs) for second in range(first + 1)]
        total = np.empty((outputs, width, outputs, width))
        for (first, second), square in zip(pairs, self.curvature_parts(point, pairs), strict=True):
            total[first, :, second] = total[second, :, first] = square
        H = total.reshape(outputs * width, outputs * width)
        typical = H.trace() / len(H)
        if outputs > 1:  # adding the same to every z changes nothing, so that direction is held still
            H += np.tile(np.eye(width), (outputs, outputs)) * typical / outputs
        H.flat[:: len(H) + 1] += 1e-13 * typical + 1e-30
        return H

    def curvature_parts(self, point: Point, pairs: list[tuple[int, int]]) -> list[Floats]:
        """For each pair of outputs."""

        def of_pair(pair: tuple[int, int]) -> Floats:
            total = np.zeros_like(self.turn)
            for (x, _), p in zip(self.blocks, point.chances, strict=True):
                checkpoint()
                total += curvature(x, p, *pair)
            if self.is_turned:
                total = self.turn @ total @ self.turn.T
            return total + self.penalty_curvature if pair[0] == pair[1] else total

        if self.rows * self.turn.size < _THREADED_WORK:
            return list(map(of_pair, pairs))
        return in_parallel(of_pair, pairs)
