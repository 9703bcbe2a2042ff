"""The log-likelihood L = Σ ln P(own class), its gradient and its curvature.

Two classes have one output z, and P(class 1) = 1 / (1 + e^−z). More have one z each, and P ∝ e^z.
Arrays hold one line per output or feature, and one column per row.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.work import Result, checkpoint, in_parallel

_THREADED_WORK = 1e6  # products in one part of the curvature, below which a second thread only waits


def settled(z: Floats, intercept: Floats | float) -> Floats:
    """With 0 where only rounding keeps z from it: −3.6 + 1.2 × 3 lies on the boundary, not 4e−16 below."""
    rounding = np.minimum(1e-14 + 1e-15 * np.abs(intercept), 1e-6)
    return np.where(np.abs(z) <= rounding, 0.0, z)


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + e^−z), in one array: fresh memory costs more than the arithmetic."""
    p: Floats = np.asarray(np.negative(z, dtype=np.float64))
    with np.errstate(over="ignore"):
        np.exp(p, out=p)
    p += 1
    np.divide(1, p, out=p)
    return p


def inner_products(a: Floats, b: Floats) -> Floats:
    """a·bᵀ. With only a few lines, BLAS's matrix product is several times slower than its dot product."""
    return np.vecdot(a[:, None], b) if len(a) <= 6 else a @ b.T


def probabilities(z: Floats, out: Floats | None = None) -> Floats:
    """(…, classes) from z of shape (outputs, …)."""
    if out is None:
        out = np.empty((*z.shape[1:], max(len(z), 2)))
    if len(z) == 1:
        out[..., 1] = positive = sigmoid(z[0])
        np.subtract(1, positive, out=out[..., 0])
        return out
    powers = np.exp(z - z.max(axis=0))
    powers /= sum(powers)  # class by class, so that the rounding does not depend on the shape
    out[:] = np.moveaxis(powers, 0, -1)
    return out


def indicators(labels: Ints, outputs: int) -> Floats:
    """y, as (outputs, rows) of 0 and 1."""
    classes = np.array([1]) if outputs == 1 else np.arange(outputs)
    return np.equal(labels, classes[:, None]).astype(np.float64)


def terms_and_probabilities(z: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each row's ln P(own class), and each output's P, for z of shape (…, outputs, rows)."""
    if len(y) == 1:
        own = z * (2 * y - 1)
        softness = -np.abs(z)  # ln sigmoid(own) = min(own, 0) − ln(1 + e^−|z|)
        np.minimum(own, 0, out=own)
        own -= np.log1p(np.exp(softness, out=softness), out=softness)
        return own[..., 0, :], sigmoid(z)
    z = z - z.max(axis=-2, keepdims=True)
    own = np.einsum("...ij,ij->...j", z, y)
    powers = np.exp(z, out=z)
    total = powers.sum(axis=-2, keepdims=True)
    powers *= 1 / total
    return own - np.log(total[..., 0, :]), powers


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

        def share(block: Block) -> tuple[float, Floats, Floats]:
            terms, p = terms_and_probabilities(turned @ block.x, block.y)
            return terms.sum(), (block.y - p) @ block.x.T, p  # ∂L/∂w = Σ (y − p)·x

        values, gradients, chances = zip(*self.each_block(share), strict=True)
        value, shrunk = float(sum(values)), weights @ self.penalty_root
        gradient = sum(gradients) @ self.turn.T - shrunk @ self.penalty_root.T
        return Point(weights, value, value - float(np.vdot(shrunk, shrunk)) / 2, gradient, chances)

    def curvature(self, point: Point) -> Floats:
        """Minus the Hessian, over the flattened weights."""
        outputs, width = point.weights.shape
        pairs = [(first, second) for first in range(outputs) for second in range(first + 1)]
        total = np.empty((outputs, width, outputs, width))
        for (first, second), part in zip(pairs, self.curvature_parts(point, pairs), strict=True):
            total[first, :, second] = total[second, :, first] = part
        return total.reshape(outputs * width, outputs * width)

    def curvature_parts(self, point: Point, pairs: list[tuple[int, int]]) -> list[Floats]:
        """Σ p(1 − p)·x·xᵀ for an output with itself, and −Σ p·q·x·xᵀ for two different ones."""

        def part(pair: tuple[int, int]) -> Floats:
            (first, second), same, total = pair, pair[0] == pair[1], np.zeros_like(self.turn)
            for (x, _), p in zip(self.blocks, point.chances, strict=True):
                checkpoint()
                weighted = x * np.sqrt(p[first] * np.abs(same - p[second]))
                total += inner_products(weighted, weighted)  # BLAS works out only half of a symmetric product
            if self.is_turned:
                total = self.turn @ total @ self.turn.T
            return total + self.penalty_curvature if same else -total

        if self.rows * self.turn.size < _THREADED_WORK:
            return list(map(part, pairs))
        return in_parallel(part, pairs)
