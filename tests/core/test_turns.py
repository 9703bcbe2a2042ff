"""The line runs on a clock that only the test moves."""

import threading
from contextlib import ExitStack

import pytest

from core.lazy import cached_property
from core.turns import FIRST_LEVEL, OVERDUE, RERUN_PAUSE, STUCK, Lane, Line, Turn
from core.work import Cancelled, Job, checkpoint, expect_long, running, subtask, working_time

PATIENCE = 60  # seconds; only a failure waits this long


class Hall(ExitStack):
    def __init__(self, places):
        super().__init__()
        self.now = 0.0
        self.line = Line(places, lambda: self.now)

    def join(self, lane=Lane.AWAITED):
        """Work that starts at once if it may."""
        self.now += 1e-6
        turn = Turn(self.line, lane)
        self.enter_context(turn.in_line())
        if turn.allowed:
            turn.wait(lambda: False)
        return turn

    def passes(self, seconds):
        self.now += seconds
        self.line.review()


def test_only_so_many_compute_at_once():
    with Hall(2) as hall:
        assert [hall.join().allowed for _ in range(4)] == [True, True, False, False]


def test_new_work_passes_slow_work_that_reaches_no_checkpoint():
    with Hall(2) as hall:
        slow = []
        for _ in range(40):
            slow.append(hall.join())
            hall.passes(1.1 * FIRST_LEVEL[Lane.AWAITED])
        assert hall.join().allowed
        assert sum(turn.allowed for turn in slow) <= 2


def test_a_picture_that_falls_back_stays_ahead_of_an_earlier_crowd():
    with Hall(1) as hall:
        for _ in range(41):
            latest = hall.join()
            hall.passes(1.1 * FIRST_LEVEL[Lane.AWAITED])
        assert latest.allowed


def test_work_that_is_known_to_be_long_falls_back_at_once():
    with Hall(1) as hall:
        with running(Job(turn=hall.join())):
            expect_long()
        assert hall.join().allowed


def test_slow_work_resumes_when_the_slow_work_before_it_has_paused_or_is_stuck():
    with Hall(1) as hall:
        waiting = Turn(hall.line)
        waiting.fall_back(1)
        hall.join()
        hall.enter_context(waiting.in_line())
        hall.passes(3)
        assert not waiting.allowed
        hall.passes(STUCK + 1)
        assert waiting.allowed


def test_long_work_does_not_all_start_at_once():
    with Hall(1) as hall:
        hall.join()
        hall.passes(1)
        (long := hall.join()).fall_back(1)
        assert not long.allowed


def test_a_picture_never_waits_for_a_rerun_and_a_rerun_waits_only_a_moment():
    with Hall(2) as hall:
        with Turn(hall.line, Lane.RERUN).in_line():
            assert hall.join().allowed
            reruns = [hall.join(Lane.RERUN) for _ in range(2)]
        assert [turn.allowed for turn in reruns] == [False, False]
        hall.passes(1.1 * RERUN_PAUSE)
        assert [turn.allowed for turn in reruns] == [True, False]


def test_a_heavy_prefetch_gives_way_to_a_light_one_and_none_runs_beside_a_picture():
    with Hall(2) as hall:
        heavy = hall.join(Lane.AHEAD)
        hall.passes(1)
        light = hall.join(Lane.AHEAD)
        assert (heavy.allowed, light.allowed) == (False, True)
        hall.join()
        assert (heavy.allowed, light.allowed) == (False, False)


def test_a_stream_of_quick_work_does_not_starve_slow_work():
    with Hall(1) as hall:
        slow = hall.join()
        hall.passes(OVERDUE + 1)
        assert (hall.join().allowed, slow.allowed) == (True, True)


def test_a_step_that_a_picture_waits_for_is_as_urgent_as_that_picture():
    with Hall(1) as hall:
        ahead = hall.join(Lane.AHEAD)
        hall.passes(1)
        hall.join(Lane.RERUN)
        with ahead.sharing("surface"):
            assert not ahead.allowed
            ahead.hurry("surface", Lane.AWAITED)
            assert ahead.allowed
        hall.passes(0)
        assert not ahead.allowed


@pytest.mark.parametrize("outcome", ["resumed", "cancelled"])
def test_work_with_no_place_pauses_at_a_checkpoint(outcome):
    seen, in_line = [], threading.Event()
    with Hall(1) as hall:
        first = hall.join()
        job = Job(turn=Turn(hall.line, Lane.AHEAD))

        def work():
            with job.turn.in_line(), running(job):
                in_line.set()
                try:
                    checkpoint()
                    seen.append(("resumed", first.allowed))
                except Cancelled:
                    seen.append(("cancelled", first.allowed))

        (thread := threading.Thread(target=work, daemon=True)).start()
        assert in_line.wait(PATIENCE)
        (job.cancel if outcome == "cancelled" else hall.close)()
        thread.join(PATIENCE)
    assert seen == [(outcome, outcome == "cancelled")]


def test_a_pause_does_not_count_as_working_time():
    with Hall(1) as hall, running(Job(turn=(turn := hall.join()))):
        hall.passes(1)
        with turn.aside():
            hall.passes(5)
        assert working_time() == pytest.approx(1)


def test_followed_work_is_a_part_of_its_followers_progress():
    job, fit = Job(), Job(progress=0.5)
    with running(job), subtask(1, 4), job.following(fit):
        assert job.share_done() == 0.375


def test_one_objects_lazy_attribute_does_not_wait_for_anothers():
    both_inside = threading.Barrier(2, timeout=PATIENCE)

    class Slow:
        @cached_property
        def value(self):
            return both_inside.wait()

    one, other = Slow(), Slow()
    (thread := threading.Thread(target=lambda: other.value)).start()
    assert one.value in (0, 1)
    thread.join()
    assert {one.value, other.value} == {0, 1}


def test_slow_work_does_not_hold_back_frames_ahead():
    with Hall(1) as hall:
        hall.join()
        hall.passes(1)
        assert hall.join(Lane.AHEAD).allowed
