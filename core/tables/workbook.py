"""xlsx, xls and ods workbooks, known by their first bytes whatever the file is called."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from subprocess import PIPE

from core.problem import Problem
from core.tables.delimited import split
from core.tables.grid import Grid
from core.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MEGABYTE, check_shape
from core.tables.remark import Remark
from core.work import checkpoint, present_job

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_MEGABYTES = 400
MAX_MEMORY_MEGABYTES = 1500
MAX_SECONDS = 60
SPARE_ROWS = 100  # for titles, the header and totals

FAULTS = {
    "broken_workbook": "{name} is cut off or damaged, or is an archive or document and not a workbook.",
    "locked_workbook": "{name} is protected by a password.",
    "no_such_sheet": "{name} has no sheet called {sheet}.",
    "workbook_too_large": "{name} unpacks to more than the limit of {megabytes} MB.",
    "sheet_too_large": "A sheet of {name} is over the limit of {rows:,} rows, {columns:,} columns or "
    "{cells:,} cells. Look for a stray cell far from the table.",
    "workbook_too_slow": "{name} took longer to read than the limit of {seconds} seconds.",
}


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((ZIP, OLE))


def read_workbook(
    raw: bytes, name: str, sheet: str | None, remarks: list[Remark]
) -> tuple[Grid, str, tuple[str, ...]]:
    """The cells of one sheet, its name, and the names of all sheets."""
    if raw.startswith(ZIP):
        _check_unpacked_size(raw, name)
    line, _, data = _run_sheet_process(raw, name, sheet).partition(b"\n")
    found = json.loads(line)
    if "fault" in found:
        raise _fault(found["fault"], name, sheet)
    check_shape(found.get("rows", 0), found.get("columns", 0))  # given for a sheet too large to convert
    if others := [other for other in found["sheets"] if other != found["sheet"]]:
        remarks.append(Remark.of("other_sheets", sheet=found["sheet"], others=", ".join(others)))
    if found["filled"]:
        remarks.append(Remark.of("merged_cells", count=found["filled"]))
    return split(data, ",").moved_down(found["top"]), found["sheet"], tuple(found["sheets"])


def _check_unpacked_size(raw: bytes, name: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise _fault("broken_workbook", name) from error
    if size > MAX_UNPACKED_MEGABYTES * MEGABYTE:
        raise _fault("workbook_too_large", name)


def _run_sheet_process(raw: bytes, name: str, sheet: str | None) -> bytes:
    request = {
        "sheet": sheet,
        "rows": MAX_ROWS + SPARE_ROWS,
        "cells": MAX_CELLS + SPARE_ROWS * MAX_COLUMNS,
        "memory": MAX_MEMORY_MEGABYTES * MEGABYTE,
        "text": MAX_UNPACKED_MEGABYTES * MEGABYTE // 2,
    }
    try:
        result = _run(
            [sys.executable, "-P", str(Path(__file__).with_name("sheet_process.py"))],
            json.dumps(request).encode() + b"\n" + raw,
        )
    except subprocess.TimeoutExpired as error:
        raise _fault("workbook_too_slow", name) from error
    if result.returncode == 0:
        return result.stdout
    if result.returncode < 0 or b"memory" in result.stderr.lower():
        raise _fault("sheet_too_large", name)
    if b"PanicException" in result.stderr:  # how Calamine meets some damaged files
        raise _fault("broken_workbook", name)
    raise RuntimeError(result.stderr.decode(errors="replace"))


def _run(command: list[str], given: bytes) -> subprocess.CompletedProcess[bytes]:
    """As `subprocess.run`, but the process ends when the job is cancelled."""
    env = os.environ | {"RUST_BACKTRACE": "0"}  # tracing a failed allocation can hang
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=env) as process:
        present_job().cancelled.add_done_callback(lambda _: process.kill())
        try:
            output, errors = process.communicate(given, MAX_SECONDS)
        finally:
            process.kill()
    checkpoint()
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def _fault(code: str, name: str, sheet: str | None = None) -> Problem:
    facts = {"name": name, "sheet": sheet, "megabytes": MAX_UNPACKED_MEGABYTES, "seconds": MAX_SECONDS}
    facts |= {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
    return Problem(code, FAULTS[code].format(**facts), **facts)
