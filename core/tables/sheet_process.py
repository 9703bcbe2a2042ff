"""A program that turns one sheet of a workbook into CSV.

Calamine sets aside memory for a sheet's whole rectangle and aborts the process if it cannot, so a 5 kB
workbook with one distant cell could stop the server. Here it stops only this program.

Input: a line of JSON (the sheet and the limits), then the workbook. Output: a line of JSON, then the CSV.
It imports nothing from the project, in order to start quickly.
"""

import contextlib
import csv
import datetime
import io
import json
import sys
from typing import Any

import python_calamine as calamine


def cap_memory(limit: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # an abort must not write the upload to disk
        present, _ = resource.getrlimit(resource.RLIMIT_AS)
        if present == resource.RLIM_INFINITY or present > limit:
            with contextlib.suppress(ValueError):  # macOS has no such cap
                resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def load(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def likeliest(book: calamine.CalamineWorkbook, names: list[str]) -> calamine.CalamineSheet:
    """The first sheet that has numbers in several rows, which notes lack; otherwise the largest."""
    sizes = {}
    for name in names:
        sheet = load(book, name)
        rows = sheet.to_python(nrows=50)
        if sheet.width > 1 and sum(any(type(cell) in (int, float) for cell in row) for row in rows) > 1:
            return sheet
        sizes[name] = sheet.height * sheet.width
    return load(book, max(sizes, key=sizes.__getitem__))


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)


def convert(raw: bytes, wanted: str | None, max_rows: int, max_cells: int) -> tuple[dict[str, object], str]:
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None and wanted not in names:
        return {"fault": "no_such_sheet"}, ""
    visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    sheet = likeliest(book, visible or names) if wanted is None else load(book, wanted)
    top, left = sheet.start or (0, 0)
    if sheet.height > max_rows or sheet.height * sheet.width > max_cells:
        return {"rows": sheet.height, "columns": sheet.width}, ""
    rows: list[Any] = sheet.to_python(preserve_errors=True)
    filled = 0
    for (first, column), (last, _) in sheet.merged_cell_ranges:  # a label merged down covers each row
        if first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
                filled += 1
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return {"sheets": names, "sheet": sheet.name, "filled": filled, "top": top}, text.getvalue()


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    cap_memory(request["memory"])
    try:
        facts, text = convert(sys.stdin.buffer.read(), request["sheet"], request["rows"], request["cells"])
    except calamine.PasswordError:
        facts, text = {"fault": "locked_workbook"}, ""
    except (calamine.CalamineError, ValueError, OSError) as error:
        facts, text = (
            {"fault": "sheet_too_large" if "limit exceeded" in str(error) else "broken_workbook"},
            "",
        )
    if len(text) > request["text"]:
        raise MemoryError
    sys.stdout.buffer.write(json.dumps(facts).encode() + b"\n" + text.encode())


if __name__ == "__main__":
    main()
