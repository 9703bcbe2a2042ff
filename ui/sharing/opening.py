"""Reads a saved experiment. All of it is checked before any of it is used."""

import base64
import json
import math
import secrets
import zlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from core.data.json_text import read_json
from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.limits import MAX_MEGABYTES, MEGABYTE, check_bytes
from core.tables.remark import excerpt
from ui import sources
from ui.experiments import log
from ui.experiments.pin import pin_of
from ui.own import table
from ui.page import PAGES, Algorithm
from ui.scene import Scene
from ui.sharing.saving import FORMAT, NOT_SETTINGS, VERSION, checksum, read_as, resolved, setups_with_table
from ui.visitor import Visitor

MOST_MEGABYTES = 150  # the largest table and its cells in base 64, and a full log of drawings
MOST_VALUES = 4_000_000  # each takes far more memory than its few bytes of JSON
GONE = "gone"  # the id and fingerprint of a run whose own data was not saved with it
# In place of a recipe's choices about its file, for the saved cells.
AS_THEY_STAND: dict[str, Any] = {
    "sheet": None,
    "encoding": "utf-8",
    "decimal": None,
    "kinds": {},
    "edits": {},
}


@dataclass(frozen=True)
class Experiment:
    page: str
    query: dict[str, str]  # private settings included
    runs: list[log.Run]
    upload: Upload | None


def too_large() -> Problem:
    return Problem(
        "saved_too_large", f"The file is over the limit of {MOST_MEGABYTES} MB.", limit=MOST_MEGABYTES
    )


def read(raw: bytes) -> Experiment:
    document = _document(raw)
    trial = Visitor()  # stands in for the visitor, whose own things stay as they are
    if not isinstance(logged := document.get("runs"), list) or len(logged) > log.LONGEST:
        raise _damaged("runs")
    if "table" in document:
        check_bytes(len(filed := _file(document, "table")))
        trial.belongings[table.HELD] = Upload(filed)
        if document["version"] > 1:  # a recipe of version 1 names no edition, and so gets the first
            _hold_to_cells(document, trial)
    scene = _scene(document, trial)
    if scene["data"] == sources.OWN and "recipe" not in document:
        raise _damaged("recipe")
    runs = [_run(entry, trial) for entry in logged]
    query, models = dict(scene.query), list(runs)
    if "pinned" in document:
        model_a = _as_run(_scene(document["pinned"], trial))
        same = (run for run in runs if (run["page"], run["query"]) == (model_a["page"], model_a["query"]))
        query |= {name: text for name, text in pin_of(next(same, model_a)).items() if text}
        models.append(model_a)
    for run in models:  # a table that only they use still needs a recipe in the tab
        if "recipe" in run["query"]:
            query.setdefault("recipe", run["query"]["recipe"])
    scene = Scene(scene.page, query, trial)
    _check_values(scene)
    scene = _displayed(scene, document.get("display"))
    return Experiment(
        scene.page.name, _shortest(scene), runs, table.held(trial) if "recipe" in query else None
    )


def _displayed(scene: Scene, display: Any) -> Scene:
    """Pages change between releases, and a view or a tab that has gone is no reason to refuse a model."""
    if not isinstance(display, dict) or not all(isinstance(text, str) for text in display.values()):
        raise _damaged("display")
    known = {name: text for name, text in display.items() if name in scene.page.params.keys() - NOT_SETTINGS}
    shown = Scene(scene.page, {**known, **scene.query}, scene.visitor)
    return shown.but(None, **dict.fromkeys(_refused(shown)))


def _damaged(part: str) -> Problem:
    return Problem("saved_damaged", f"The file is damaged: its “{part}” cannot be read.", part=part)


