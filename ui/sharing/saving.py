"""An experiment as one JSON file. docs/sharing.md describes the format, and opening.py reads it."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.orange import write_orange
from ui import sources
from ui.experiments import log
from ui.experiments.pin import pinned
from ui.experiments.recipe import ingredients
from ui.lessons import bar
from ui.memory import results
from ui.own import table
from ui.page import PAGES
from ui.params import write
from ui.scene import Scene
from ui.shared_params import SITE
from ui.visitor import Visitor

FORMAT = "boundary-lab-experiment"
VERSION = 2
# These belong to the visitor, their tab or a lesson, or have a place of their own in the file.
NOT_SETTINGS = frozenset(
    {*SITE, *bar.PARAMS, "own", "outline", "recipe", "sketch", "drawn", "pin", "pinned", "asked"}
)


def save(scene: Scene) -> bytes:
    made_from = ingredients(scene)
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION, **_setup(scene, made_from)}
    document["display"] = resolved(scene, [name for name in scene.query if name not in made_from])
    with suppress(Problem):  # nothing is pinned, or its data has gone
        model_a = pinned(scene)
        document["pinned"] = _setup(model_a, ingredients(model_a))
    document["runs"] = [_run(run, scene) for run in log.runs(scene.visitor)]
    upload = table.held(scene.visitor)
    if scene.visitor and upload and (setups := setups_with_table(document)):
        first = Recipe(id=upload.id, **setups[0]["recipe"])
        cells = write_orange(table.reading(scene.visitor, upload, first).table)
        document["table"], document["cells"] = _file(upload.raw), _file(gzip.compress(cells, 1, mtime=0))
    lines = (
        f" {json.dumps(name)}: {json.dumps(part, ensure_ascii=False, allow_nan=False)}"
        for name, part in document.items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="replace")


def setups_with_table(document: dict[str, Any]) -> list[dict[str, Any]]:
    setups = (document, document.get("pinned"), *document["runs"])
    return [setup for setup in setups if isinstance(setup, dict) and isinstance(setup.get("recipe"), dict)]


def read_as(visitor: Visitor, upload: Upload, recipe: Recipe) -> str:
    """The checksum of the cells that a recipe gives."""
    key = (upload.id, repr(recipe.choices), repr(recipe.edits), "read as")
    return results.get(
        visitor.token, key, lambda: checksum(write_orange(table.reading(visitor, upload, recipe).table))
    )


def _file(raw: bytes) -> dict[str, str]:
    return {"sha256": checksum(raw), "base64": base64.b64encode(raw).decode()}


def checksum(raw: bytes) -> str:
    """A wrong letter in base 64 would otherwise pass for other data."""
    return hashlib.sha256(raw).hexdigest()


def resolved(scene: Scene, names: Iterable[str]) -> dict[str, str]:
    """Defaults are written out too, so that a later change of default changes no file."""
    settings = {}
    for name in names:
        if name in NOT_SETTINGS:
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
            setup |= {"recipe": _recipe(scene), "read_as": read_as(*table.named_by(scene))}
        elif scene["data"] == sources.DRAWN and sources.drawing(scene).id:
            setup["drawing"] = json.loads(str(sources.drawing(scene)))
    return setup


def _recipe(scene: Scene) -> dict[str, Any]:
    """With the reader's advice on the target and the features written out."""
    own, data = table.named_by(scene), scene.source
    others = [str(name) for name in table.reading(*own).table if name != data.target_name]
    advised = {
        "target": data.target_name,
        "task": "classification" if data.classes else "regression",
        "use": {name: name in data.features for name in others},
    }
    return {name: part for name, part in (asdict(own[2]) | advised).items() if name != "id"}


def _run(run: log.Run, beside: Scene) -> dict[str, Any]:
    scene = Scene(PAGES[run["page"]], run["query"], beside.visitor)
    setup = _setup(scene, dict.fromkeys([*run["settings"], *run["query"]]))
    return {**setup, "measure": run["measure"], "train": run["train"], "test": run["test"]}
