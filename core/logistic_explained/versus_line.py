"""Why not a straight line: least squares and the sigmoid, fitted to the same 0s and 1s."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from core.arrays import Bools, Floats
from core.likelihood import settled
from core.logistic import LogisticRegression


@dataclass(frozen=True)
class Rival:
    """y = a0 + a1·x, or the sigmoid of that."""

    a0: float
    a1: float
    squashed: bool

    def y(self, x: Floats) -> Floats:
        z = self.a0 + self.a1 * x
        return np.asarray(expit(settled(z, self.a0))) if self.squashed else 0.5 + settled(z - 0.5, self.a0)

    @property
    def crossing(self) -> float:
        """The x at which y is 0.5; NaN if y is level."""
        return ((0 if self.squashed else 0.5) - self.a0) / self.a1 if self.a1 else math.nan

    def wrong(self, x: Floats, labels: Bools) -> Bools:
        return np.asarray((self.y(x) >= 0.5) != labels)


def least_squares_line(x: ArrayLike, y: ArrayLike) -> tuple[float, float]:
    """(a0, a1) of the line y = a0 + a1·x that the sigmoid is compared with; level if x is constant."""
    xs, ys = np.asarray(x, np.float64), np.asarray(y, np.float64)
    offsets = xs - xs.mean()
    slope = float(offsets @ (ys - ys.mean()) / (offsets @ offsets)) if np.ptp(xs) else 0.0
    return float(ys.mean() - slope * xs.mean()), slope


def rivals(x: Floats, labels: Bools) -> tuple[Rival, Rival]:
    """The line, then the sigmoid."""
    model = LogisticRegression().fit(x[:, None], labels)
    curve = Rival(float(model.intercept_[0]), float(model.coef_[0, 0]), squashed=True)
    return Rival(*least_squares_line(x, labels), squashed=False), curve


def overlap(x: Floats, labels: Bools) -> bool:
    """Whether no point on the axis parts the classes, so that the sigmoid has a finite estimate."""
    ones, zeros = x[labels], x[~labels]
    return bool(ones.min() < zeros.max() and zeros.min() < ones.max())
