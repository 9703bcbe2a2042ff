"""Which threads may compute: those whose work has had the least time so far.

Nobody knows in advance how long a piece of work will take. So each starts at the front of the line, and falls
back a level whenever its time doubles. Only a few run at once, as they share the GIL with the event loop.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from enum import IntEnum

SLICE = 0.02  # seconds at the first level
OVERDUE = 2.0  # seconds in line, after which the oldest work has a place of its own


class Urgency(IntEnum):
    """The slices that work is charged before it starts."""

    AWAITED = 0
    RERUN = 4  # the picture is on screen already
    AHEAD = 32  # nobody has asked to see it yet


class Line:
    def __init__(self, places: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.places, self.clock = places, clock
        self.lock = threading.RLock()
        self.turns: list[Turn] = []
        self._ticking = False

    def review(self) -> None:
        """Hand out the places. Work that loses its own pauses at its next checkpoint, and is not awaited."""
        with self.lock:
            now = self.clock()
            ranked = sorted(self.turns, key=lambda turn: (turn.level(now), turn.arrived))
            awaited = [turn for turn in ranked if not turn.is_ahead]
            # Work ahead of the hand runs only from the very front, and so never beside a quick picture.
            chosen = list(dict.fromkeys(ranked[:1] + awaited))[: self.places]
            oldest = min(awaited, key=lambda turn: turn.arrived, default=None)
            if oldest and now - oldest.arrived > OVERDUE:  # or a stream of quick work would starve it
                chosen.append(oldest)
            for turn in ranked:
                before, turn.allowed = turn.allowed, turn in chosen
                if turn.allowed and not before:
                    turn.wake()
            if not self._ticking and self._is_crowded():
                self._ticking = True
                threading.Thread(target=self._tick, name="line", daemon=True).start()

    def _is_crowded(self) -> bool:
        return not all(turn.allowed for turn in self.turns)

    def _tick(self) -> None:
        """Levels change with time alone, also while a kernel reaches no checkpoint."""
        while True:
            time.sleep(SLICE)
            with self.lock:
                self.review()
                if not self._is_crowded():
                    self._ticking = False
                    return


class Turn:
    """One piece of work's standing in the line. It keeps that standing while it is out of the line."""

    def __init__(self, line: Line, urgency: Urgency = Urgency.AWAITED) -> None:
        self.line, self.urgency, self.arrived = line, urgency, line.clock()
        self.allowed = False
        self._used = 0.0
        self._since: float | None = None  # when it last began to compute
        self._thread: int | None = None
        self._steps: dict[Hashable, float] = {}  # those under way, each with the time used before it
        self._loans: dict[Hashable, Urgency] = {}  # for the steps that others wait for
        self._woken = threading.Condition(line.lock)

    def used(self, now: float) -> float:
        since = self._since
        return self._used + (0 if since is None else now - since)

    def level(self, now: float) -> int:
        used = self.used(now)
        lent = [urgency + (used - self._steps[step]) / SLICE for step, urgency in self._loans.items()]
        return int(min([self.urgency + used / SLICE, *lent])).bit_length()

    @property
    def is_ahead(self) -> bool:
        return min([self.urgency, *self._loans.values()]) == Urgency.AHEAD

    @contextmanager
    def in_line(self) -> Iterator[None]:
        """This thread does the work, and calls `wait` before each stretch of it."""
        self._join()
        try:
            yield
        finally:
            self._leave()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Give up the place, to wait for something other than the processor."""
        self._leave()
        try:
            yield
        finally:
            self._join()

    def wait(self, stopped: Callable[[], object]) -> None:
        """Return once it has a place, or `stopped`. The pool's helpers never wait: others need them."""
        if (self.allowed and self._since is not None) or self._thread != threading.get_ident():
            return
        with self._woken:
            self._stop_clock()
            self._woken.wait_for(lambda: self.allowed or stopped())
            self._since = self.line.clock()

    def wake(self) -> None:
        with self._woken:
            self._woken.notify()

    @contextmanager
    def sharing(self, step: Hashable) -> Iterator[None]:
        """Inside this block the work takes a step that others may come to wait for, and `hurry`."""
        with self.line.lock:
            self._steps[step] = self.used(self.line.clock())
        try:
            yield
        finally:
            with self.line.lock:
                del self._steps[step]
                self._loans.pop(step, None)

    def hurry(self, step: Hashable, urgency: Urgency) -> None:
        """Until the step is over, stand no further back than its waiter would if it took the step itself."""
        with self.line.lock:
            if step in self._steps:
                self._loans[step] = min(self._loans.get(step, urgency), urgency)
                self.line.review()

    def _join(self) -> None:
        with self.line.lock:
            self._thread = threading.get_ident()
            self.line.turns.append(self)
            self.line.review()

    def _leave(self) -> None:
        with self.line.lock:
            self._stop_clock()
            self.allowed, self._thread = False, None
            self.line.turns.remove(self)
            self.line.review()

    def _stop_clock(self) -> None:
        self._used, self._since = self.used(self.line.clock()), None
