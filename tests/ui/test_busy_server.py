import asyncio
import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app import SITE
from core import work
from core.problem import Problem
from core.work import Cancelled, Job, running
from tests.ui.scenes import scene_of
from tests.ui.serving import PATIENCE, SlowWork, call, until
from ui.engine import background, memory
from ui.engine.figures.cards import card
from ui.engine.memory import EVERYONE, MEGABYTE, results
from ui.engine.page import Page
from ui.engine.params import Number
from ui.engine.shared_params import VISITOR
from ui.web.frame_requests import FrameRequest


@pytest.fixture
def slow(monkeypatch):
    """The page /busy has a quick view, and a slow one whose work depends on `fit` alone."""
    slow = SlowWork()
    views = {
        "slow": lambda scene: card(scene.remember(("fit", scene["fit"]), slow)),
        "quick": lambda scene: card("quick"),
    }
    params = {**VISITOR, **dict.fromkeys(("fit", "slider"), Number(default=0, low=0, high=99))}
    monkeypatch.setitem(
        SITE.pages, "busy", Page(name="busy", params=params, views=views, draw=print, main="slider")
    )
    yield slow
    slow.released.set()
    results.forget(EVERYONE)


def ask(view, job=None, ahead=(), **query):
    order = FrameRequest.read(
        SITE, {"id": "", "page": "busy", "views": [view], "query": query, "ahead": ahead}
    )
    return asyncio.ensure_future(asyncio.wait_for(order.answer(job or Job()), PATIENCE))


def says(packed, word):
    return f'"{word}"'.encode() in gzip.decompress(packed)


def halfway(jobs):
    return until(lambda: all(job.share_done() == 0.5 for job in jobs))


def test_a_cached_frame_takes_no_thread(slow, monkeypatch):
    async def story():
        first = await ask("quick")
        monkeypatch.setattr(background, "run", None)
        assert await ask("quick") == first

    asyncio.run(story())


@pytest.mark.parametrize("alike", [True, False])
def test_those_who_wait_for_one_fit_hold_no_thread_and_all_see_its_progress(slow, monkeypatch, alike):
    monkeypatch.setattr(background, "_threads", ThreadPoolExecutor(2))

    async def story():
        jobs = [Job() for _ in range(40)]
        crowd = [ask("slow", job, slider=0 if alike else index) for index, job in enumerate(jobs)]
        await halfway(jobs)
        assert says(await ask("quick"), "quick")
        slow.released.set()
        assert all(says(packed, "done") for packed in await asyncio.gather(*crowd))

    asyncio.run(story())
    assert len(slow.started) == 1


@pytest.mark.parametrize("ahead", [(), ("1", "2")])
def test_quick_work_passes_a_crowd_of_slow_work(slow, ahead):
    async def story():
        jobs = [Job() for _ in range(40 if not ahead else 3)]
        crowd = [ask("slow", job, ahead, fit=index) for index, job in enumerate(jobs)]
        await until(lambda: len(slow.started) == len(jobs))
        assert says(await ask("quick", ahead=ahead), "quick")
        for job in jobs:
            job.cancel()
        assert set(await asyncio.gather(*crowd)) == {None}
        await until(lambda: len(slow.stopped) == len(jobs) and not work.line.turns)

    asyncio.run(story())


@pytest.mark.parametrize("alike", [True, False])
@pytest.mark.parametrize("second_stays", [True, False])
def test_shared_work_stops_with_its_last_waiter_and_not_its_first(slow, alike, second_stays):
    async def story():
        first, second = Job(), Job()
        leaving = ask("slow", first)
        await halfway([first])
        staying = ask("slow", second, **({} if alike else {"lang": "zh"}))
        await halfway([second])
        first.cancel()
        assert await leaving is None
        if second_stays:
            slow.released.set()
            assert says(await staying, "done")
        else:
            second.cancel()
            assert await staying is None
            await until(lambda: slow.stopped)
        assert (len(slow.started), len(slow.stopped)) == (1, not second_stays)

    asyncio.run(story())


def test_a_frame_shares_the_fit_that_a_script_began(slow):
    def script():
        with running(run):
            results.get(EVERYONE, ("fit", 0), slow)

    async def story():
        scripted = asyncio.ensure_future(asyncio.to_thread(script))
        await halfway([run])
        picture = ask("slow", job := Job())
        await halfway([job])
        run.cancel()
        slow.released.set()
        assert says(await picture, "done")
        await scripted

    run = Job()
    asyncio.run(story())
    assert len(slow.started) == 1


def test_a_request_has_progress_and_stops_when_its_browser_hangs_up(slow):
    async def story():
        body = json.dumps({"id": "mine", "page": "busy", "views": ["slow"], "query": {}}).encode()
        hang_up = asyncio.Event()
        asking = asyncio.create_task(
            call("/lab/frames", body, hang_up=hang_up, content_type="application/json")
        )
        await until(lambda: background.progress_of("mine"))
        assert (await call("/lab/progress?id=mine", method="GET")).json()["done"] == 0.5
        hang_up.set()
        await asking
        await until(lambda: slow.stopped)

    asyncio.run(story())


def test_one_slow_fit_does_not_hold_up_another(monkeypatch):
    stuck, slow = scene_of("knn", seed=555), SlowWork()
    monkeypatch.setattr(
        type(stuck.split), "fit", lambda split, model: slow() if split is stuck.split else "fit"
    )
    with ThreadPoolExecutor(2) as threads:
        threads.submit(lambda: stuck.full_fit)
        asyncio.run(until(lambda: slow.started))
        try:
            assert threads.submit(lambda: scene_of("knn", seed=556).full_fit).result(PATIENCE / 2) == "fit"
        finally:
            slow.released.set()
    results.forget(EVERYONE)


def test_work_waits_for_memory_while_a_small_fit_goes_ahead(monkeypatch):
    monkeypatch.setattr(memory, "SERVER_BUDGET", 100 * MEGABYTE)
    idle, real = threading.Event(), Job.idle_until
    monkeypatch.setattr(Job, "idle_until", lambda *given: idle.set() or real(*given))

    def reserved_with(size):
        with memory.room_for(size * MEGABYTE):
            return memory._reserved // MEGABYTE

    with ThreadPoolExecutor(1) as threads:
        with memory.room_for(60 * MEGABYTE):
            large = threads.submit(reserved_with, 35)
            assert idle.wait(PATIENCE)
            assert reserved_with(1) == 61
        assert large.result() == 35


def test_a_wait_for_memory_ends_with_a_cancel_or_a_refusal(monkeypatch):
    monkeypatch.setattr(memory, "SERVER_BUDGET", 100)
    with memory.room_for(60):
        with running(Job()) as job, pytest.raises(Cancelled):
            job.cancel()
            memory.room_for(60).__enter__()
        monkeypatch.setattr(memory, "PATIENCE", 0)
        with pytest.raises(Problem, match="cannot spare"):
            memory.room_for(60).__enter__()


def test_what_is_finished_after_its_owner_left_is_not_kept():
    results.get("someone", "key", lambda: results.forget("someone") or "theirs")
    assert results.peek("someone", "key") is None
