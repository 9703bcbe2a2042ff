"""CSV, TSV, space-separated text and pasted cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from core.problem import Problem
from core.tables.grid import Grid
from core.tables.limits import SLACK, check_shape
from core.tables.numerals import looks_like_number
from core.work import checkpoint

SEPARATORS = "\t;,|，"  # a tie goes to the earlier one: 1,5;2,5 is two numbers
SAMPLE_BYTES = 2**17
SAMPLE_ROWS = 50
ROWS_AT_ONCE = 2_000  # between checkpoints
END = "\x1fend"  # added as a last row: if it is not there after parsing, an open quote swallowed it


def read_delimited(data: bytes, edition: int) -> Grid:
    if fenced := re.match(rb"\s*```\w*(?=[\r\n])", data):
        data = data[fenced.end() :].rstrip().removesuffix(b"```")
    if declared := re.match(rb'"?sep=([ -~\t])"?(?=[\r\n])', data):  # Excel's own hint
        return split(
            data[declared.end() :].removeprefix(b"\r").removeprefix(b"\n"), declared[1].decode()
        ).moved_down(1)
    sample = _sample(data)
    if edition == 1:
        return split(data, _find_separator(sample))
    requoted = _in_double_quotes(sample, SEPARATORS)
    separator = _find_separator(requoted)
    if separator == "\t" and _is_aligned_by_spaces(requoted):
        separator = " "
    marks = " \t" if separator == " " else separator
    if _in_double_quotes(sample, marks) != sample:
        data = _in_double_quotes(data.decode(), marks).encode()
    return split(data, separator)


def split(data: bytes, separator: str) -> Grid:
    """Arrow reads a plain rectangle. It has no notion of uneven rows or padding, which `csv` has."""
    sample = _sample(data)
    width = max(map(len, _first_rows(sample, separator)), default=1)
    line_ends = np.frombuffer(data, np.uint8) == ord("\n" if "\n" in sample else "\r")
    check_shape(int(np.count_nonzero(line_ends)), width, SLACK)
    quoted = b'"' in data
    if quoted:
        line_end = "" if data.endswith((b"\n", b"\r")) else "\n"
        data += (line_end + END + separator * (width - 1)).encode()
    padded = separator == " " or (quoted and re.search(f'{re.escape(separator)} +"[^"{separator}]', sample))
    grid = None if padded or not separator.isascii() else _rectangle(data, separator, width, quoted)
    if grid is None:
        grid = Grid.of_rows(_rows(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), separator))
    if not quoted:
        return grid
    if grid.columns[0][-1].as_py() != END:
        raise _open_quote(len(grid))
    return grid.between(0, -1)


def _rectangle(data: bytes, separator: str, width: int, quoted: bool) -> Grid | None:
    names = [str(index) for index in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    check_shape(table.num_rows, width, SLACK)
    return Grid.of_columns(table.columns)


def _rows(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
    count = 0
    try:
        for row in csv.reader(_not_too_wide(lines, separator), delimiter=separator, skipinitialspace=True):
            count += 1
            if not count % ROWS_AT_ONCE:
                checkpoint()
            yield row
    except csv.Error as error:  # a field of over 128 kB
        raise _open_quote(count + 1) from error


def _not_too_wide(lines: Iterator[str], separator: str) -> Iterator[str]:
    """Refuses a line of millions of fields before each becomes an object."""
    for line in lines:
        if len(line) > SAMPLE_BYTES and separator != " ":
            check_shape(1, line.count(separator), SLACK)
        yield line


def _open_quote(row: int) -> Problem:
    message = f"A cell in row {row} never ends: the file is cut off, or a closing quote is missing."
    return Problem("open_quote", message, row=row)


def _sample(data: bytes) -> str:
    return data[: SAMPLE_BYTES - 1].decode(errors="ignore")


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    rows = _rows(io.StringIO(sample, newline=""), separator)
    return list(islice((row for row in rows if any(map(str.strip, row))), SAMPLE_ROWS))


def _find_separator(sample: str) -> str:
    """The separator that gives the most rows the same number of fields."""
    shares = {mark: _agreement(_first_rows(sample, mark)) for mark in SEPARATORS if mark in sample}
    best = max(shares, key=shares.__getitem__, default="\t")
    share = shares.get(best, 0)
    if share == 1 or not sample.strip(best + " \r\n"):
        return best
    name, *below = sample.splitlines()[:SAMPLE_ROWS]
    if best == "," and "," not in name and all(looks_like_number(line) for line in below if line):
        return "\t"  # one column with decimal commas
    if best == "\t" and share > 0.5:
        widths = Counter(map(len, _first_rows(sample, best)))
        if widths[max(widths)] > widths.total() / 2:  # no row has tabs doubled for alignment
            return best
    # Spaces also occur inside cells, so a word that still holds a separator counts against them.
    rows = _first_rows(sample, " ")
    words = [word for row in rows for word in row]
    unsplit = sum(best in word and not looks_like_number(word) for word in words)
    if _agreement(rows) - unsplit / max(len(words), 1) > max(share, 0.6):
        return " "
    return best if share > 0.25 else "\t"


def _is_aligned_by_spaces(sample: str) -> bool:
    """Whether spaces part the numbers, and a tab only sets off some column, such as a name at the end."""

    def is_several_numbers(cell: str) -> bool:
        words = cell.split()
        return len(words) > 1 and all(map(looks_like_number, words)) and not looks_like_number(cell.strip())

    rows = _first_rows(sample, "\t")
    crowded = sum(any(map(is_several_numbers, row)) for row in rows)
    return 2 * crowded > len(rows) and _agreement(_first_rows(sample, " ")) >= max(_agreement(rows), 0.6)


def _in_double_quotes(text: str, separators: str) -> str:
    """Requotes each cell that is wholly in single quotes. Other apostrophes are part of the text."""
    ends = re.escape(separators) + r"\r\n"
    cell = rf"""(?<![^{ends}])( ?)(?:"(?:[^"]|"")*+"|'((?:\\'|''|[^'\r\n])*+)'(?![^{ends}]))"""

    def requoted(found: re.Match[str]) -> str:
        if found[2] is None:
            return found[0]
        return found[1] + '"' + re.sub(r"[\\']'", "'", found[2]).replace('"', '""') + '"'

    return re.sub(cell, requoted, text) if "'" in text else text


def _agreement(rows: list[list[str]]) -> float:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values()) / len(rows) if widths else 0
