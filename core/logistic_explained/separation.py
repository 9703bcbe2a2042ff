"""Does the likelihood have a top?

It has none exactly when some direction of the weights lowers no row's margin (its own class's z, less
another's) and raises at least one: complete separation if it raises all, else quasi-complete.
"""

from collections import deque
from collections.abc import Callable
from itertools import islice

import numpy as np

from core.arrays import Floats
from core.blas import one_blas_thread
from core.fast.climbing.blocks import Block, Climb, Likelihood
from core.fast.climbing.curvature import Curvature, hessian_period
from core.fast.climbing.training import Training
from core.fast.climbing.whitening import whiten
from core.lazy import cached_property

Newton = Callable[[Likelihood, Floats, Curvature], Climb]

_STEPS = 100
_EXACT_WORK = 2e9  # rows × coefficients² up to which Newton's method settles the question
_PROGRAMME_CELLS = 2_000_000
_FLAT = 1e-9  # a curvature, as a share of that at zero
_SLACK = 1e-9  # classes that overlap by less than this share of the data's extent count as touching


class Separation:
    """The verdict on one training set, which every step and threshold of a fit share."""

    def __init__(self, training: Training, newton: Newton) -> None:
        self.training, self.newton = training, newton
        self.highest = np.zeros(training.shape)  # where Newton's method got to from zero

    @cached_property
    def found(self) -> bool:
        if self.training.l2 > 0:
            return False
        with one_blas_thread():
            likelihood, _, from_features = whiten(self.training.likelihood())
            return _is_separable(likelihood, self.highest @ from_features, self.newton)


def _is_separable(likelihood: Likelihood, weights: Floats, newton: Newton) -> bool:
    """For a whitened likelihood with no penalty. The nearer `weights` are to the top, the quicker."""
    rows, size = likelihood.rows, weights.size
    exact = rows * size**2 + size**3 <= _EXACT_WORK or size <= 12
    period = 1 if exact else hessian_period(rows, size)
    if not exact:
        climb = newton(likelihood, weights, Curvature(likelihood, period))
        weights = deque(islice(climb, _STEPS), maxlen=1)[0][0].weights
    for point, _ in islice(newton(likelihood, weights, Curvature(likelihood, period, gain=1e-15)), _STEPS):
        if point.log_likelihood > -0.5:  # then every row gives its own class more than half
            return True
    if exact:
        curvature = likelihood.curvature(point)
        if _is_top(likelihood, curvature[None], point.gradient):
            return False
        return rows * likelihood.outputs * size > _PROGRAMME_CELLS or _has_rising_direction(likelihood)
    # With no top, the margins drift when the climb is pressed on, or one class alone can still gain.
    own_curvatures = likelihood.curvature_parts(point, [(own, own) for own in range(likelihood.outputs)])
    drift = _largest_margin(likelihood, point.weights - weights)
    return drift > 1 or not _is_top(likelihood, np.array(own_curvatures), point.gradient)


def _is_top(likelihood: Likelihood, curvatures: Floats, gradient: Floats) -> bool:
    """A Newton step that moves no margin by 1 leaves every row's linearised y − p with its sign.

    These then balance exactly, which separable rows cannot: a proof, unless rounding has swamped H.
    """
    if np.linalg.eigvalsh(curvatures).min() < _FLAT:
        return False
    step: Floats = np.asarray(np.linalg.solve(curvatures, gradient.reshape(len(curvatures), -1, 1)))
    return _largest_margin(likelihood, step.reshape(gradient.shape)) < 0.1


def _largest_margin(likelihood: Likelihood, weights: Floats) -> float:
    def largest(block: Block) -> float:
        z = weights @ likelihood.turn @ block.x
        return float((np.abs(z) if len(z) == 1 else np.ptp(z, axis=0)).max())

    return max(likelihood.each_block(largest))


def _has_rising_direction(likelihood: Likelihood) -> bool:
    """The definition as a linear programme: raise the margins as far as can be, lowering none."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    x, y = (np.hstack(blocks) for blocks in zip(*likelihood.blocks, strict=True))
    x = likelihood.turn @ x
    x = x / np.linalg.norm(x, axis=0)
    if len(y) == 1:
        margins = (x * (2 * y - 1)).T
    else:
        other, row = np.nonzero(y == 0)
        signs = y.T[row] - np.eye(len(y))[other]
        margins = (signs[:, :, None] * x.T[row, None, :]).reshape(len(row), -1)
    best = linprog(
        -margins.sum(axis=0),
        A_ub=-margins,
        b_ub=np.zeros(len(margins)),
        bounds=(-1, 1),
        options={"primal_feasibility_tolerance": _SLACK, "presolve": False},
    )
    return bool(not best.success or (margins @ best.x).max() > 1e-5)
