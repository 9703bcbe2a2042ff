"""How a lesson words what it reads from a scene."""

from collections.abc import Callable

from ui.engine.scene import Scene
from ui.engine.text import exact, fixed, number, percent


def score(scene: Scene, value: float) -> str:
    return percent(value) if scene.classifies else fixed(value, 2)


def share(_: Scene, value: float) -> str:
    return percent(value)


def whole(_: Scene, value: float) -> str:
    return exact(value)


def three_digits(_: Scene, value: float) -> str:
    return number(value, 3)


def decimals(count: int) -> Callable[[Scene, float], str]:
    return lambda _, value: fixed(value, count)
