"""Formats that hold data but are not read, so that a refusal can call them by name."""

import re

from core.problem import Problem

SIGNATURES = {
    "SPSS": rb"\$FL[23]@\(#\)|\$FL[23].{0,10}SPSS",
    "Stata": rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00",
    "SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "Parquet": rb"PAR1\x15",
    "MATLAB": rb"MATLAB \d\.\d MAT-file",
}
DOCUMENT = re.compile(rb'\s*(<[?!]|<(html|table)\b|(\[\s*)?\{\s*"[^"\n]*"\s*:|\{\\rtf)', re.IGNORECASE)
LIBSVM_LINE = re.compile(rb"[-+\d.,eE]+(?:[ \t]+(?:qid|\d+):[-+\d.eE]+)*[ \t]*(?:#.*)?|#.*|")
NO_TIME_OF_DAY = re.compile(rb"[^#]*:(?![0-5]\d)")  # a row such as "3 10:30" has the same form


def refuse_binary(raw: bytes, name: str) -> None:
    for kind, signature in SIGNATURES.items():
        if re.match(signature, raw):
            raise _foreign(name, kind)


def refuse_document(data: bytes, name: str) -> None:
    if DOCUMENT.match(data):
        message = f"{name} is HTML, XML or JSON and not a table. Save it as CSV or xlsx."
        raise Problem("document_file", message, name=name)


def refuse_libsvm(data: bytes, name: str) -> None:
    lines = data[: 2**17].splitlines()[:20]
    if all(map(LIBSVM_LINE.fullmatch, lines[:-1] or lines)) and any(map(NO_TIME_OF_DAY.match, lines)):
        raise _foreign(name, "LIBSVM")


def _foreign(name: str, kind: str) -> Problem:
    message = f"{name} is in the {kind} format, which is not read here. Save it as CSV or xlsx."
    return Problem("foreign_format", message, name=name, format=kind)
