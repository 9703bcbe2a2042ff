"""Which threads may compute. Only a few do at once, because they share the GIL with the event loop.

Each kind of work has a lane. Nobody knows in advance how long a piece of work will take, so it starts at the
front of its lane, and falls back a level whenever the time that it has used doubles.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from enum import IntEnum

TICK = 0.02  # seconds between reviews, while any work is waiting
SLOW = 0.5  # seconds of work, after which it no longer holds back the lanes below its own
RERUN_PAUSE = 0.25  # the longest that pictures hold back the next rerun
OVERDUE = 2.0  # seconds in line, after which the oldest work that fell back has a place of its own
STUCK = 10.0  # seconds in which work fails to pause; it may be waiting for a lock that paused work holds


class Lane(IntEnum):
    """The most urgent first."""

    AWAITED = 0  # a picture or a file
    RERUN = 1  # Streamlit's script
    AHEAD = 2  # frames that nobody has asked to see yet


FIRST_LEVEL = {Lane.AWAITED: 0.16, Lane.RERUN: 0.5, Lane.AHEAD: 0.25}  # seconds


class Line:
    def __init__(self, places: int, clock: Callable[[], float] = time.perf_counter) -> None:
        self.places, self.clock = places, clock
        self.lock = threading.RLock()
        self.turns: list[Turn] = []
        self._ticking = False
        self._last_rerun = clock()

    def review(self) -> None:
        """Hand out the places. Work that loses its own pauses at its next checkpoint."""
        with self.lock:
            chosen = self._choose(now := self.clock())
            for turn in self.turns:
                before, turn.allowed = turn.allowed, turn in chosen
                if before or turn.allowed:
                    turn.last_allowed = now
                if turn.allowed and not before:
                    turn.wake()
            if not self._ticking and self._is_crowded():
                self._ticking = True
                threading.Thread(target=self._tick, name="line", daemon=True).start()

    def _choose(self, now: float) -> set["Turn"]:
        levels = {turn: turn.level(now) for turn in self.turns}
        lanes: dict[Lane, list[Turn]] = {lane: [] for lane in Lane}
        # Past the first level the newest leads, so that a picture need not queue behind an earlier crowd.
        ranks = {turn: (level, -turn.arrived if level else turn.arrived) for turn, level in levels.items()}
        for turn in sorted(ranks, key=ranks.__getitem__):
            lanes[turn.present_lane].append(turn)

        chosen = lanes[Lane.AWAITED][: self.places]
        quick = any(turn.used(now) < SLOW for turn in chosen)
        # A stream of quick work would starve the rest. The oldest takes a slow one's place, or an extra one.
        behind = (turn for turn in lanes[Lane.AWAITED] + lanes[Lane.RERUN] if levels[turn])
        oldest = min(behind, key=lambda turn: turn.arrived, default=None)
        if oldest and oldest not in chosen and now - oldest.arrived > OVERDUE:
            if len(chosen) == self.places and chosen[-1].used(now) >= SLOW:
                chosen.pop()
            chosen.insert(0, oldest)
        chosen = self._without_pile_up(chosen, lanes[Lane.AWAITED], now)

        for rerun in lanes[Lane.RERUN][:1]:
            if rerun.allowed or not quick or now - self._last_rerun > RERUN_PAUSE:
                chosen.append(rerun)
                self._last_rerun = now
        if all(turn.used(now) >= SLOW for turn in chosen):
            chosen += lanes[Lane.AHEAD][:1]
        return set(chosen)

    def _without_pile_up(self, chosen: list["Turn"], lane: list["Turn"], now: float) -> list["Turn"]:
        """Slow work resumes only once the slow work that it displaces has reached a checkpoint."""
        slow = [turn for turn in lane if turn.used(now) >= SLOW]
        running = [turn for turn in slow if turn.is_computing and not turn.is_stuck(now)]
        resuming = [turn for turn in chosen if turn in slow and not turn.is_computing]
        held_back = resuming[max(self.places - len(running), 0) :]
        return [turn for turn in chosen if turn not in held_back]

    def places_taken(self) -> int:
        return sum(turn.allowed for turn in self.turns.copy())

    def _is_crowded(self) -> bool:
        return not all(turn.allowed for turn in self.turns)

    def _tick(self) -> None:
        """Levels change with time alone, also while a kernel reaches no checkpoint."""
        while True:
            time.sleep(TICK)
            with self.lock:
                self.review()
                if not self._is_crowded():
                    self._ticking = False
                    return


class Turn:
    """One piece of work's standing in the line. It keeps that standing while it is out of the line."""

    def __init__(self, line: Line, lane: Lane = Lane.AWAITED) -> None:
        self.line, self.lane, self.arrived = line, lane, line.clock()
        self.allowed, self.last_allowed = False, self.arrived
        self._used = 0.0
        self._since: float | None = None  # when it last began to compute
        self._thread: int | None = None
        self._steps: dict[Hashable, float] = {}  # those under way, each with the time used before it
        self._loans: dict[Hashable, Lane] = {}  # for the steps that others wait for
        self._woken = threading.Condition(line.lock)

    def used(self, now: float) -> float:
        since = self._since
        return self._used + (0 if since is None else now - since)

    @property
    def is_computing(self) -> bool:
        return self._since is not None

    def is_stuck(self, now: float) -> bool:
        return not self.allowed and now - self.last_allowed > STUCK

    def level(self, now: float) -> int:
        used = self.used(now) - max(map(self._steps.__getitem__, self._loans), default=0)
        return int(used / FIRST_LEVEL[self.present_lane]).bit_length()

    @property
    def present_lane(self) -> Lane:
        return min(self.lane, *self._loans.values()) if self._loans else self.lane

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
        if (self.allowed and self.is_computing) or self._thread != threading.get_ident():
            return
        with self._woken:
            self._stop_clock()
            self._woken.wait_for(lambda: self.allowed or stopped())
            self._since = self.line.clock()

    def fall_back(self, seconds: float) -> None:
        """Stand as if it had used this much more time, and had paused. Call `wait` next."""
        with self.line.lock:
            self._stop_clock()
            self._used += seconds
            self.line.review()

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

    def hurry(self, step: Hashable, lane: Lane) -> None:
        """Until the step is over, stand where a waiter from `lane` would if it took the step itself."""
        with self.line.lock:
            if step in self._steps:
                self._loans[step] = min(self._loans.get(step, lane), lane)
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
