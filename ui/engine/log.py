"""A visitor's pinned runs, from every page. The log is plain data, of which their tab keeps a copy."""

import hashlib
import math
import secrets
from contextlib import suppress
from typing import Annotated, Any, Literal, TypedDict

import msgspec
import pandas as pd

from core.problem import Problem
from core.tables.export import to_csv
from ui.engine import sources
from ui.engine.ingredients import listed, model_query
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.site import Site
from ui.engine.visitor import Visitor

LONGEST = 100
RUNS = "runs"  # in a visitor's belongings, once they have a log


Score = Annotated[float, msgspec.Meta(gt=-1e308, lt=1e308)] | None


class Origin(TypedDict):
    """What rebuilds a run."""

    id: str
    page: str
    query: dict[str, str]  # private settings included
    fingerprint: str  # of the data, where it is the visitor's own


class Run(Origin):
    settings: dict[str, str]  # all that the model was made from, defaults included, private settings not
    measure: Literal["accuracy", "r2"]
    train: Score
    test: Score


def runs(visitor: Visitor | None) -> list[Run]:
    """Oldest first."""
    return list(visitor.belongings.get(RUNS, ())) if visitor else []


def replace_runs(visitor: Visitor, new: list[Run]) -> None:
    visitor.belongings[RUNS] = new[-LONGEST:]


def take_back(site: Site, visitor: Visitor, copy: Any) -> None:
    """Restore the tab's copy, ahead of anything that was pinned while it was on its way."""
    returned = []
    for entry in copy if isinstance(copy, list) else []:
        with suppress(msgspec.ValidationError):
            returned.append(msgspec.convert(entry, Run))
    known = [run for run in (*returned, *runs(visitor)) if run["page"] in site.algorithms]
    replace_runs(visitor, list({run["id"]: run for run in known}.values()))


def record(scene: Scene) -> Run:
    """Add the model on screen to its visitor's log, unless it is there already."""
    assert scene.visitor
    query = model_query(scene)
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
    scene = beside.elsewhere(run["page"], run["query"])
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
