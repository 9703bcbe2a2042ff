"""From an upload's bytes to a table, with a remark for everything that was decided on the way."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from core.arrays import Ints
from core.problem import Problem
from core.tables import foreign
from core.tables.arff import is_arff, read_arff
from core.tables.delimited import read_delimited
from core.tables.edition import EDITION
from core.tables.layout import Layout, find_table, unique_names
from core.tables.limits import check_bytes, check_shape
from core.tables.orange import Role, is_orange, read_orange
from core.tables.remark import Remark
from core.tables.text import UNICODE, to_utf8
from core.tables.values import Column, Decimal, Kind, to_frame
from core.tables.workbook import is_workbook, read_workbook
from core.work import checkpoint, in_parallel


@dataclass(frozen=True)
class Choices:
    """What the user has decided; the reader works out the rest."""

    sheet: str | None = None
    header: bool | None = None
    decimal: Decimal | None = None  # settles 1,234: "," reads it as 1.234 and "." as 1234
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # by the column's name in the table
    encoding: str | None = None
    lenient: bool = False  # a few words among numbers count as missing; for a caller that shows the remarks
    header_row: int | None = None  # as a spreadsheet counts; it overrules `header`
    edition: int = EDITION


@dataclass(frozen=True)
class Reading:
    table: pd.DataFrame  # columns are int64, float64 or str, under unique names; a missing value is NaN
    remarks: tuple[Remark, ...]
    row_numbers: Ints  # of the table's rows in the file
    roles: Mapping[str, Role]  # by column, where the file declares them
    header_row: int  # 0 if there is none, or if the format fixes it
    top_rows: Mapping[int, str]  # the rows that could be the header
    sheet: str | None
    sheets: tuple[str, ...]
    encoding: str | None  # None for a workbook

    @property
    def has_header(self) -> bool:
        return bool(self.header_row or not self.top_rows)


def read_table(raw: bytes, name: str) -> pd.DataFrame:
    """The table in a text, ARFF, Orange or workbook file. Raises a Problem if there is none."""
    return read(raw, name, Choices()).table


def read(raw: bytes, name: str, choices: Choices) -> Reading:
    """The content decides the format; `name` is only for messages. Pasted cells come as UTF-8."""
    check_bytes(len(raw))
    if not raw or raw.isspace():
        raise Problem("empty_file", f"{name} is empty.", name=name)
    foreign.refuse_binary(raw, name)
    remarks: list[Remark] = []
    declared: list[Kind | None] = []
    roles: list[Role | None] = []
    sheet, sheets, encoding, edition = None, tuple[str, ...](), None, choices.edition
    if is_workbook(raw):
        grid, sheet, sheets = read_workbook(raw, name, choices.sheet, remarks)
        layout = find_table(grid, choices.header, choices.header_row, False, edition, remarks)
    else:
        data, encoding = to_utf8(raw, name, choices.encoding)
        checkpoint(0.1)
        if encoding not in UNICODE:
            remarks.append(Remark.of("encoding", encoding=encoding))
        if is_arff(data):
            header, declared, body = read_arff(data, edition)
            layout = Layout(header, body, 0, {})
        elif is_orange(data, edition):
            header, declared, roles, body = read_orange(data, remarks)
            layout = Layout(header, body, 0, {})
        else:
            foreign.refuse_document(data, name)
            if edition > 1:
                foreign.refuse_libsvm(data, name)
            grid, ends_in_mid_line = read_delimited(data, edition), not data.endswith((b"\n", b"\r"))
            layout = find_table(grid, choices.header, choices.header_row, ends_in_mid_line, edition, remarks)
    checkpoint(0.4)
    body = layout.body
    if not len(body):
        raise Problem("no_rows", f"{name} has a header but no rows of data.", name=name)
    check_shape(len(body), len(body.columns))

    names = unique_names(layout.names or [f"x{index + 1}" for index in range(len(body.columns))], remarks)
    kinds = {**dict(zip(names, declared, strict=False)), **choices.kinds}

    def column_of(place: int) -> Column:
        name, cells = names[place], body.columns[place]
        return Column(name, cells, body.row_numbers, kinds.get(name), choices.lenient, edition)

    columns = in_parallel(column_of, range(len(names)))
    checkpoint(0.7)
    if edition > 1 and not declared:  # programs write those formats, with decimal points
        for column in columns:
            column.doubt_points(typed=sheet is not None)
    return Reading(
        to_frame(columns, choices.decimal, typed=sheet is not None),
        (*remarks, *(remark for column in columns for remark in column.remarks)),
        body.row_numbers,
        {name: role for name, role in zip(names, roles, strict=False) if role},
        layout.header_row,
        layout.top_rows,
        sheet,
        sheets,
        encoding,
    )
