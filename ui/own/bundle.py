"""A visitor's own data as plain JSON values, for saving with an experiment, and back again."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from core.data.drawing import Drawing
from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.limits import check_bytes
from ui import sources
from ui.own import table
from ui.scene import Scene
from ui.visitor import Visitor


def pack(scene: Scene) -> dict[str, str]:
    """What the scene's data needs besides a link's settings; nothing, if it is built in."""
    if scene["data"] == sources.OWN:
        _, upload, recipe = table.named_by(scene)
        return {"recipe": str(recipe), "file": base64.b64encode(upload.raw).decode()}
    if scene["data"] == sources.DRAWN:
        return {"drawn": str(sources.drawing(scene))}
    return {}


def unpack(visitor: Visitor, bundle: Mapping[str, Any]) -> dict[str, str]:
    """Gives the visitor the file, and returns the settings to apply. A Problem leaves them as they were."""
    try:
        if "drawn" in bundle:
            drawing = Drawing.parse(bundle["drawn"])
            return {"data": sources.DRAWN, "sketch": drawing.id, "drawn": str(drawing)}
        if not bundle:
            return {}
        recipe = Recipe.parse(bundle["recipe"])
        raw = base64.b64decode(bundle["file"], validate=True)
    except (KeyError, TypeError, ValueError):
        raise Problem("damaged_data", "The saved data is damaged.") from None
    check_bytes(len(raw))
    table.check_room(len(raw))
    upload = Upload(raw)  # under a new id, since a saved file may have been edited
    recipe = replace(recipe, id=upload.id)
    table.prepared(visitor, upload, recipe)
    visitor.belongings[table.HELD] = upload
    return {"data": sources.OWN, "own": upload.id, "recipe": str(recipe)}
