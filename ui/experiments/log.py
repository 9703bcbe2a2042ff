"""A visitor's pinned runs, from every page. The log is plain data, of which their tab keeps a copy."""

import hashlib
import math
import secrets
from typing import Any, TypedDict, TypeGuard

import pandas as pd

from core.problem import Problem
from core.tables.export import to_csv
from ui import sources
from ui.experiments.recipe import listed, recipe
from ui.page import PAGES, Algorithm
from ui.params import write
from ui.scene import Scene
from ui.visitor import Visitor

LONGEST = 100
RUNS = "runs"  # in a visitor's belongings, once they have a log


class Origin(TypedDict):
    """What rebuilds a run."""

    id: str
    page: str
    query: dict[str, str]  # private settings included
    fingerprint: str  # of the data, where it is the visitor's own


class Run(Origin):
    settings: dict[str, str]  # all that the model was made from, defaults included, private settings not
    measure: str  # "accuracy" or "r2"
    train: float | None
    test: float | None


def runs(visitor: Visitor | None) -> list[Run]:
    """Oldest first."""
    return list(visitor.belongings.get(RUNS, ())) if visitor else []


def replace_runs(visitor: Visitor, new: list[Run]) -> None:
    visitor.belongings[RUNS] = new[-LONGEST:]


def take_back(visitor: Visitor, copy: Any) -> None:
    """Restore the tab's copy, ahead of anything that was pinned while it was on its way."""
    returned = filter(is_run, copy if isinstance(copy, list) else [])
    replace_runs(visitor, list({run["id"]: run for run in (*returned, *runs(visitor))}.values()))


def is_run(run: Any) -> TypeGuard[Run]:
    if not isinstance(run, dict) or run.keys() != Run.__required_keys__:
        return False
    queries, scores = (run["query"], run["settings"]), (run["train"], run["test"])
    return (
        all(isinstance(run[part], str) for part in ("id", "page", "fingerprint"))
        and isinstance(PAGES.get(run["page"]), Algorithm)
        and all(isinstance(query, dict) for query in queries)
        and all(isinstance(text, str) for query in queries for text in query.values())
        and run["measure"] in ("accuracy", "r2")
        and all(score is None or (type(score) in (int, float) and abs(score) < 1e308) for score in scores)
    )


def record(scene: Scene) -> Run:
    """Add the model on screen to its visitor's log, unless it is there already."""
    assert scene.visitor
    query = recipe(scene)
    private = sources.is_private(query)
    shown = scene.shown
    train, test = (float(side.score[shown.position]) for side in shown.scores)
    run = Run(
        id=secrets.token_hex(6),
        page=scene.page.name,
        query=query,
        settings={name: write(scene[name]) for name in listed(scene)},
        fingerprint=fingerprint(scene) if private else "",
        measure="accuracy" if scene.classifies else "r2",
        train=None if math.isnan(train) else train,
        test=None if math.isnan(test) else test,
    )
    earlier = runs(scene.visitor)
    for other in earlier:
        if {**other, "id": run["id"]} == run:
            return other
    replace_runs(scene.visitor, [*earlier, run])
    return run


def rebuild(run: Origin, beside: Scene) -> Scene:
    """The run's scene, in the language of `beside`. It is refused if its data is no longer the same."""
    scene = Scene(PAGES[run["page"]], run["query"] | {"lang": beside["lang"]}, beside.visitor)
    if run["fingerprint"]:
        try:
            intact = fingerprint(scene) == run["fingerprint"]
        except Problem:
            intact = False
        if not intact:
            raise data_gone()
    return scene


def data_gone() -> Problem:
    return Problem("pinned_data_gone", "The data that this run was trained on is no longer here.")


def as_csv(log: list[Run]) -> bytes:
    """A row for each run, and a column for each setting by its name in links."""
    rows = [
        {
            "run": number,
            "page": run["page"],
            "measure": run["measure"],
            "train_score": run["train"],
            "test_score": run["test"],
            "own_data": int(bool(run["fingerprint"])),
            **run["settings"],
        }
        for number, run in enumerate(log, 1)
    ]
    return to_csv(pd.DataFrame(rows))


def fingerprint(scene: Scene) -> str:
    def compute() -> str:
        data = scene.source
        cells = pd.util.hash_pandas_object(data.features, index=False).to_numpy()
        names = repr((list(data.features), data.target_name, data.classes))
        return hashlib.sha256(cells.tobytes() + data.target.tobytes() + names.encode()).hexdigest()

    return scene.remember((sources.key(scene), "fingerprint"), compute)
