"""Timing side by side, and the table's rows."""

import time
from collections.abc import Callable, Mapping

Work = Callable[[], object]

BUDGET = 1.0  # seconds for each side; a run that takes longer is made once
MOST_RUNS = 15


def race(sides: Mapping[str, Work]) -> dict[str, float]:
    """Each side's best time in seconds. They take turns, so a busy moment hurts them alike."""
    times: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(MOST_RUNS):
        for name, work in sides.items():
            if sum(times[name]) < BUDGET:
                started = time.perf_counter()
                work()
                times[name].append(time.perf_counter() - started)
    return {name: min(runs) for name, runs in times.items()}


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(work: str, ours: float, peers: Mapping[str, float], also: str = "") -> str:
    """The ratio is the fastest peer's time over ours; one below 1 is set in bold."""
    if not peers:
        return f"| {work} | {duration(ours)} | | | | {also} |"
    peer = min(peers, key=peers.__getitem__)
    ratio = peers[peer] / ours
    shown = f"{ratio:.{1 if ratio < 20 else 0}f}×" if ratio >= 1 else f"**{ratio:.2f}×**"
    return f"| {work} | {duration(ours)} | {peer} | {duration(peers[peer])} | {shown} | {also} |"
