"""Checks an estimator's parameters. A refusal names the parameter, what is allowed and what was given."""

from numbers import Integral, Real

import numpy as np
from sklearn.utils import check_random_state

from core.problem import Problem

UNLIMITED = 2**31 - 2


def whole(name: str, value: object, least: int, most: float = UNLIMITED) -> int:
    if isinstance(value, Integral) and least <= int(value) <= most:
        return int(value)
    raise _refusal("bad_whole", name, value, "a whole number from {least} to {most}", least=least, most=most)


def number(name: str, value: object, least: float = 0, most: float = 1e100) -> float:
    if isinstance(value, Real) and least <= float(value) <= most:
        return float(value)
    raise _refusal("bad_number", name, value, "a number from {least} to {most}", least=least, most=most)


def positive(name: str, value: object, most: float) -> float:
    if isinstance(value, Real) and 0 < float(value) <= most:
        return float(value)
    raise _refusal("bad_positive", name, value, "a number above 0 and at most {most}", most=most)


def one_of(name: str, value: object, *choices: str) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise _refusal("bad_choice", name, value, "one of {choices}", choices=", ".join(choices))


def flag(name: str, value: object) -> bool:
    return one_of(name, str(value), "False", "True") == "True"


def depth_limit(max_depth: int | None) -> int:
    return UNLIMITED if max_depth is None else whole("max_depth", max_depth, 0)


def seed_of(random_state: int | np.random.RandomState | None) -> int:
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    return whole("random_state", random_state, 0, 2**63 - 1)


def _refusal(code: str, name: str, value: object, allowed: str, **limits: object) -> Problem:
    limits = {key: "∞" if limit == np.inf else limit for key, limit in limits.items()}
    message = f"{name} must be {allowed.format(**limits)}; got {value!r}."
    return Problem(code, message, name=name, value=value, **limits)
