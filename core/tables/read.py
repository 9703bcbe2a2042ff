"""From an upload's bytes to a table, with a remark for everything that was decided on the way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from core.problem import Problem
from core.tables.arff import is_arff, read_arff
from core.tables.delimited import read_delimited
from core.tables.layout import find_table, unique_names
from core.tables.limits import check_bytes, check_shape
from core.tables.remark import Remark
from core.tables.text import UNICODE, to_utf8
from core.tables.values import Column, Decimal, Kind, to_frame
from core.tables.workbook import is_workbook, read_workbook
from core.work import checkpoint, in_parallel

DOCUMENT = re.compile(rb'\s*(<[?!]|<(html|table)\b|(\[\s*)?\{\s*"[^"\n]*"\s*:|\{\\rtf)', re.IGNORECASE)


@dataclass(frozen=True)
class Choices:
    """What the user has decided; the reader works out the rest."""

    sheet: str | None = None
    header: bool | None = None
    decimal: Decimal | None = None  # settles 1,234: "," reads it as 1.234 and "." as 1234
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # by the column's name in the table
    encoding: str | None = None
    lenient: bool = False  # a few words among numbers count as missing; for a caller that shows the remarks


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame  # columns are int64, float64 or str, under unique names; a missing value is NaN
    remarks: tuple[Remark, ...]
    header: bool
    sheet: str | None
    sheets: tuple[str, ...]
    encoding: str | None  # None for a workbook


def read_table(raw: bytes, name: str) -> pd.DataFrame:
    """The table in a CSV, TSV, space-separated, ARFF or workbook file. Raises a Problem if there is none."""
    return read(raw, name, Choices()).table


def read(raw: bytes, name: str, choices: Choices) -> Reading:
    """The content decides the format; `name` is only for messages. Pasted cells come as UTF-8."""
    check_bytes(len(raw))
    if not raw or raw.isspace():
        raise Problem("empty_file", f"{name} is empty.", name=name)
    remarks: list[Remark] = []
    sheet, sheets, numeric, encoding = None, tuple[str, ...](), None, None
    if is_workbook(raw):
        grid, sheet, sheets = read_workbook(raw, name, choices.sheet, remarks)
        header, body = find_table(grid, choices.header, False, remarks)
    else:
        data, encoding = to_utf8(raw, name, choices.encoding)
        checkpoint(0.1)
        if encoding not in UNICODE:
            remarks.append(Remark.of("encoding", encoding=encoding))
        if is_arff(data):
            header, numeric, body = read_arff(data)
        elif DOCUMENT.match(data):
            message = f"{name} is HTML, XML or JSON and not a table. Save it as CSV or xlsx."
            raise Problem("document_file", message, name=name)
        else:
            ends_in_mid_line = not data.endswith((b"\n", b"\r"))
            header, body = find_table(read_delimited(data), choices.header, ends_in_mid_line, remarks)
    checkpoint(0.4)
    if not len(body):
        raise Problem("no_rows", f"{name} has a header but no rows of data.", name=name)
    check_shape(len(body), len(body.columns))

    names = unique_names(header or [f"x{index + 1}" for index in range(len(body.columns))], remarks)
    kinds: dict[str, Kind] = {names[at]: "verbatim" for at, number in enumerate(numeric or []) if not number}
    kinds.update(choices.kinds)
    columns = in_parallel(
        lambda at: Column(
            names[at], body.columns[at], body.row_numbers, kinds.get(names[at]), choices.lenient
        ),
        range(len(names)),
    )
    checkpoint(0.7)
    table = to_frame(columns, choices.decimal, typed=sheet is not None)
    remarks += [remark for column in columns for remark in column.remarks]
    return Reading(table, tuple(remarks), header is not None, sheet, sheets, encoding)
