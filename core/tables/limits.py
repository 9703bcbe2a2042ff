"""How large a table may be."""

from core.problem import Problem

MEGABYTE = 2**20
MAX_MEGABYTES = 50
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
MAX_CLASSES = 100

# Before titles and empty rows are set aside, a file may be this many times past a limit.
# Some programs end each line twice, and Excel may save all of its 1,048,576 rows.
SLACK = 2.1


def check_bytes(count: int) -> None:
    if count > MAX_MEGABYTES * MEGABYTE:
        raise Problem(
            "file_too_large", f"The file is over the limit of {MAX_MEGABYTES} MB.", limit=MAX_MEGABYTES
        )


def check_shape(rows: int, columns: int, slack: float = 1) -> None:
    for code, unit, count, limit in (
        ("too_many_columns", "columns", columns, MAX_COLUMNS),
        ("too_many_rows", "rows", rows, MAX_ROWS),
        ("too_many_cells", "cells", rows * columns, MAX_CELLS),
    ):
        if count > limit * slack:
            raise Problem(code, f"The table is over the limit of {limit:,} {unit}.", limit=limit)
