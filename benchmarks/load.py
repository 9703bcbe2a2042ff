"""A class on loopback. Each student changes a setting that needs a refit, about once a second."""

import asyncio
import random
import time
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import psutil

from benchmarks import crowds, servers
from benchmarks.students import BaselineStudent, LabStudent, connect
from benchmarks.timing import duration, row

SECONDS = 30
MODELS = ("knn", "tree", "forest", "gbdt")
BASELINE_VALUES = {"knn": (5, 25), "tree": (1, 8), "forest": (80, 120), "gbdt": (80, 120)}


@dataclass
class Outcome:
    replies: list[float] = field(default_factory=list)
    reruns: list[float] = field(default_factory=list)  # ours only: Streamlit catching up after the picture
    errors: list[BaseException] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)  # the server's memory, each second

    @property
    def p95(self) -> float:
        return float(np.percentile(self.replies, 95))

    def __str__(self) -> str:
        return f"{len(self.replies)} replies, {len(self.errors)} errors, at most {max(self.megabytes):.0f} MB"


async def hold_class(server: Any, size: int, seconds: float, *, follow: bool, ours: bool = True) -> Outcome:
    """Students who `follow` share one link, and set whatever the teacher set in that second."""
    outcome, started = Outcome(), time.perf_counter()

    async def attend(number: int) -> None:
        own = random.Random(number)
        model = "forest" if follow else MODELS[number % len(MODELS)]
        page, query = (model, {"n": "500", "noise": "0.3"}) if ours else ("", {"model": model})
        await asyncio.sleep(own.uniform(0, 3))
        async with connect(server.url, page, query) as session:
            student = LabStudent(session) if ours else BaselineStudent(session)
            await student.arrive()
            changes = 0
            while (now := time.perf_counter() - started) < seconds or not changes:
                chance = random.Random(int(now)) if follow else own
                value = chance.randrange(10**6) if ours else chance.randint(*BASELINE_VALUES[model])
                outcome.replies.append(await student.change("seed", value))
                changes += 1
                await asyncio.sleep(now + own.uniform(0.8, 1.2) - (time.perf_counter() - started))
            if isinstance(student, LabStudent):
                await student.leave()
                outcome.reruns += student.reruns

    everyone = asyncio.gather(*map(attend, range(size)), return_exceptions=True)
    while not everyone.done():
        outcome.megabytes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        await asyncio.sleep(1)
    outcome.errors = [result for result in everyone.result() if result]
    return outcome


def rows(options: Namespace) -> Iterator[str]:
    @cache
    def baseline(size: int, follow: bool) -> Outcome:
        with servers.baseline() as server:
            return asyncio.run(hold_class(server, size, SECONDS, follow=follow, ours=False))

    for size, baseline_size, follow in ((30, 30, False), (60, 30, False), (100, 100, True)):
        name = f"p95 reply, {size} students {'on one link' if follow else 'with settings of their own'}"
        if options.only not in name:
            continue
        with servers.ours() as server:
            ours = asyncio.run(hold_class(server, size, SECONDS, follow=follow))
        theirs = baseline(baseline_size, follow)
        label = "baseline" if baseline_size == size else f"baseline with {baseline_size}"
        also = f"{ours}, p95 rerun {duration(float(np.percentile(ours.reruns, 95)))}; baseline: {theirs}"
        yield row(name, ours.p95, {label: theirs.p95}, also)
    yield from crowds.rows(options)
