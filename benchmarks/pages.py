"""Every page's model against the counterpart that the page declares: a fit and its surface, as it opens."""

from argparse import Namespace
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from app import SITE
from benchmarks.contenders import Contest, surface
from benchmarks.headline import compare
from ui.engine.counterpart import Call
from ui.engine.scene import Scene
from ui.views.model_code import counterpart_of


def made(value: Any) -> Any:
    if not isinstance(value, Call):
        return value
    options = {name: made(option) for name, option in value.options.items()}
    return getattr(import_module(value.module), value.name)(**options)


def rows(options: Namespace) -> Iterator[str]:
    for page in SITE.algorithms.values():
        for count in (500, 20_000):
            if page.counterpart and options.only in (name := f"/{page.name}: fit + surface, {count:,} rows"):
                yield _row(name, Scene(SITE, page.name, {"data": "moons", "n": str(count), "test": "0"}))


def _row(name: str, scene: Scene) -> str:
    peer, X, y = counterpart_of(scene), scene.split.rows, scene.split.dataset.target
    entrants = Contest(scene.estimator(), {peer.library: made(peer.call)})
    return compare(name, entrants, lambda model: surface(model.fit(X, y)))
