"""New axes for the features, along which the likelihood's curvature at zero is the identity.

Newton's steps are the same along any axes, but along these, badly scaled, collinear and constant columns
cost no accuracy. Directions in which the rows do not vary are dropped.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.fast.climbing.blocks import Block, Likelihood
from core.likelihood import inner_products

_WELL_CONDITIONED = 1e-3  # with no eigenvalue below this, the rows themselves need not be turned
_FEW_ROWS = 8  # for each feature; so few are turned sooner than every Hessian would be
_RESOLVED = 1e-11  # eigenvalues below this are mostly rounding, and get a second look once magnified
_EMPTY = 1e-9  # a direction that is this thin even then holds nothing


class Whitened(NamedTuple):
    likelihood: Likelihood
    to_features: Floats  # coefficients = weights @ to_features
    from_features: Floats  # weights = coefficients @ from_features


def whiten(raw: Likelihood) -> Whitened:
    """The blocks of `raw` are overwritten."""
    mean = np.sum(raw.each_block(lambda block: block.x.sum(axis=1)), axis=0) / raw.rows
    mean[0] = 0
    raw.each_block(lambda block: np.subtract(block.x, mean[:, None], out=block.x))
    forward, back = np.eye(len(mean)), np.eye(len(mean))
    forward[:, 0] -= mean
    back[:, 0] += mean

    gram = _gram(raw)
    varies = np.sqrt(gram.diagonal() / raw.rows) > 1e-14 * np.abs(mean)
    curvature = _curvature_at_zero(raw, gram)
    size = np.sqrt(curvature.diagonal())
    shrink = np.divide(1, size, out=np.zeros_like(size), where=varies)
    values, vectors = np.linalg.eigh(curvature * shrink * shrink[:, None])
    roots = np.sqrt(np.maximum(values, _RESOLVED))
    turn, undo = (vectors / roots).T * shrink, size[:, None] * vectors * roots
    if values[0] >= _WELL_CONDITIONED and raw.rows > _FEW_ROWS * len(turn):
        return Whitened(Likelihood(raw.blocks, turn @ raw.penalty_root, turn), turn @ forward, back @ undo)
    white = _turned(Whitened(raw, forward, back), turn, undo)
    if values[0] >= _RESOLVED:
        return white
    values, vectors = np.linalg.eigh(_curvature_at_zero(white.likelihood, _gram(white.likelihood)))
    roots, vectors = np.sqrt(values[values > _EMPTY]), vectors[:, values > _EMPTY]
    return _turned(white, (vectors / roots).T, vectors * roots)


def _gram(likelihood: Likelihood) -> Floats:
    return np.asarray(sum(likelihood.each_block(lambda block: inner_products(block.x))))


def _curvature_at_zero(likelihood: Likelihood, gram: Floats) -> Floats:
    """Of any one output; p(1 − p) is ¼ for two classes, and for more it comes to 1/classes."""
    return gram / (4 if likelihood.outputs == 1 else likelihood.outputs) + likelihood.penalty_curvature


def _turned(old: Whitened, turn: Floats, undo: Floats) -> Whitened:
    def turn_block(block: Block) -> Block:
        block.x[: len(turn)] = turn @ block.x
        return Block(block.x[: len(turn)], block.y)

    likelihood = Likelihood(old.likelihood.each_block(turn_block), turn @ old.likelihood.penalty_root)
    return Whitened(likelihood, turn @ old.to_features, old.from_features @ undo)
