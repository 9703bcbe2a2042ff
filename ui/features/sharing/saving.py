"""An experiment as one JSON file. opening.py reads it."""

import gzip
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import msgspec

from core.data.own import Recipe
from core.problem import Problem
from core.tables.orange import write_orange
from ui.engine import log, own_table, sources
from ui.engine.ingredients import ingredients
from ui.engine.params import write
from ui.engine.pin import pinned
from ui.engine.scene import Scene
from ui.features.sharing.saved_file import FORMAT, VERSION, Document, File, Run, Setup, checksum, read_as


def save(scene: Scene) -> bytes:
    made_from = ingredients(scene)
    document = Document(
        **_setup(scene, made_from),
        display=resolved(scene, [name for name in scene.query if name not in made_from]),
        runs=[_run(run, scene) for run in log.runs(scene.visitor)],
    )
    with suppress(Problem):  # nothing is pinned, or its data has gone
        model_a = pinned(scene)
        document.pinned = Setup(**_setup(model_a, ingredients(model_a)))
    upload = own_table.held(scene.visitor)
    if scene.visitor and upload and (setups := document.setups_with_table):
        first = Recipe(id=upload.id, **setups[0].recipe or {})
        cells = gzip.compress(write_orange(own_table.reading(scene.visitor, upload, first).table), 1, mtime=0)
        document.table, document.cells = (File(checksum(raw), raw) for raw in (upload.raw, cells))
    lines = (
        f" {json.dumps(name)}: {json.dumps(field, ensure_ascii=False, allow_nan=False)}"
        for name, field in {"format": FORMAT, "version": VERSION, **msgspec.to_builtins(document)}.items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="replace")


def resolved(scene: Scene, names: Iterable[str]) -> dict[str, str]:
    """Defaults are written out too, so that a later change of default changes no file."""
    settings = {}
    for name in names:
        if not scene.table[name].saved:
            continue
        try:
            param, text = scene.param(name), write(scene[name])
            if text and (param.applies or name in scene.query):
                param.parse(text)
                settings[name] = text
        except Problem:  # it cannot be resolved without its data
            settings |= {name: scene.query[name]} if name in scene.query else {}
        except ValueError:  # a default that no link could hold, such as 7 neighbours among 5 rows
            continue
    return settings


def _setup(scene: Scene, names: Iterable[str]) -> dict[str, Any]:
    setup: dict[str, Any] = {"page": scene.page.name, "settings": resolved(scene, names)}
    with suppress(Problem):
        if scene["data"] == sources.OWN:
            setup |= {"recipe": _recipe(scene), "read_as": read_as(*own_table.named_by(scene))}
        elif scene["data"] == sources.DRAWN and sources.drawing(scene).id:
            setup["drawing"] = json.loads(str(sources.drawing(scene)))
    return setup


def _recipe(scene: Scene) -> dict[str, Any]:
    """With the reader's advice on the target and the features written out."""
    own, data = own_table.named_by(scene), scene.source
    others = [str(name) for name in own_table.reading(*own).table if name != data.target_name]
    advised = {
        "target": data.target_name,
        "task": "classification" if data.classes else "regression",
        "use": {name: name in data.features for name in others},
    }
    return {name: choice for name, choice in (asdict(own[2]) | advised).items() if name != "id"}


def _run(run: log.Run, beside: Scene) -> Run:
    scene = beside.elsewhere(run["page"], run["query"])
    names = [name for name in {**run["settings"], **run["query"]} if name in scene.table]
    return Run(**_setup(scene, names), measure=run["measure"], train=run["train"], test=run["test"])
