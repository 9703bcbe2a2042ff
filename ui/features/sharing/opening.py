"""Reads a saved experiment. All of it is checked before any of it is used."""

import json
import re
import secrets
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from core.data.json_text import read_json
from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.limits import MAX_MEGABYTES, MEGABYTE, check_bytes
from core.tables.remark import excerpt
from ui.engine import log, own_table, sources
from ui.engine.pin import pin_of
from ui.engine.scene import Scene
from ui.engine.site import Site
from ui.engine.visitor import Visitor
from ui.features.sharing.saved_file import FORMAT, VERSION, Document, File, Run, Setup, checksum, read_as
from ui.features.sharing.saving import resolved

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


def read(site: Site, raw: bytes) -> Experiment:
    document, version = _document(raw)
    trial = Visitor()  # stands in for the visitor, whose own things stay as they are
    if len(document.runs) > log.LONGEST:
        raise _damaged("runs")
    if document.table:
        check_bytes(len(filed := _intact(document.table, "table")))
        trial.belongings[own_table.HELD] = Upload(filed)
        if version > 1:  # a recipe of version 1 names no edition, and so gets the first
            _hold_to_cells(document, trial)
    scene = _scene(site, document, trial)
    if scene["data"] == sources.OWN and document.recipe is None:
        raise _damaged("recipe")
    runs = [_run(_scene(site, entry, trial), entry) for entry in document.runs]
    query, models = dict(scene.query), list[log.Origin](runs)
    if document.pinned:
        model_a = _origin(_scene(site, document.pinned, trial))
        same = (run for run in runs if (run["page"], run["query"]) == (model_a["page"], model_a["query"]))
        query |= {name: text for name, text in pin_of(next(same, model_a)).items() if text}
        models.append(model_a)
    for model in models:  # a table that only they use still needs a recipe in the tab
        if "recipe" in model["query"]:
            query.setdefault("recipe", model["query"]["recipe"])
    _check_values(scene := scene.but(**query))
    upload = own_table.held(trial) if "recipe" in query else None
    return Experiment(document.page, _shortest(_displayed(scene, document.display)), runs, upload)


def _is_saved(scene: Scene, name: str) -> bool:
    return name in scene.table and scene.table[name].saved


def _displayed(scene: Scene, display: Mapping[str, str]) -> Scene:
    """Pages change between releases, and a view or a tab that has gone is no reason to refuse a model."""
    known = {name: text for name, text in display.items() if _is_saved(scene, name)}
    shown = scene.but(**{**known, **scene.query})
    return shown.but(**dict.fromkeys(shown.all_refused()))


def _damaged(field: str) -> Problem:
    return Problem("saved_damaged", f"The file is damaged: its “{field}” cannot be read.", part=field)


def _document(raw: bytes) -> tuple[Document, int]:
    """And the version of its format."""
    if len(raw) > MOST_MEGABYTES * MEGABYTE or sum(map(raw.count, (b",", b"[", b"{"))) > MOST_VALUES:
        raise too_large()
    document = None
    with own_table.room_to_read(raw):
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
    try:
        return msgspec.convert(document, Document), version
    except msgspec.ValidationError as error:  # it gives a path, or names the field that is missing
        raise _damaged(re.findall(r"(?:`\$\.|field `)(\w+)", str(error))[-1]) from None


def _intact(file: File | None, field: str) -> bytes:
    if file is None or checksum(file.base64) != file.sha256:
        raise _damaged(field)
    return file.base64


def _recipe_text(setup: Setup, upload: Upload) -> str:
    return json.dumps({**(setup.recipe or {}), "id": upload.id})


def _hold_to_cells(document: Document, trial: Visitor) -> None:
    """If the file no longer reads as it did, the saved cells take its place.

    They are the first setup's. Another whose cells cannot be had any more keeps only its scores.
    """

    def reads_alike(setup: Setup) -> bool:
        upload = trial.belongings[own_table.HELD]
        try:
            recipe = Recipe.parse(_recipe_text(setup, upload))
        except ValueError:
            raise _damaged("recipe") from None
        with suppress(Problem):
            return read_as(trial, upload, recipe) == setup.read_as
        return False

    packed, setups = _intact(document.cells, "cells"), document.setups_with_table
    kept = list(map(reads_alike, setups))
    if setups and not kept[0]:
        try:
            cells = zlib.decompressobj(wbits=31).decompress(packed, MAX_MEGABYTES * MEGABYTE + 1)
        except zlib.error:
            raise _damaged("cells") from None
        check_bytes(len(cells))
        trial.belongings[own_table.HELD], saved_as = Upload(cells), checksum(cells)
        kept = [setup.read_as == saved_as for setup in setups]
        for setup in setups:
            setup.recipe = (setup.recipe or {}) | AS_THEY_STAND
    for setup, is_kept in zip(setups, kept, strict=True):
        if not is_kept:
            setup.recipe = None


def _scene(site: Site, setup: Setup, trial: Visitor) -> Scene:
    if setup.page not in site.algorithms:
        raise _damaged("page")
    if "data" not in setup.settings:
        raise _damaged("settings")
    scene = Scene(site, setup.page, setup.settings, trial)
    for name, text in setup.settings.items():
        if not _is_saved(scene, name):
            raise _bad_setting(name, text)
    if setup.recipe is not None:
        if not (upload := own_table.held(trial)):
            raise _damaged("table")
        scene = scene.but(own=upload.id, recipe=_recipe_text(setup, upload))
    elif scene["data"] == sources.OWN:
        scene = scene.but(own=GONE)
    if setup.drawing is not None:
        scene = scene.but(drawn=json.dumps(setup.drawing, ensure_ascii=False, separators=(",", ":")))
    elif scene["data"] == sources.DRAWN:  # it would show whichever drawing the tab has
        raise _damaged("drawing")
    for holder, field in (("recipe", "recipe"), ("drawn", "drawing")):
        if holder in scene.query and not scene[holder]:
            raise _damaged(field)
    if setup.recipe is not None:
        scene.source  # noqa: B018  (raises the Problem of a table that cannot be read)
    scene = scene.but(**sources.missing_id(scene))
    _check_values(scene.but(view=None))  # which views there are depends on the pin
    return scene


def _bad_setting(name: str, text: object) -> Problem:
    setting = excerpt(f"{name}={text}")
    return Problem(
        "saved_bad_setting", f"The file has a setting that cannot be used: {setting}", setting=setting
    )


def _check_values(scene: Scene) -> None:
    for name, text in scene.all_refused().items():
        raise _bad_setting(name, text)


def _run(scene: Scene, entry: Run) -> log.Run:
    settings = {name: text for name, text in scene.query.items() if _is_saved(scene, name)}
    return log.Run(
        **_origin(scene), settings=settings, measure=entry.measure, train=entry.train, test=entry.test
    )


def _origin(scene: Scene) -> log.Origin:
    try:
        fingerprint = log.fingerprint(scene) if sources.is_private(scene.query) else ""
    except Problem:
        fingerprint = GONE
    return log.Origin(
        id=secrets.token_hex(6), page=scene.page.name, query=dict(scene.query), fingerprint=fingerprint
    )


def _shortest(scene: Scene) -> dict[str, str]:
    """Less today's defaults, so that links stay short and defaults go on following the data."""
    wanted = resolved(scene, scene.query)
    for name in list(wanted):
        shorter = scene.but(**{name: None})
        if name != "data" and resolved(shorter, wanted) == wanted:
            scene = shorter
    return dict(scene.query)
