"""H for Newton's method: formed at every step if that is cheap, and otherwise estimated in between."""

from collections import deque

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from core.arrays import Floats, Ints
from core.fast.climbing.blocks import Likelihood, Point

MAX_HESSIAN = 1200  # the most coefficients whose Hessian is ever formed
MEMORY = 20  # steps that the estimate draws on
_EVERY_STEP_WORK = 3e7  # rows × coefficients² up to which every step has its own Hessian
# The climb ends when a step promises less than this for each row.
_NEWTON_GAIN = 1e-14
_QUASI_NEWTON_GAIN = 1e-10


def hessian_period(rows: int, size: int) -> int:
    """Steps from one Hessian to the next, so that they cost about as much as it does; 0 for never."""
    if size > MAX_HESSIAN:
        return 0
    return 1 if size <= 12 or rows * size**2 + size**3 <= _EVERY_STEP_WORK else 25 + size // 20


class Curvature:
    """H along one climb of a whitened likelihood.

    It is formed every `period` steps. In between, L-BFGS corrects it by how the gradient has changed.
    """

    def __init__(self, likelihood: Likelihood, period: int, gain: float | None = None) -> None:
        self.likelihood, self.period = likelihood, period
        self.least_gain = likelihood.rows * (gain or (_NEWTON_GAIN if period == 1 else _QUASI_NEWTON_GAIN))
        self._steps = 0
        self._last: Point | None = None
        self._factors: tuple[Floats, Ints] | None = None  # H as L·U
        self._history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)

    def move_to(self, point: Point) -> None:
        if self.period == 1 or (self.period and self._steps and self._steps % self.period == 0):
            self._factors = dgetrf(self.likelihood.curvature(point))[:2]
            self._history.clear()
        elif self._last:
            move, change = point.weights - self._last.weights, self._last.gradient - point.gradient
            if np.vdot(move, change) > 1e-3 * self.least_gain:
                self._history.append((move, change))
        self._last, self._steps = point, self._steps + 1

    def solve(self, gradient: Floats) -> Floats:
        """H⁻¹·gradient, by L-BFGS's two loops around the last H that was formed."""
        step, shares = gradient, []
        for move, change in reversed(self._history):
            shares.append(np.vdot(move, step) / np.vdot(move, change))
            step = step - shares[-1] * change
        if self._factors is not None:
            step = dgetrs(*self._factors, step.ravel())[0].reshape(gradient.shape)
        elif self._history:
            move, change = self._history[-1]
            step = step * np.vdot(move, change) / np.vdot(change, change)
        for move, change in self._history:
            step = step + move * (shares.pop() - np.vdot(change, step) / np.vdot(move, change))
        return step - step.mean(axis=0) if len(step) > 1 else step
