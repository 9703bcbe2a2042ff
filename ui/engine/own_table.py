"""The table that a visitor has brought. The server holds its file; its recipe is a private setting."""

import gc
import os
from contextlib import AbstractContextManager
from dataclasses import replace

from core.data.dataset import Dataset
from core.data.outline import outline
from core.data.own import Prepared, Recipe, Upload, prepare
from core.problem import Problem
from core.tables.edition import EDITION
from core.tables.edits import edited
from core.tables.read import Reading, read
from core.tables.workbook import is_workbook
from ui.engine.memory import MEGABYTE, VISITOR_BUDGET, results, room_for
from ui.engine.settings import Settings
from ui.engine.visitor import Visitor, visitors

# In a visitor's belongings. An offer has yet to be taken up; a replaced table can still be brought back.
PLACES = HELD, OFFERED, REPLACED = "upload", "offered upload", "replaced upload"
REVIEWING, REPLACED_RECIPE = "reviewing a table", "recipe of the replaced table"
BUDGET = int(os.environ.get("BOUNDARY_LAB_UPLOADS_MB", "1024")) * MEGABYTE  # for all visitors' files
TEXT_SWELL, WORKBOOK_SWELL = 16, 200  # the memory that reading takes, for each byte of the file


def held(visitor: Visitor | None) -> Upload | None:
    upload: Upload | None = visitor.belongings.get(HELD) if visitor else None
    return upload


def held_id(visitor: Visitor | None) -> str:
    return upload.id if (upload := held(visitor)) else ""


def hold(visitor: Visitor, upload: Upload, before: Recipe | None) -> None:
    """In the place of the present file, whose recipe was `before`. The panel offers the way back."""
    close_review(visitor)
    if before and (present := held(visitor)) and present.id == before.id:
        visitor.belongings |= {REPLACED: present, REPLACED_RECIPE: before, REVIEWING: True}
    visitor.belongings[HELD] = upload


def close_review(visitor: Visitor) -> None:
    for place in (REPLACED, REPLACED_RECIPE, REVIEWING):
        visitor.belongings.pop(place, None)


def check_room(size: int) -> None:
    def is_full() -> bool:
        files = [visitor.belongings.get(place) for visitor in visitors() for place in PLACES]
        return size + sum(len(upload.raw) for upload in files if upload) > BUDGET

    if is_full():
        gc.collect()  # visitors who have left may still be waiting for the collector
        if is_full():
            raise Problem("uploads_full", "The server has no room for another table.")


def room_to_read(raw: bytes) -> AbstractContextManager[None]:
    """A workbook is packed, so its size says little."""
    needed = (WORKBOOK_SWELL if is_workbook(raw) else TEXT_SWELL) * len(raw)
    return room_for(min(needed, VISITOR_BUDGET))


def unedited(visitor: Visitor, upload: Upload, recipe: Recipe) -> Reading:
    def compute() -> Reading:
        with room_to_read(upload.raw):
            return read(upload.raw, recipe.name, recipe.choices)

    return results.get(visitor.token, (upload.id, repr(recipe.choices)), compute)


def reading(visitor: Visitor, upload: Upload, recipe: Recipe) -> Reading:
    filed = unedited(visitor, upload, recipe)
    if not (edits := recipe.edits.get(filed.sheet or "")):
        return filed
    key = (upload.id, repr(recipe.choices), repr(edits))
    return results.get(visitor.token, key, lambda: edited(filed, edits))


def prepared(visitor: Visitor, upload: Upload, recipe: Recipe) -> Prepared:
    key = (upload.id, str(recipe))
    return results.get(visitor.token, key, lambda: prepare(reading(visitor, upload, recipe), recipe))


def outlined(visitor: Visitor, upload: Upload, recipe: Recipe) -> str:
    own = visitor, upload, recipe
    key = (upload.id, str(recipe), "outline")
    return results.get(visitor.token, key, lambda: outline(recipe, reading(*own), prepared(*own)))


def reads_otherwise_today(visitor: Visitor, upload: Upload, recipe: Recipe) -> bool:
    """Whether the recipe is of an earlier edition of the reader, and that matters to its cells."""
    if recipe.edition == EDITION:
        return False
    try:
        today = unedited(visitor, upload, replace(recipe, edition=EDITION))
    except Problem:
        return True
    return not today.table.equals(unedited(visitor, upload, recipe).table)


def learnable(visitor: Visitor, upload: Upload, recipe: Recipe) -> Prepared | None:
    try:
        return prepared(visitor, upload, recipe)
    except Problem:
        return None


def is_here(settings: Settings) -> bool:
    """Whether this tab holds a table, be it the one that the settings name or another."""
    upload, recipe = held(settings.visitor), settings["recipe"]
    return bool(upload and recipe and upload.id == recipe.id)


def named_by(settings: Settings) -> tuple[Visitor, Upload, Recipe]:
    """The table that the settings name, and no other."""
    upload = held(settings.visitor)
    if settings.visitor and upload and is_here(settings) and settings["own"] in ("", upload.id):
        return settings.visitor, upload, settings["recipe"]
    raise Problem("table_missing" if settings["own"] else "no_table", "The table is not in this tab.")


def dataset(settings: Settings) -> Dataset:
    data = prepared(*named_by(settings)).dataset
    if not data.features.shape[1]:
        raise Problem("no_features", "Every column besides the target is left out.")
    return data
