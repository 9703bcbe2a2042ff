import gc
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from core import LogisticRegression
from core.data.dataset import Dataset
from core.data.split import Split
from core.problem import Problem
from tests.ui.scenes import scene_of
from ui.engine import memory
from ui.engine.memory import MEGABYTE, Memo
from ui.engine.visitor import Visitor, visitor_with


def test_identical_work_is_done_once():
    memo, calls = Memo(MEGABYTE, MEGABYTE), []

    def slow():
        calls.append(threading.current_thread())
        time.sleep(0.05)
        return 7

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: memo.get("", "key", slow), range(8))) == [7] * 8
    assert len(calls) == 1


def test_a_failure_is_not_remembered():
    memo = Memo(MEGABYTE, MEGABYTE)
    with pytest.raises(ZeroDivisionError):
        memo.get("", "key", lambda: 1 / 0)
    assert memo.get("", "key", lambda: 2) == 2


def test_the_oldest_entry_leaves_when_the_bytes_run_out():
    memo = Memo(25 * MEGABYTE, 25 * MEGABYTE)
    memo.get("", "large", lambda: bytes(20 * MEGABYTE))
    for key in "abc":
        memo.get("", key, lambda: {"nested": [np.zeros(10 * MEGABYTE, np.uint8)]})
    assert memo.get("", "c", lambda: "again") != "again"
    assert memo.get("", "a", lambda: "again") == "again"
    assert memo.get("", "large", lambda: "again") != "again"


def test_a_visitors_results_are_their_own_and_leave_with_them():
    visitor = Visitor()
    token = visitor.token
    memory.results.get(token, "key", lambda: "secret")
    assert memory.results.get(Visitor().token, "key", lambda: "other") == "other"
    del visitor
    gc.collect()
    assert visitor_with(token) is None
    assert memory.results.get(token, "key", lambda: "gone") == "gone"


@pytest.mark.parametrize(
    ("budget", "code"), [("VISITOR_BUDGET", "fit_too_large"), ("SERVER_BUDGET", "server_full")]
)
def test_a_fit_past_a_budget_is_refused(monkeypatch, budget, code):
    monkeypatch.setattr(memory, budget, 1000)
    with pytest.raises(Problem) as refusal:
        _ = scene_of("knn", seed=987).full_fit
    assert refusal.value.code == code


def test_the_reserve_covers_what_a_fit_of_one_hot_columns_takes():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"id": [f"c{code}" for code in rng.integers(600, size=4000)]})
    rows = np.arange(len(table))
    split = Split.of(Dataset(table, rng.integers(2, size=len(table)), "y", ("a", "b")), rows, rows[:0])
    model = LogisticRegression(l2=1)
    with memory.reserve(model, split):
        tracemalloc.start()
        split.fit(model)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert memory._reserved >= peak > 8 * 4000 * 500
