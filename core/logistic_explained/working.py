"""The arithmetic behind a fit, for a reader to check."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from core.arrays import Floats
from core.columns import Columns
from core.embedding import Embedding
from core.features import Features
from core.logistic import LogisticRegression


def log_odds(model: LogisticRegression, rows: Floats, place: int) -> Floats:
    """ln(P / (1 − P)) of `classes_[place]`. For class 1 of two, this is z itself."""
    z = model.z(rows)
    if z.ndim == 1:
        return z if place else -z
    return np.asarray(z[:, place] - logsumexp(np.delete(z, place, axis=1), axis=1))


def steady_rate(model: LogisticRegression, rows: Floats, columns: Columns, classes: int) -> float:
    """Below this learning rate, every gradient step of the unfitted `model` on these rows goes up.

    It is 2 over a bound on the mean log-likelihood's curvature, in which p(1 − p) is at most ¼.
    """
    embedding = Embedding(rows, columns, model.standardize)
    features = Features(embedding, columns, model.degree).values(embedding.points(rows).T)
    squares = 1 + sum(float(values @ values) for values in features) / len(rows)
    return 2 / (squares / (4 if classes == 2 else 2) + model.l2 / len(rows))


@dataclass(frozen=True)
class NewtonStep:
    """move = share × H⁻¹·gradient, in the units of the coefficients."""

    curvature: Floats  # H = Σ p(1 − p)·x·xᵀ, and the penalty's part
    share: float  # 1, or less where the step was shortened


def newton_step(model: LogisticRegression) -> NewtonStep:
    """The last step of a fit to two classes."""
    embedding, (before, after) = model.embedding_, model.path_.coefficients[-2:, 0]
    linear = model.degree == 1
    x = np.empty((len(before), len(embedding.training_rows)))
    model.features_.write_design(
        (embedding.filled if linear else embedding.points)(embedding.training_rows), x
    )
    p, q = model.at(model.n_iter_ - 1).answer(embedding.training_rows).T
    scales = (
        embedding.scale[[column for column, _ in model.features_.unexpanded]]
        if linear
        else np.ones(len(x) - 1)
    )
    curvature = (x * p * q) @ x.T + model.l2 * np.diag([0, *scales**2])
    move, gradient = after - before, model.path_.gradient[-2, 0]
    # move·H·move, summed by row: with dates for x, H's own entries would cancel to nothing.
    along = p * q @ (move @ x) ** 2 + model.l2 * np.sum((move[1:] * scales) ** 2)
    return NewtonStep(curvature, float(along / (move @ gradient)))