def _document(raw: bytes) -> dict[str, Any]:
    if len(raw) > MOST_MEGABYTES * MEGABYTE or sum(map(raw.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise too_large()
    document = None
    with table.room_to_read(raw):
        try:
            document = read_json(raw)
        except Problem:  # it is nested too deep
            if FORMAT.encode() in raw:
                raise
        except ValueError:
            if FORMAT.encode() in raw[:100]:
                raise Problem("saved_broken", "The file is cut short, or is no longer JSON.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Problem("saved_foreign", "This is not a saved experiment.")
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise _damaged("version")
    if version > VERSION:
        message = f"The file has format version {version}; this program reads up to {VERSION}."
        raise Problem("saved_newer", message, version=version, known=VERSION)
    return document


def _file(document: dict[str, Any], part: str) -> bytes:
    try:
        raw = base64.b64decode(document[part]["base64"], validate=True)
    except (KeyError, TypeError, ValueError):
        raise _damaged(part) from None
    if checksum(raw) != document[part].get("sha256"):
        raise _damaged(part)
    return raw


def _hold_to_cells(document: dict[str, Any], trial: Visitor) -> None:
    """If the file no longer reads as it did, the saved cells take its place.

    They are the first setup's. Another whose cells cannot be had any more keeps only its scores.
    """

    def reads_alike(setup: dict[str, Any]) -> bool:
        upload = trial.belongings[table.HELD]
        try:
            recipe = Recipe.parse(json.dumps({**setup["recipe"], "id": upload.id}))
        except ValueError:
            raise _damaged("recipe") from None
        with suppress(Problem):
            return bool(read_as(trial, upload, recipe) == setup.get("read_as"))
        return False

    packed, setups = _file(document, "cells"), setups_with_table(document)
    kept = list(map(reads_alike, setups))
    if setups and not kept[0]:
        try:
            cells = zlib.decompressobj(wbits=31).decompress(packed, MAX_MEGABYTES * MEGABYTE + 1)
        except zlib.error:
            raise _damaged("cells") from None
        check_bytes(len(cells))
        trial.belongings[table.HELD], saved_as = Upload(cells), checksum(cells)
        kept = [setup.get("read_as") == saved_as for setup in setups]
        for setup in setups:
            setup["recipe"] |= AS_THEY_STAND
    for setup, is_kept in zip(setups, kept, strict=True):
        if not is_kept:
            del setup["recipe"]


def _scene(setup: Any, trial: Visitor) -> Scene:
    name = setup.get("page") if isinstance(setup, dict) else None
    if not isinstance(name, str) or not isinstance(page := PAGES.get(name), Algorithm):
        raise _damaged("page")
    settings = setup.get("settings")
    if not isinstance(settings, dict) or "data" not in settings:
        raise _damaged("settings")
    for name, text in settings.items():
        if name not in page.params or name in NOT_SETTINGS or not isinstance(text, str):
            raise _bad_setting(name, text)

    query = dict(settings)
    if "recipe" in setup:
        if not (upload := table.held(trial)):
            raise _damaged("table")
        if not isinstance(setup["recipe"], dict):
            raise _damaged("recipe")
        query |= {"own": upload.id, "recipe": json.dumps({**setup["recipe"], "id": upload.id})}
    elif settings["data"] == sources.OWN:
        query["own"] = GONE
    if "drawing" in setup:
        query["drawn"] = json.dumps(setup["drawing"], ensure_ascii=False, separators=(",", ":"))
    elif settings["data"] == sources.DRAWN:  # it would show whichever drawing the tab has
        raise _damaged("drawing")

    scene = Scene(page, query, trial)
    for holder, part in (("recipe", "recipe"), ("drawn", "drawing")):
        if holder in query and not scene[holder]:
            raise _damaged(part)
    if "recipe" in query:
        scene.source  # noqa: B018  (raises the Problem of a table that cannot be read)
    scene = scene.but(None, **sources.missing_id(scene))
    _check_values(scene.but(view=None))  # which views there are depends on the pin
    return scene


def _bad_setting(name: str, text: object) -> Problem:
    setting = excerpt(f"{name}={text}")
    return Problem(
        "saved_bad_setting", f"The file has a setting that cannot be used: {setting}", setting=setting
    )


def _refused(scene: Scene) -> dict[str, str]:
    for name in scene.query:
        with suppress(Problem):  # the page will say why it has no model
            scene[name]
    return scene.refused


def _check_values(scene: Scene) -> None:
    for name, text in _refused(scene).items():
        raise _bad_setting(name, text)


def _run(entry: Any, trial: Visitor) -> log.Run:
    run = _as_run(_scene(entry, trial))
    scored = {**run, **{part: entry.get(part, math.nan) for part in ("measure", "train", "test")}}
    if not log.is_run(scored):
        raise _damaged("runs")
    return scored


def _as_run(scene: Scene) -> log.Run:
    """With no scores yet."""
    try:
        fingerprint = log.fingerprint(scene) if sources.is_private(scene.query) else ""
    except Problem:
        fingerprint = GONE
    return log.Run(
        id=secrets.token_hex(6),
        page=scene.page.name,
        query=dict(scene.query),
        settings={name: text for name, text in scene.query.items() if name not in NOT_SETTINGS},
        fingerprint=fingerprint,
        measure="",
        train=None,
        test=None,
    )


def _shortest(scene: Scene) -> dict[str, str]:
    """Less today's defaults, so that links stay short and defaults go on following the data."""
    wanted = resolved(scene, scene.query)
    for name in list(wanted):
        shorter = scene.but(None, **{name: None})
        if name != "data" and resolved(shorter, wanted) == wanted:
            scene = shorter
    return dict(scene.query)
