"""Checking the parameters of the tree learners."""

from numbers import Integral, Real

import numpy as np
from sklearn.utils import check_random_state

from core.arrays import Floats
from core.problem import Problem

UNLIMITED = 2**31 - 2
MOST_TREES = 100_000
LARGEST_TARGET = 1e100  # beyond this, squared errors overflow


def whole(name: str, value: object, least: int, most: int = UNLIMITED) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        message = f"{name} must be a whole number from {least} to {most}; got {value!r}."
        raise Problem("tree_bad_count", message, name=name, value=value, least=least, most=most)
    return int(value)


def number(name: str, value: object, least: float = 0.0, most: float = 1e100) -> float:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        message = f"{name} must be a number from {least:g} to {most:g}; got {value!r}."
        raise Problem("tree_bad_number", message, name=name, value=value, least=least, most=most)
    return float(value)


def one_of(name: str, value: object, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(choices)
        message = f"{name} must be one of {listed}; got {value!r}."
        raise Problem("tree_bad_choice", message, name=name, value=value, choices=listed)
    return value


def flag(name: str, value: object) -> bool:
    return one_of(name, str(value), "False", "True") == "True"


def depth_limit(max_depth: int | None) -> int:
    return UNLIMITED if max_depth is None else whole("max_depth", max_depth, 0)


def seed_of(random_state: int | np.random.RandomState | None) -> int:
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    return whole("random_state", random_state, 0, 2**63 - 1)


def checked_targets(targets: Floats) -> Floats:
    if not np.abs(targets).max() <= LARGEST_TARGET:
        message = f"Every target must be a number no larger than {LARGEST_TARGET:g} in size."
        raise Problem("tree_huge_target", message, most=LARGEST_TARGET)
    return targets
