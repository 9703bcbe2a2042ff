"""A visitor's table as it was read: its first rows, and the remarks on it."""

import pandas as pd

from core.data.own import Prepared
from core.tables.remark import Remark, excerpt
from ui.engine import own_table
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, card, cell, table
from ui.engine.figures.palette import MUTED
from ui.engine.scene import Scene
from ui.engine.text import exact

PREVIEW_COLUMNS = 40


def worded_remarks(scene: Scene) -> list[str]:
    """What changed the table's cells and rows comes first."""

    def worded(remark: Remark) -> str:
        facts = dict(remark.facts)
        if remark.code == "encoding":
            facts["encoding"] = scene.t(f"own.encodings.{facts['encoding']}")
        return scene.t(f"remark.{remark.code}", **facts)

    own = own_table.named_by(scene)
    found = [Remark.of("earlier_edition")] * own_table.reads_otherwise_today(*own)
    found += own_table.reading(*own).remarks
    if prepared := own_table.learnable(*own):
        found += [remark for remark in prepared.advice.remarks if remark.code != "no_features"]
        found += [why for name, why in prepared.advice.left_out.items() if name in prepared.left_out]
    return list(map(worded, found))


def first_rows(
    scene: Scene, title: str, whole: pd.DataFrame, count: int, prepared: Prepared | None = None
) -> Picture:
    """With `prepared`, its target is tinted, and the columns that it leaves out are grey."""
    corner = whole.iloc[:count, :PREVIEW_COLUMNS]

    def shown(name: str, value: float | str) -> Cell:
        if pd.isna(value):
            return cell(scene.t("value.missing"), colour=MUTED, tint=0.2)
        text = exact(value) if isinstance(value, float | int) else excerpt(scene.named(str(value)))
        if prepared and name == prepared.advice.target:
            return cell(text, tint=0.2)
        return cell(text, colour=MUTED, tint=0.3) if prepared and name in prepared.left_out else text

    values = corner.astype(object).to_numpy()
    rows = [[str(index + 1), *map(shown, corner.columns, row)] for index, row in enumerate(values)]
    return card(title, table(["#", *map(shown, corner.columns, corner.columns)], rows))
