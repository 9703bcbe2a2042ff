import asyncio
import gc
import platform
import socket
import subprocess
import sys
import weakref
from contextlib import closing
from types import SimpleNamespace

import pytest
from streamlit import runtime

from core.work import present_job
from tests.driver import ROOT
from tests.ui.serving import SlowWork, call, until
from ui.engine import background
from ui.engine.memory import results
from ui.engine.visitor import Visitor
from ui.toolkit import session
from ui.toolkit.streamlit_internals import send_without_delay
from ui.web import departures, reruns


@pytest.fixture
def tab(monkeypatch):
    """One visitor, on a stand-in for Streamlit's runtime."""
    tab = SimpleNamespace(visitor=Visitor("tab"), is_open=True, warnings=[])
    server = SimpleNamespace(is_active_session=lambda id: id != "tab" or tab.is_open, close_session=id)
    monkeypatch.setattr(runtime, "get_instance", lambda: server)
    monkeypatch.setattr(session, "current", lambda: tab)
    monkeypatch.setattr(session, "language", lambda: "en")
    monkeypatch.setattr(reruns.st, "warning", tab.warnings.append)
    monkeypatch.setattr(reruns, "GRACE", 0.01)
    return tab


@pytest.mark.parametrize("how", ["cancel", "close", "rerun"])
def test_a_fit_in_the_script_stops_when_nobody_waits(tab, how):
    slow = SlowWork()

    def script(body):
        with reruns.script_run():
            body()

    async def story():
        watching = asyncio.create_task(reruns.stop_abandoned())
        run = asyncio.create_task(
            asyncio.to_thread(script, lambda: results.get(tab.visitor.token, "fit", slow))
        )
        await until(lambda: background.progress_of(tab.visitor.run_id) == 0.5)
        if how == "cancel":
            await call("/lab/own/cancel", x_visitor=tab.visitor.token)
        elif how == "close":
            tab.is_open = False
        else:
            await asyncio.to_thread(script, present_job)
        await run
        watching.cancel()

    asyncio.run(story())
    assert slow.stopped
    assert tab.warnings[0].startswith("Cancelled")


def test_cancel_leaves_a_run_alone_that_waits_for_no_result(tab):
    with reruns.script_run():
        asyncio.run(call("/lab/own/cancel", x_visitor=tab.visitor.token))
        assert not present_job().stop[0]


def test_what_a_visitor_left_in_a_cycle_is_freed(tab, monkeypatch):
    monkeypatch.setattr(departures.st, "get_option", lambda _: 0)
    left = SlowWork()
    left.itself = tab.visitor.belongings["table"] = left
    is_there, tab.is_open = weakref.ref(left), False
    del left

    async def story():
        closing = asyncio.create_task(departures._close_sessions())
        await until(lambda: is_there() is None)
        closing.cancel()

    gc.disable()
    try:
        asyncio.run(story())
    finally:
        gc.enable()
    assert not tab.visitor.belongings


MANY_THREADS = """
import threading, numpy as np, psutil
from ui.web import heap
heap.prepare()
np.ones(30 * 2**17)  # freeing one large block makes glibc keep the next ones
before, together = psutil.Process().memory_info().rss, threading.Barrier(8)
def fit():
    arrays = [np.ones(2**20) for _ in range(6)]
    together.wait()
threads = [threading.Thread(target=fit) for _ in range(8)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
heap.give_back()
print((psutil.Process().memory_info().rss - before) // 2**20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="arenas are glibc's")
def test_memory_that_many_threads_freed_goes_back_to_the_system():
    assert (
        int(subprocess.check_output([sys.executable, "-c", MANY_THREADS], cwd=ROOT)) < 100
    )  # of the 384 MB that they took


def test_small_replies_do_not_wait_for_nagles_algorithm():
    async def story():
        send_without_delay()
        accepted = asyncio.Future()
        listener = socket.create_server(("127.0.0.1", 0))  # as Streamlit's, it names no protocol
        async with await asyncio.start_server(lambda _, writer: accepted.set_result(writer), sock=listener):
            with socket.create_connection(listener.getsockname()), closing(await accepted) as writer:
                return writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)

    assert asyncio.run(story())
