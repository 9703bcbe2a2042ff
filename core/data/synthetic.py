"""Generated data. Raising `noise` moves the same points further from the same true shape."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.datasets import make_circles, make_moons

from core.arrays import Floats, Ints
from core.data.dataset import Dataset

Shape = Callable[[int, float, int], tuple[Floats, Ints]]


def _moons(n: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    points, labels = make_moons(n, noise=noise, random_state=seed)
    return points, labels


def _circles(n: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    points, labels = make_circles(n, noise=noise / 2, factor=0.5, random_state=seed)
    return 2 * points, labels


def _blobs(n: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    labels = np.arange(n) % 3
    centres = np.array([[-1.2, -0.6], [1.2, -0.6], [0.0, 1.2]])
    return centres[labels] + np.random.default_rng(seed).normal(0, 0.15 + 1.5 * noise, (n, 2)), labels


def _xor(n: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    random = np.random.default_rng(seed)
    points = random.uniform(-2, 2, (n, 2))
    labels = (points[:, 0] * points[:, 1] < 0).astype(np.int64)
    return points + random.normal(0, noise, (n, 2)), labels


def _spirals(n: int, noise: float, seed: int) -> tuple[Floats, Ints]:
    random = np.random.default_rng(seed)
    labels = np.arange(n) % 2
    along = np.sqrt(random.uniform(0.01, 1, n))  # the root spreads points evenly along the arm
    angle = 3 * np.pi * along + np.pi * labels
    points = 3 * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points + random.normal(0, noise / 2, (n, 2)), labels


SHAPES: dict[str, Shape] = {
    "moons": _moons,
    "circles": _circles,
    "blobs": _blobs,
    "xor": _xor,
    "spirals": _spirals,
}

# The number of features, each uniform on [−3, 3], and the true function of them.
CURVES: dict[str, tuple[int, Callable[[Floats], Floats]]] = {
    "sine": (1, lambda x: np.sin(1.5 * x[:, 0])),
    "steps": (1, lambda x: np.floor(x[:, 0] / 1.5) / 1.5),
    "hills": (2, lambda x: np.sin(x[:, 0]) * np.cos(x[:, 1])),
    "saddle": (2, lambda x: x[:, 0] * x[:, 1] / 6),
}

NAMES = (*SHAPES, *CURVES)


def generate(name: str, n: int, noise: float, seed: int) -> Dataset:
    if name in SHAPES:
        points, labels = SHAPES[name](n, noise, seed)
        return Dataset(_table(points), labels, "y", tuple(map(str, range(labels.max() + 1))))
    n_features, truth = CURVES[name]
    random = np.random.default_rng(seed)
    points = random.uniform(-3, 3, (n, n_features))
    return Dataset(_table(points), (truth(points) + random.normal(0, noise, n)).round(3), "y")


def _table(points: Floats) -> pd.DataFrame:
    # Three decimals, so that the numbers on the screen are the ones that the model used.
    return pd.DataFrame(points.round(3), columns=["x1", "x2"] if points.shape[1] == 2 else ["x"])
