"""Long work waits for a click. The click names the very work that was offered, so that a later change of
settings offers the new work instead of starting it."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from core.problem import Problem
from core.work import expect_long
from ui.engine.figures import Picture
from ui.engine.figures.cards import action
from ui.engine.params import Param
from ui.engine.scene import Scene

Result = TypeVar("Result")

REMEMBERED = 6


@dataclass(frozen=True, kw_only=True)
class Requests(Param):
    """The tickets of the latest work that was asked for."""

    default: tuple[str, ...] = ()

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(text.split(",")[-REMEMBERED:])


@dataclass(frozen=True)
class _Refusal:
    """A Problem without its traceback, which would keep the data alive."""

    code: str
    message: str
    facts: dict[str, object]


def _ticket(key: Hashable) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:12]


def offer(scene: Scene, key: Hashable, text: str) -> Picture:
    """The button that asks for the work."""
    tickets = (*scene["asked"], _ticket(key))[-REMEMBERED:]
    return action(text, {"asked": ",".join(tickets)})


def if_asked(scene: Scene, key: Hashable, compute: Callable[[], Result]) -> Result | None:
    """The result, or None until it is asked for. A refusal is remembered too, or each frame would retry."""
    if _ticket(key) not in scene["asked"]:
        return None

    def attempt() -> Result | _Refusal:
        expect_long()
        try:
            return compute()
        except Problem as problem:
            if problem.code == "server_full":
                raise
            return _Refusal(problem.code, str(problem), problem.facts)

    outcome = scene.remember(key, attempt)
    if isinstance(outcome, _Refusal):
        raise Problem(outcome.code, outcome.message, **outcome.facts)
    return outcome
