"""Orange's tab-separated format, whose three header rows give the columns' names, types and roles."""

import io
import re
from typing import Literal, TypeAlias

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from core.columns import is_category
from core.tables.delimited import split
from core.tables.grid import Grid
from core.tables.layout import check_widths
from core.tables.remark import Remark
from core.tables.values import Kind

Role: TypeAlias = Literal["target", "aside"]

KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("d", "discrete", "t", "time"), "text"),
    **dict.fromkeys(("s", "string"), "verbatim"),
}
ROLES: dict[str, Role] = {
    **dict.fromkeys(("c", "class"), "target"),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), "aside"),
}
OURS = "source=boundary-lab"  # the flag of a file that `write_orange` made, which every edition reads


def is_orange(data: bytes, edition: int) -> bool:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8")
    _, types, flags = ([cell.strip() for cell in lines.readline(2**20).split("\t")] for _ in range(3))
    return flags[0] == OURS or (
        edition > 1
        and len(types) > 1
        and all(cell in KINDS or not cell or " " in cell for cell in types)  # spaces part a list of classes
        and all(word in ROLES or "=" in word for cell in flags for word in cell.split())
        # Rows of one-letter codes could pass for the rest.
        and ("class" in flags or ("" in flags and any(cell in KINDS for cell in types)))
    )


def read_orange(
    data: bytes, remarks: list[Remark]
) -> tuple[list[str], list[Kind | None], list[Role | None], Grid]:
    grid = split(data, "\t")
    names, types, flags = (*grid.rows(0, 3), [], [])[:3]
    body = grid.between(3)
    body = body.where(~body.blank_rows())
    check_widths(body, width := int(grid.widths[0]), not data.endswith((b"\n", b"\r")), remarks)
    kinds: list[Kind | None] = [KINDS.get(cell, "text") if cell else None for cell in types]
    roles = [ROLES.get(re.sub(r"\S+=\S*", "", cell).strip()) for cell in flags]
    return names[:width], kinds, roles, Grid(body.columns[:width], body.row_numbers, body.widths)


def write_orange(table: pd.DataFrame) -> bytes:
    """A file that leaves a reader nothing to guess."""
    cells = pa.Table.from_pandas(table, preserve_index=False)
    options = arrow_csv.WriteOptions(delimiter="\t")
    arrow_csv.write_csv(cells, file := io.BytesIO(), options)
    names, rows = file.getvalue().split(b"\n", 1)
    types = b"\t".join(b"s" if is_category(column) else b"c" for _, column in table.items())
    return b"\n".join([names, types, OURS.encode() + b"\t" * (table.shape[1] - 1), rows])
