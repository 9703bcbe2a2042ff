"""Pictures made of text. The browser sets all of it as text, never as markup."""

from collections.abc import Mapping, Sequence
from typing import Any

from ui.engine.figures import Picture

Cell = str | dict[str, Any]


def message(text: str) -> Picture:
    """In place of a picture that cannot be drawn."""
    return {"kind": "message", "text": text}


def cell(
    text: str,
    *,
    colour: str = "",
    shape: str = "",
    bar: float = 0,
    tint: float = 0,
    strong: bool = False,
    pick: Mapping[str, str | None] | None = None,
    chosen: bool = False,
) -> Cell:
    """`colour` paints a marker of that `shape`, a `bar` of that share of the width, or a `tint`.

    A click applies the settings in `pick`, and a `chosen` cell is outlined.
    """
    style = {"colour": colour, "shape": shape, "bar": round(bar, 3), "tint": round(tint, 3), "strong": strong}
    style |= {"pick": pick, "chosen": chosen}
    return {"text": text, **{name: value for name, value in style.items() if value}}


def table(
    head: Sequence[Cell], rows: Sequence[Sequence[Cell]], *, picks: Sequence[Mapping[str, str | None]] = ()
) -> Picture:
    """With `picks`, a click on a row applies that row's settings."""
    return {"kind": "table", "head": list(head), "rows": [list(row) for row in rows], "picks": list(picks)}


def formula(text: str) -> Picture:
    """A line of arithmetic."""
    return {"kind": "formula", "text": text}


def action(text: str, pick: Mapping[str, str | None]) -> Picture:
    """A button that applies the settings in `pick`."""
    return {"kind": "action", "text": text, "pick": pick}


def card(title: str, *parts: str | Picture) -> Picture:
    """Sentences, formulas and tables, from top to bottom."""
    blocks = [
        {"kind": "sentence", "text": block} if isinstance(block, str) else block for block in parts if block
    ]
    return {"kind": "card", "title": title, "blocks": blocks}


def scoreboard(
    figures: Sequence[tuple[str, str, str]],
    sentences: Sequence[str],
    tags: Sequence[tuple[str, Mapping[str, str | None]]] = (),
) -> Picture:
    """Large (label, value, detail) figures, with sentences beside them, after any (text, pick) buttons."""
    return {"kind": "scoreboard", "figures": list(figures), "sentences": list(sentences), "tags": list(tags)}


def gallery(title: str, tiles: Sequence[Picture]) -> Picture:
    return {"kind": "gallery", "title": title, "tiles": list(tiles)}


def tile(
    caption: str,
    box: Sequence[float],
    marks: Sequence[Mapping[str, Any]],
    *,
    pick: Mapping[str, str | None] | None = None,
    chosen: bool = False,
) -> Picture:
    """A small plot with no axes. A click applies the settings in `pick`."""
    return {
        "kind": "tile",
        "caption": caption,
        "box": box,
        "marks": list(marks),
        "pick": pick,
        "chosen": chosen,
    }
