"""The ways in which people write numbers, and the marks that they write for a missing one."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Floats
from core.tables.grid import NO_TEXT, Cells, matches

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
MISSING = ("", "?", "？", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", *SPREADSHEET_ERRORS)
# Among words these may be classes; among numbers they can only be gaps.
MISSING_NUMBER = (
    *MISSING,
    *("None", "none", "na", "n.a.", "k.A.", "missing", "absent", "-", "--", "–", "—", ".", "/"),
    *("无", "缺失", "缺考", "缓考"),
)

GLANCE = 25  # cells tried before a whole column is, so that a wrong guess costs little
UNITS = "$€£¥%"


def _pattern(decimal: str, thousands: str) -> str:
    # The second form groups digits as India does: 12,34,567.
    grouped = (
        rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    )
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return rf"^[+-]?(?:(?:{digits})(?:[eE][+-]?\d+)?|(?i:inf|infinity))$"


THOUSANDS = {".": ",", ",": "."}  # by decimal mark
PATTERNS = {decimal: _pattern(decimal, thousands) for decimal, thousands in THOUSANDS.items()}
_NUMBER = re.compile("|".join(PATTERNS.values()), re.ASCII)
_DIGIT = re.compile(r"[\d∞]")
_UNIT = re.compile(f" ?[{UNITS}] ?")


def plainly(text: str) -> str:
    """A number without full-width digits, a unit, or an accountant's or typographer's minus."""
    if not text.isascii():
        text = re.sub("[²³¹⁰-₉①-⓿]", "?", text)  # NFKC would turn 10² into 102
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").replace("∞", "inf")
    text = _UNIT.sub("", text, count=1)
    if text.startswith("(") and text.endswith(")"):
        return "-" + text[1:-1]
    return "-" + text[:-1] if text.endswith("-") else text


def looks_like_number(text: str) -> bool:
    return bool(_NUMBER.match(text) or (_DIGIT.search(text) and _NUMBER.match(plainly(text))))


def parse(cells: Cells, decimal: str) -> Floats | None:
    """The numbers, or None unless every cell is empty or a number with this decimal mark."""
    if len(cells) > GLANCE and parse(cells[:GLANCE], decimal) is None:
        return None
    ungrouped = decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py()
    if ungrouped and (values := cast(cells if decimal == "." else _with_point(cells))) is not None:
        return values
    if fits(cells, decimal).sum() + cells.null_count < len(cells):
        return None
    bare = pc.replace_substring_regex(cells, f"[{THOUSANDS[decimal]} '’]", "")
    return cast(_with_point(bare))


def cast(cells: Cells) -> Floats | None:
    """The numbers, or None unless every cell is empty or written as a program would write a number."""
    try:
        # Arrow goes on to the end after a failure, so it gets the column in chunks.
        chunks = [*cells[:GLANCE].chunks, *cells[GLANCE:].chunks]
        return np.concatenate([chunk.cast(pa.float64()).to_numpy(zero_copy_only=False) for chunk in chunks])
    except pa.ArrowInvalid:
        return None


def fits(cells: Cells, decimal: str) -> Bools:
    return matches(cells, PATTERNS[decimal])


def emptied(cells: Cells, mask: Bools) -> Cells:
    return pc.if_else(mask, NO_TEXT, cells) if mask.any() else cells


def _with_point(cells: Cells) -> Cells:
    return pc.replace_substring(cells, ",", ".")
