"""Weka's ARFF, which declares its columns' names and types."""

import csv
import io
import re
from collections.abc import Iterator

from core.problem import Problem
from core.tables.grid import Grid
from core.tables.limits import check_shape
from core.tables.remark import excerpt

ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))\s*(\S.*)""", re.IGNORECASE
)
NUMERIC = ("numeric", "real", "integer")


def is_arff(data: bytes) -> bool:
    return re.match(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", data, re.IGNORECASE) is not None


def read_arff(data: bytes) -> tuple[list[str], list[bool], Grid]:
    """The columns' names, whether each is declared numeric, and the rows."""
    lines = (line.strip() for line in io.TextIOWrapper(io.BytesIO(data), "utf-8"))
    names: list[str] = []
    numeric: list[bool] = []
    for number, line in enumerate(lines, 1):
        if line.lower().startswith("@data") and names:
            grid = Grid.of_rows(_rows(lines, number + 1, len(names))).moved_down(number)
            return names, numeric, grid.where(grid.widths > 0)
        if line.lower().startswith("@attribute"):
            found = ATTRIBUTE.match(line)
            if not found or found[4].lower().startswith("relational"):
                raise _unreadable(number, line)
            names.append((found[1] or found[2] or found[3] or "").replace("\\'", "'"))
            numeric.append(found[4].lower().startswith(NUMERIC))
            check_shape(0, len(names))
    raise Problem("arff_without_data", "The ARFF file is cut off: it lacks its @attribute or @data lines.")


def _rows(lines: Iterator[str], first: int, width: int) -> Iterator[list[str]]:
    for number, line in enumerate(lines, first):
        if not line or line.startswith("%"):
            yield []
            continue
        if line.startswith("{"):
            raise Problem(
                "arff_sparse", f"Line {number} is sparse ARFF; only dense ARFF is read.", row=number
            )
        quote = re.search("['\"]|$", line)
        reader = csv.reader(
            [line],
            delimiter="," if "," in line else "\t" if "\t" in line else " ",
            quotechar=(quote and quote[0]) or "'",
            escapechar="\\",
            skipinitialspace=True,
        )
        try:
            row = next(reader)
        except csv.Error as error:
            raise _unreadable(number, line) from error
        if len(row) < width or any(row[width:]):
            raise _unreadable(number, line)
        yield ["" if cell.strip() == "?" else cell for cell in row[:width]]


def _unreadable(row: int, line: str) -> Problem:
    message = f"Line {row} of the ARFF file is cut off or does not fit its attributes: {excerpt(line)}"
    return Problem("arff_line", message, row=row, value=excerpt(line))
