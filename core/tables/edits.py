"""Changes typed into a table. They are kept apart from its file, which stays whole."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypeAlias

import numpy as np
import pandas as pd
from msgspec import Meta

from core.columns import is_category
from core.problem import Problem
from core.tables.read import Reading
from core.tables.remark import Remark, excerpt
from core.tables.values import as_numbers, tidy, typed_number

RowKey: TypeAlias = Annotated[str, Meta(pattern=r"\A\+?[0-9]{1,9}\Z")]
ColumnKey: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9]{1,4}\Z")]
# {row: {column's position: text as typed}}, or {row: None} if it is deleted. A row goes by its number in the
# file, which no choice of header moves; added ones are "+1", "+2" and so on.
Edits: TypeAlias = Mapping[RowKey, Mapping[ColumnKey, str] | None]


def as_text(reading: Reading, edits: Edits) -> pd.DataFrame:
    """What a grid shows: every cell as text, under the keys that edits have."""
    rows = _rows(reading, edits)
    cells = rows.astype(object).map(_written, na_action="ignore")
    for row, column, text in _typed(rows, edits):
        cells.iloc[row, column] = text or None
    return cells.astype("str").set_axis([str(column) for column in range(rows.shape[1])], axis="columns")


def with_changes(edits: Edits, rows: list[str], changes: Mapping[str, Any]) -> Edits:
    """`changes` are those of a grid that began with `edits` and showed `rows`, as Streamlit reports them."""

    def texts(cells: Mapping[str, str | None]) -> dict[str, str]:
        return {column: text or "" for column, text in cells.items() if column.isdecimal()}

    changed = dict(edits)
    for place, cells in changes["edited_rows"].items():
        changed[rows[place]] = {**(edits.get(rows[place]) or {}), **texts(cells)}
    changed |= dict.fromkeys(rows[place] for place in changes["deleted_rows"])
    last = max((int(row) for row in edits if row.startswith("+")), default=0)
    return changed | {
        f"+{last + count}": texts(cells) for count, cells in enumerate(changes["added_rows"], 1)
    }


def edited(reading: Reading, edits: Edits) -> Reading:
    """A cell is read as its column is. Among numbers, one that is no number is a gap, with a remark."""
    table, remarks = _rows(reading, edits), [Remark.of("edited_rows", count=len(edits))]
    if table.empty:
        raise Problem("empty_table", "The table is empty: no cell holds anything.")
    texts = [is_category(column) for _, column in table.items()]
    table = table.astype({name: "str" if text else float for name, text in zip(table, texts, strict=True)})
    for row, column, text in _typed(table, edits):
        try:
            table.iloc[row, column] = (tidy(text).strip() or None) if texts[column] else typed_number(text)
        except Problem:
            table.iloc[row, column] = np.nan
            remarks.append(Remark.of("typed_no_number", column=table.columns[column], value=excerpt(text)))
    table = table.reset_index(drop=True)
    for name in table.select_dtypes("number"):
        table[name] = as_numbers(table[name].to_numpy())
    return replace(reading, table=table, remarks=(*remarks, *reading.remarks))


def _rows(reading: Reading, edits: Edits) -> pd.DataFrame:
    """Less the deleted rows, and with empty ones for those added."""
    keys = [str(number) for number in reading.row_numbers]
    added = [row for row in edits if row.startswith("+")]
    kept = [row for row in keys + added if edits.get(row, {}) is not None]
    return reading.table.set_axis(keys).reindex(kept)


def _typed(table: pd.DataFrame, edits: Edits) -> list[tuple[int, int, str]]:
    return [
        (place, int(column), text)
        for place, row in enumerate(table.index)
        for column, text in (edits.get(row) or {}).items()
        if int(column) < table.shape[1]
    ]


def _written(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
