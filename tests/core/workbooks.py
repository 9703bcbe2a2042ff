"""Workbooks for tests."""

import io

import openpyxl


def xlsx(merge=None, stray=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    if stray:
        sheet[stray] = 1
    book.save(raw := io.BytesIO())
    return raw.getvalue()
