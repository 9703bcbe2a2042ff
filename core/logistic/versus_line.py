"""Why not a straight line: least squares and the sigmoid, fitted to the same 0s and 1s."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.logistic.estimator import LogisticRegression, least_squares_line
from core.logistic.likelihood import settled, sigmoid


@dataclass(frozen=True)
class Rival:
    """y = a0 + a1·x, or the sigmoid of that."""

    a0: float
    a1: float
    squashed: bool

    def y(self, x: Floats) -> Floats:
        z = self.a0 + self.a1 * x
        return sigmoid(settled(z, self.a0)) if self.squashed else 0.5 + settled(z - 0.5, self.a0)

    @property
    def crossing(self) -> float:
        """The x at which y is 0.5; NaN if y is level."""
        return ((0 if self.squashed else 0.5) - self.a0) / self.a1 if self.a1 else math.nan

    def wrong(self, x: Floats, labels: Bools) -> Bools:
        return np.asarray((self.y(x) >= 0.5) != labels)


def rivals(x: Floats, labels: Bools) -> tuple[Rival, Rival]:
    """The line, then the sigmoid."""
    model = LogisticRegression().fit(x[:, None], labels)
    curve = Rival(float(model.intercept_[0]), float(model.coef_[0, 0]), squashed=True)
    return Rival(*least_squares_line(x, labels), squashed=False), curve


def overlap(x: Floats, labels: Bools) -> bool:
    """Whether no point on the axis parts the classes, so that the sigmoid has a finite estimate."""
    ones, zeros = x[labels], x[~labels]
    return bool(ones.min() < zeros.max() and zeros.min() < ones.max())
