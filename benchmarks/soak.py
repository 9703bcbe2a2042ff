"""Twenty minutes of a class of 30, to show that the server's memory levels off."""

import asyncio
from argparse import Namespace
from collections.abc import Iterator

from benchmarks import servers
from benchmarks.load import hold_class
from benchmarks.timing import row

MINUTES = 20


def rows(_: Namespace) -> Iterator[str]:
    with servers.ours() as server:
        outcome = asyncio.run(hold_class(server, 30, 60 * MINUTES, follow=False))
    memory = outcome.megabytes
    levels = ", ".join(
        f"{memory[minute * (len(memory) - 1) // MINUTES]:.0f}" for minute in (2, 5, 10, 15, 20)
    )
    yield row(
        f"p95 reply, 30 students for {MINUTES} minutes",
        outcome.p95,
        {},
        f"{outcome}; {levels} MB at 2, 5, 10, 15, 20 min",
    )
