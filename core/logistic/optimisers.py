"""Two ways up the likelihood. Each yields every point that it reaches, and ends when it can rise no more."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.linalg.lapack import dgetrf, dgetrs

from core.arrays import Floats, Ints
from core.logistic.likelihood import Likelihood, Point

MAX_HESSIAN = 1200  # the most coefficients whose Hessian is ever formed
MEMORY = 20  # steps that the quasi-Newton estimate of the curvature draws on
_EVERY_STEP_WORK = 3e7  # rows × coefficients² up to which every step has its own Hessian
# The climb ends when a step promises less than this for each row.
_NEWTON_GAIN = 1e-14
_QUASI_NEWTON_GAIN = 1e-10
_FLAT_GRADIENT = 1e-8  # of the mean log-likelihood, for a feature of size 1
_RUNAWAY = 1e100

Factors = tuple[Floats, Ints]  # H as L·U, which applies H⁻¹ at a third of the cost of inverting
Climb = Iterator[tuple[Point, bool]]  # each point, and whether it is the top


@dataclass(frozen=True)
class Path:
    """One entry per step, step 0 included. Coefficients are (outputs, 1 + features), the intercept first."""

    coefficients: Floats
    log_likelihood: Floats  # summed over the rows
    penalised: Floats  # the same, less l2/2 × the squared coefficients: what the optimiser climbs
    gradient: Floats  # of `penalised`, by `coefficients`
    levelled_off: bool  # the last step is as high as the optimiser gets

    def until(self, step: int) -> "Path":
        steps, whole = slice(step + 1), step + 1 >= len(self.penalised)
        arrays = self.coefficients[steps], self.log_likelihood[steps], self.penalised[steps]
        return Path(*arrays, self.gradient[steps], self.levelled_off and whole)


def gradient_ascent(likelihood: Likelihood, weights: Floats, learning_rate: float) -> Climb:
    """w ← w + learning_rate × (the gradient of the mean log-likelihood)."""
    sizes = np.sqrt(sum((block.x**2).sum(axis=1) for block in likelihood.blocks) / likelihood.rows)
    flat, farthest = _FLAT_GRADIENT * sizes, _RUNAWAY / np.maximum(sizes, 1)
    while True:
        point = likelihood.at(weights)
        slope = point.gradient / likelihood.rows
        yield point, bool((np.abs(slope) <= flat).all())
        weights = weights + learning_rate * slope
        if not (np.abs(weights) < farthest).all():  # the rate is too high, and the swings would overflow
            return


def hessian_period(rows: int, size: int) -> int:
    """Steps from one Hessian to the next, so that they cost about as much as it does; 0 for never."""
    if size > MAX_HESSIAN:
        return 0
    return 1 if size <= 12 or rows * size**2 + size**3 <= _EVERY_STEP_WORK else 25 + size // 20


def newton(likelihood: Likelihood, weights: Floats, period: int, gain: float | None = None) -> Climb:
    """w ← w + H⁻¹·gradient, with the step halved while it overshoots. The likelihood must be whitened.

    H is formed every `period` steps. In between, L-BFGS corrects it by how the gradient has changed.
    """
    enough = likelihood.rows * (gain or (_NEWTON_GAIN if period == 1 else _QUASI_NEWTON_GAIN))
    point = likelihood.at(weights)
    factors: Factors | None = None
    history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    for step in count():
        if period == 1 or (period and step and step % period == 0):
            factors = dgetrf(solvable_curvature(likelihood, point))[:2]
            history.clear()
        direction = _direction(point.gradient, factors, history)
        higher = None
        if np.vdot(direction, point.gradient) > enough:
            higher = _step_up(likelihood, point, direction)
        yield point, higher is None
        if higher is None:
            return
        move, change = higher.weights - point.weights, point.gradient - higher.gradient
        if np.vdot(move, change) > 1e-3 * enough:
            history.append((move, change))
        point = higher


def solvable_curvature(likelihood: Likelihood, point: Point) -> Floats:
    curvature, (outputs, width) = likelihood.curvature(point), point.weights.shape
    typical = curvature.trace() / len(curvature)
    if outputs > 1:  # adding the same to every class's z changes nothing, so that direction is held still
        curvature += np.tile(np.eye(width), (outputs, outputs)) * typical / outputs
    curvature.flat[:: len(curvature) + 1] += 1e-13 * typical + 1e-30
    return curvature


def _direction(gradient: Floats, factors: Factors | None, history: deque[tuple[Floats, Floats]]) -> Floats:
    """H⁻¹·gradient, by L-BFGS's two loops around the last H that was formed."""
    direction, shares = gradient, []
    for move, change in reversed(history):
        shares.append(np.vdot(move, direction) / np.vdot(move, change))
        direction = direction - shares[-1] * change
    if factors is not None:
        direction = dgetrs(*factors, direction.ravel())[0].reshape(gradient.shape)
    elif history:
        move, change = history[-1]
        direction = direction * np.vdot(move, change) / np.vdot(change, change)
    for move, change in history:
        direction = direction + move * (shares.pop() - np.vdot(change, direction) / np.vdot(move, change))
    return direction - direction.mean(axis=0) if len(direction) > 1 else direction


def _step_up(likelihood: Likelihood, point: Point, direction: Floats) -> Point | None:
    """None if rounding hides every gain."""
    # Far from the top the surface is nearly straight, and the full step would be astronomical.
    reach = 10 * (np.linalg.norm(point.weights) + np.sqrt(likelihood.rows))
    step = direction * min(1.0, reach / np.linalg.norm(direction))
    for _ in range(40):
        trial = likelihood.at(point.weights + step)
        if trial.penalised > point.penalised + 1e-4 * np.vdot(step, point.gradient):
            return trial
        step = step / 2
    return None
