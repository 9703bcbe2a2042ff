"""What a bystander waits while a crowd asks for slow work, and what the crowd leaves behind."""

import asyncio
import itertools
import re
import tempfile
import time
from argparse import Namespace
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import aiohttp
import numpy as np
import psutil

from benchmarks import servers
from benchmarks.students import LabStudent, connect
from benchmarks.timing import duration, row
from benchmarks.upload import write_table

CROWD, UPLOADS, UPLOAD_ROWS = 40, 30, 68_000  # that many rows make 5 MB
SETTLING, WATCHING, AFTERWARDS = 2, 8, 150  # seconds
VIEWS = ["scores", "boundary", "votes", "curve"]


async def _frames(
    http: aiohttp.ClientSession, page: str, views: list[str], query: Any, **extra: Any
) -> bytes:
    order = {"id": str(time.monotonic()), "page": page, "views": views, "query": query, **extra}
    async with http.post("/lab/frames", json=order) as response:
        return await response.read()


def _client(server: Any) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(server.url, raise_for_status=True, connector=aiohttp.TCPConnector(limit=0))


async def _bystander(server: Any, crowd: Coroutine[Any, Any, Any], seconds: float) -> tuple[float, str]:
    """The p95 wait for a cached picture while the crowd is there, and a note on the other waits."""
    waits: dict[str, list[float]] = {"cached": [], "new": [], "block ahead": []}
    async with _client(server) as http:
        ask = partial(_frames, http, "knn", VIEWS)
        await ask({})
        busy = asyncio.create_task(crowd)
        await asyncio.sleep(SETTLING)
        until, seeds = time.perf_counter() + seconds, itertools.count(1)

        async def keep_asking(kind: str, **extra: Any) -> None:
            while not waits[kind] or (time.perf_counter() < until and not busy.done()):
                started = time.perf_counter()
                await ask({} if kind == "cached" else {"seed": str(next(seeds))}, **extra)
                waits[kind].append(time.perf_counter() - started)
                await asyncio.sleep(0.2)

        block = [str(k) for k in range(1, 21)]
        await asyncio.gather(
            keep_asking("cached"), keep_asking("new"), keep_asking("block ahead", ahead=block)
        )
        busy.cancel()
        with suppress(asyncio.CancelledError):
            await busy
    cached, new = (float(np.percentile(waits[kind], 95)) for kind in ("cached", "new"))
    ahead = duration(float(np.median(waits["block ahead"])))
    return cached, f"p95 new picture {duration(new)}, median block ahead {ahead}"


async def _heat_maps(server: Any, *, same: bool) -> None:
    """Even those who wait for the same heat map differ in their language and main slider."""

    async def ask(number: int) -> None:
        query = {"data": "digits", "lang": ("en", "zh")[number % 2], "rounds": str(10 + number)}
        query["split"] = "0" if same else str(number)
        ticket = re.search(rb'"asked":"(\w+)"', await _frames(http, "gbdt", ["heat_map"], query))
        assert ticket, "The heat map was not offered"
        await _frames(http, "gbdt", ["heat_map"], query | {"asked": ticket[1].decode()})

    async with _client(server) as http:
        await asyncio.gather(*map(ask, range(CROWD)))


async def _heavy_prefetch(server: Any) -> None:
    async with _client(server) as http:
        for seed in itertools.count():
            query, ahead = {"n": "20000", "seed": str(seed)}, [str(trees) for trees in range(281, 301)]
            await _frames(http, "forest", ["scores", "boundary", "members"], query, ahead=ahead)


def _megabytes(server: Any) -> float:
    return float(psutil.Process(server.pid).memory_info().rss / 2**20)


async def _uploads(server: Any, table: bytes) -> tuple[float, str]:
    waits: list[float] = []
    all_served, start = asyncio.Barrier(UPLOADS), _megabytes(server)
    levels: list[float] = []

    async def attend() -> None:
        async with connect(server.url, "forest", {}) as session:
            student = LabStudent(session)
            await student.arrive()
            waits.append(await student.upload(table))
            await all_served.wait()
            levels.append(_megabytes(server))

    async def crowd() -> None:
        await asyncio.gather(*(attend() for _ in range(UPLOADS)))

    cached, also = await _bystander(server, crowd(), 600)
    await asyncio.sleep(AFTERWARDS)
    return cached, (
        f"{also}; the uploads' pictures took {duration(min(waits))} to {duration(max(waits))}; "
        f"{start:.0f} MB before, {max(levels):.0f} MB with all, "
        f"{_megabytes(server):.0f} MB {AFTERWARDS} s after they left"
    )


def rows(options: Namespace) -> Iterator[str]:
    crowds = {
        f"{CROWD} wait for one heat map": partial(_heat_maps, same=True),
        f"{CROWD} wait for a heat map each": partial(_heat_maps, same=False),
        "one heavy prefetch runs": _heavy_prefetch,
    }
    for doing, crowd in crowds.items():
        if options.only in (name := f"p95 cached picture while {doing}"):
            with servers.ours() as server:
                cached, also = asyncio.run(_bystander(server, crowd(server), WATCHING))
            yield row(name, cached, {}, also)
    if options.only in (
        name := f"p95 cached picture during {UPLOADS} uploads of 5 MB to /forest, and memory"
    ):
        with tempfile.TemporaryDirectory() as folder, servers.ours() as server:
            write_table(path := Path(folder) / "table.csv", UPLOAD_ROWS)
            cached, also = asyncio.run(_uploads(server, path.read_bytes()))
        yield row(name, cached, {}, also)
