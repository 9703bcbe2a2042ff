"""A slide has no way back from another stage or other data, so no click on its pictures leads there."""

from collections.abc import Mapping
from typing import Any

from ui.engine.figures import Picture
from ui.engine.sources import COLUMNS

CHOOSING_THE_STAGE = frozenset({"view", *COLUMNS, "extra", "pin"})


def _stays(pick: Mapping[str, str | None] | None) -> bool:
    return CHOOSING_THE_STAGE.isdisjoint(pick or ())


def staying(picture: Picture) -> Picture:
    """A copy, since pictures may be cached."""
    kept = dict(picture)
    if not _stays(kept.get("pick")):
        kept["pick"] = None
    match kept.get("picks"):
        case dict(by_node):
            kept["picks"] = {node: pick for node, pick in by_node.items() if _stays(pick)}
        case list(by_row):
            kept["picks"] = [pick if _stays(pick) else None for pick in by_row]
    if "tags" in kept:
        kept["tags"] = [(text, pick) for text, pick in kept["tags"] if _stays(pick)]
    for name in kept.keys() & {"blocks", "tiles", "head", "rows"}:
        kept[name] = _within(kept[name])
    return kept


def _within(part: Any) -> Any:
    if isinstance(part, list):
        return [_within(item) for item in part if not _is_button_away(item)]
    return staying(part) if isinstance(part, dict) else part


def _is_button_away(item: Any) -> bool:
    return isinstance(item, dict) and item.get("kind") == "action" and not _stays(item["pick"])
