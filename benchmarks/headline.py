"""A fresh fit and its 300×300 surface: the work behind one picture."""

import math
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.contenders import ALGORITHMS, Contest, Shape, contest, surface
from benchmarks.timing import duration, race, row

warnings.simplefilter("ignore")  # the peers' warnings would break up the table


def compare(name: str, entrants: Contest, work: Callable[[Any], object], *, all_peers: bool = False) -> str:
    """Histogram boosters stand beside the row, or with `all_peers` compete in it."""
    work(entrants.ours)  # loads our kernels; every timed run does the whole work again
    models = {"ours": entrants.ours, **entrants.peers, **entrants.histogram}
    times = race({side: partial(work, model) for side, model in models.items()})
    ours = times.pop("ours")
    if all_peers or not entrants.histogram:
        return row(name, ours, times)
    binned = min(entrants.histogram, key=times.__getitem__)
    beside = f"{binned}: {duration(times[binned])}, {times[binned] / ours:.2g}×"
    return row(name, ours, {peer: times[peer] for peer in entrants.peers}, beside)


def rows(options: Namespace) -> Iterator[str]:
    for shape in (Shape(500), Shape(20_000)):
        X, y = shape.data()
        for algorithm in ALGORITHMS:
            for p in (1, 2, 3, math.inf) if algorithm == "KNN" else (2,):
                name = f"{algorithm}{f' p={p}' * (algorithm == 'KNN')}: fit + surface, {shape.rows:,} rows"
                if options.only in name and (entrants := contest(algorithm, shape, p=p)):
                    work = partial(_fit_and_draw, X, y)
                    yield compare(name, entrants, work, all_peers=shape.rows == 500)
    wide = Shape(20_000, 20)
    if options.only in (name := f"forest: fit, {wide}") and (entrants := contest("forest", wide)):
        X, y = wide.data()
        yield compare(name, entrants, lambda model: model.fit(X, y))


def _fit_and_draw(X: Any, y: Any, model: Any) -> object:
    return surface(model.fit(X, y))
