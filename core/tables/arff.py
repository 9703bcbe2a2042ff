"""Weka's ARFF, which declares its columns' names and types."""

import csv
import io
import re
from collections.abc import Iterator

from core.problem import Problem
from core.tables.grid import Grid
from core.tables.limits import check_shape
from core.tables.remark import excerpt
from core.tables.values import Kind

ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))\s*(\S.*)""", re.IGNORECASE
)
NUMERIC = ("numeric", "real", "integer")
QUOTED_OR_COMMENT = re.compile(
    r"""(?<![^,\s])(?:'(?:\\.|[^'\\])*+'|"(?P<double>(?:\\.|[^"\\])*+)")|(?<![^,\s'"])(?P<comment>%.*)"""
)
WEIGHT = re.compile(r"\{\s*[\d.eE+-]+\s*\}")


def is_arff(data: bytes) -> bool:
    return re.match(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", data, re.IGNORECASE) is not None


def read_arff(data: bytes, edition: int) -> tuple[list[str], list[Kind | None], Grid]:
    """The columns' names and declared kinds, and the rows."""
    lines = (line.strip() for line in io.TextIOWrapper(io.BytesIO(data), "utf-8"))
    names: list[str] = []
    kinds: list[Kind | None] = []
    for number, line in enumerate(lines, 1):
        if line.lower().startswith("@data") and names:
            rows = map(_in_single_quotes, lines) if edition > 1 else lines
            grid = Grid.of_rows(_rows(rows, number + 1, len(names))).moved_down(number)
            return names, kinds, grid.where(grid.widths > 0)
        if line.lower().startswith("@attribute"):
            found = ATTRIBUTE.match(line)
            if not found or found[4].lower().startswith("relational"):
                raise _unreadable(number, line)
            names.append((found[1] or found[2] or found[3] or "").replace("\\'", "'"))
            kinds.append(None if found[4].lower().startswith(NUMERIC) else "verbatim")
            check_shape(0, len(names))
    raise Problem("arff_without_data", "The ARFF file is cut off: it lacks its @attribute or @data lines.")


def _in_single_quotes(line: str) -> str:
    """Without its comment, and with one kind of quote, which is all that `csv` takes."""

    def rewritten(found: re.Match[str]) -> str:
        if found["double"] is None:
            return "" if found["comment"] else found[0]
        return "'" + re.sub(r"(\\.)|'", lambda mark: mark[1] or "\\'", found["double"]) + "'"

    return QUOTED_OR_COMMENT.sub(rewritten, line).rstrip() if "%" in line or '"' in line else line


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
        if len(row) > width and WEIGHT.fullmatch(row[width]):
            message = f"Line {number} has an ARFF instance weight; weighted rows are not read."
            raise Problem("arff_weights", message, row=number)
        if len(row) < width or any(row[width:]):
            raise _unreadable(number, line)
        yield ["" if cell.strip() == "?" else cell for cell in row[:width]]


def _unreadable(row: int, line: str) -> Problem:
    message = f"Line {row} of the ARFF file is cut off or does not fit its attributes: {excerpt(line)}"
    return Problem("arff_line", message, row=row, value=excerpt(line))
