"""Cells as text: what every format is turned into, before any header or type is decided."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.tables.limits import SLACK, check_shape

Cells: TypeAlias = pa.ChunkedArray  # one column of strings; an empty cell is null

NO_TEXT = pa.scalar(None, pa.string())
BATCH = 500  # rows held as Python objects at a time


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    row_numbers: Ints  # as a spreadsheet shows them, for messages
    widths: Ints  # the number of fields written in each row

    def __len__(self) -> int:
        return len(self.row_numbers)

    @classmethod
    def of_columns(cls, columns: list[Cells]) -> Self:
        count = len(columns[0])
        return cls(columns, np.arange(1, count + 1), np.full(count, len(columns)))

    @classmethod
    def of_rows(cls, rows: Iterator[list[str]]) -> Self:
        """Rows may differ in length; the short ones are filled with empty cells."""
        batches, count, width = [], 0, 1
        while batch := list(islice(rows, BATCH)):
            count, width = count + len(batch), max(width, *map(len, batch))
            check_shape(count, width, SLACK)
            batches.append(pa.array(batch, pa.list_(pa.string())))
        lists = pa.chunked_array(batches, pa.list_(pa.string())).combine_chunks()
        cells = pc.if_else(pc.equal(lists.values, ""), NO_TEXT, lists.values)
        offsets = lists.offsets.to_numpy().astype(np.int64)
        widths = np.diff(offsets)
        places = (pa.array(offsets[:-1] + index, mask=widths <= index) for index in range(width))
        return cls(
            [pa.chunked_array([cells.take(place)]) for place in places], np.arange(1, count + 1), widths
        )

    def between(self, start: int, stop: int | None = None) -> Self:
        rows = slice(start, stop)
        return type(self)([cells[rows] for cells in self.columns], self.row_numbers[rows], self.widths[rows])

    def where(self, keep: Bools) -> Self:
        columns = [cells.filter(keep) for cells in self.columns]
        return type(self)(columns, self.row_numbers[keep], self.widths[keep])

    def moved_down(self, rows: int) -> Self:
        return replace(self, row_numbers=self.row_numbers + rows)

    def rows(self, start: int, stop: int) -> list[list[str]]:
        columns = [cells[start:stop].to_pylist() for cells in self.columns]
        return [[(cell or "").strip() for cell in row] for row in zip(*columns, strict=True)]

    def blank_rows(self) -> Bools:
        blank = is_blank(self.columns[0])
        for cells in self.columns[1:]:
            if not blank.any():
                break
            blank[blank] = is_blank(cells.filter(blank))
        return blank


def is_blank(cells: Cells) -> Bools:
    return np.array(pc.fill_null(pc.utf8_is_space(cells), True), bool)


def matches(cells: Cells, pattern: str) -> Bools:
    return np.array(pc.fill_null(pc.match_substring_regex(cells, pattern), False), bool)
