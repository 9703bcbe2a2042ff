"""Decides whether each column holds numbers or text, and says what that took."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Floats, Ints
from core.problem import Problem
from core.tables import numerals
from core.tables.edition import EDITION
from core.tables.grid import Cells, is_blank, matches
from core.tables.numerals import GLANCE, MISSING, MISSING_NUMBER, emptied, looks_like_number, parse
from core.tables.remark import Remark, excerpt
from core.work import in_parallel

Kind: TypeAlias = Literal["number", "text", "verbatim"]  # verbatim is text in which NA and ? are classes too
Decimal: TypeAlias = Literal[".", ","]

LARGEST = 1e150  # squares of larger numbers overflow when summed
EXACT = 2**53  # from here on a float loses a whole number's last digits
PADDING = " \t\r\n\0\xa0\u3000\u200b\ufeff"
UNTIDY = r"[\p{M}\x{1100}-\x{11ff}\x{a0}\r\n]"  # accents and Korean letters stored apart, odd spaces


class Column:
    """One column on its way from cells to values."""

    def __init__(
        self, name: str, cells: Cells, row_numbers: Ints, kind: Kind | None, lenient: bool, edition: int
    ) -> None:
        self.name, self.cells, self.row_numbers, self.kind = name, cells, row_numbers, kind
        self.lenient, self.edition = lenient, edition
        self.doubtful = False  # whether its points may be thousands separators, by its own evidence
        self.remarks: list[Remark] = []
        self.numerals = cells  # the cells that `readings` were parsed from
        self.readings: dict[str, Floats] = {}  # by decimal mark; none for text
        if kind in (None, "number") and (values := numerals.cast(cells)) is not None:
            self.readings["."] = values
            if np.isnan(values).sum() > cells.null_count:
                self._note_marks(np.isnan(values))
            return
        if kind == "number" or (kind is None and self._mostly_numbers()):
            self._read_written_numbers()

    def doubt_points(self, typed: bool) -> None:
        """1.200 is in doubt beside 950, and among numbers that all end in a needless zero."""
        if "." not in self.readings or parse(self.numerals[:GLANCE], ",") is None:
            return
        points = pc.sum(pc.match_substring(self.numerals, ".")).as_py()
        if points and parse(self.numerals, ",") is not None:
            zeros = matches(self.numerals, r"\.\d\d0$").sum()  # which a stored number never has
            beside_whole = matches(self.numerals, r"^[+-]?[1-9]\d*$").any()
            self.doubtful = bool(zeros == points > 1 or (beside_whole and (zeros or not typed)))

    def try_decimal_comma(self) -> None:
        if "." in self.readings and (values := parse(self.numerals, ",")) is not None:
            self.readings[","] = values

    def values(self, decimal: str | None, evident: set[str]) -> "pd.Series[float] | pd.Series[str]":
        """`decimal` is the user's choice; `evident` holds the marks that the table's columns prove."""
        if not self.readings:
            return self._text()
        values = self._choose_reading(decimal, evident)
        unusable = np.abs(values) >= EXACT
        if unusable.any() and self.kind is None:
            long = matches(self.numerals, r"^\d{16,}$") & (values >= EXACT)
            if long.any() and (matches(self.numerals, r"^\d+$") | np.isnan(values)).all():
                self._note("long_digits", long)
                return _series(self.numerals)
        unusable[unusable] = np.abs(values[unusable]) > LARGEST
        self._note("huge_numbers", unusable)
        values[unusable] = np.nan
        if any(cell[0] == "0" and cell[1:].isdigit() for cell in _written(self.cells[:GLANCE])):
            self._note("leading_zeros", matches(self.cells, r"^0\d+$"))
        if np.isnan(values).all():
            self.remarks.append(Remark.of("empty_column", column=self.name))
        return as_numbers(values)

    def _mostly_numbers(self) -> bool:
        """Judged on cells from the top, the middle and the bottom."""
        cells = self.cells
        if not _written(cells[:GLANCE]):
            cells = cells.filter(~_is_in(cells, MISSING_NUMBER)).drop_null()
        starts = {0, len(cells) // 2, max(len(cells) - GLANCE, 0)} if len(cells) > GLANCE else {0}
        written = Counter(cell for start in starts for cell in _written(cells[start : start + GLANCE]))
        numbers = sum(count for cell, count in written.items() if looks_like_number(cell))
        return 0 < written.total() <= 2 * numbers

    def _read_written_numbers(self) -> None:
        gaps = _is_in(self.cells, MISSING_NUMBER)
        if not self._parse(emptied(self.cells, gaps)):
            self.cells = pc.utf8_trim(self.cells, PADDING)
            gaps = _is_in(self.cells, MISSING_NUMBER)
            written = emptied(self.cells, gaps)
            if not self._parse(written) and not self._parse_decorated(written):
                return
        self._note_marks(gaps)

    def _parse(self, cells: Cells) -> bool:
        self.numerals = cells
        if (values := numerals.cast(cells)) is not None:
            self.readings = {".": values}
        else:
            self.readings = {mark: found for mark in ".," if (found := parse(cells, mark)) is not None}
        return bool(self.readings)

    def _parse_decorated(self, written: Cells) -> bool:
        """Numbers such as $5, 12% and (3.5), or a column that has some cells that are no number at all."""
        filled = ~is_blank(written)
        decorated = filled & ~matches(written, r"^[+-]?[\d.,]+$")
        bare = _map(written, decorated, numerals.plainly)
        wrong = min((filled & ~numerals.fits(bare, mark) for mark in ".,"), key=np.count_nonzero)
        if self.edition > 1:  # 2- is a school grade; an account's 2.50- has a mark
            wrong |= matches(written, r"^\d+[-−–]$")
        percent = matches(written, "[%％]")
        units = [percent, *(matches(written, f"[{signs}]") for signs in ("$＄", "€", "£￡", "¥￥"))]
        commonest = max(units, key=np.count_nonzero)
        wrong |= np.logical_or.reduce(units) & ~commonest  # dollars and euros do not add up
        if commonest is percent and percent.any():  # nor is it clear whether 5 among percentages is 5%
            wrong |= filled & (~percent if 2 * percent.sum() > filled.sum() else percent)
        if self.kind is None and wrong.any() and not (self.lenient and _are_strays(written, wrong)):
            self._note("kept_as_text", wrong)
            return False
        if wrong.any() and not (filled & ~wrong).any():
            raise Problem("no_numbers", f"Column {self.name} holds no numbers.", column=self.name)
        self._note("not_numbers", wrong)
        self._note("numbers_respelled", decorated & ~wrong & ~percent)
        self._note("percentages", percent & ~wrong)
        bare = emptied(bare, wrong)
        return self._parse(_map(bare, percent & ~wrong, _hundredth))

    def _choose_reading(self, decimal: str | None, evident: set[str]) -> Floats:
        if len(self.readings) == 1:
            [(mark, values)] = self.readings.items()
            if mark == ",":
                self._note("decimal_comma", matches(self.numerals, "[,.]"))
            return values
        differs = np.nan_to_num(self.readings["."]) != np.nan_to_num(self.readings[","])
        if not differs.any():
            return self.readings["."]
        first = self._facts(differs)
        if decimal is None:
            # Other columns settle 1,234. They only cast doubt on 1.234, since files do mix the two marks.
            doubted = evident == {","} or (self.doubtful and "." not in evident)
            if "," not in str(first["value"]) and not doubted:
                return self.readings["."]
            if "," not in str(first["value"]) or len(evident) != 1:
                message = (
                    "{value} in column {column}, row {row}, is ambiguous: its mark may be a decimal mark or "
                    "a thousands separator. Choose which, or save the numbers without separators."
                )
                raise Problem("ambiguous_number", message.format(**first), **first)
            [decimal] = evident
        number = float(self.readings[decimal][differs.argmax()])
        self.remarks.append(Remark.of("ambiguous_number_read", **first, number=number))
        return self.readings[decimal]

    def _text(self) -> "pd.Series[str]":
        marks = ("",) if self.kind == "verbatim" else MISSING
        # Most text columns repeat a few values, and one look at those shows that there is nothing to do.
        repetitive = len(pc.unique(self.cells[:1000])) < 500
        distinct = pa.chunked_array([pc.unique(self.cells)]) if repetitive else self.cells
        if _needs_tidying(distinct):
            self.cells = pc.utf8_trim(self.cells, PADDING)
            self._note("line_break", matches(self.cells, r"[\r\n]"))
            self.cells = distinct = _map(self.cells, matches(self.cells, UNTIDY), tidy)
        if not _is_in(distinct, marks).any():
            return _series(self.cells)
        gaps = _is_in(self.cells, marks)
        self._note_marks(gaps)
        return _series(emptied(self.cells, gaps))

    def _note_marks(self, gaps: Bools) -> None:
        if gaps.any() and (marks := [mark for mark in self.cells.filter(gaps).to_pylist() if mark]):
            listed = " ".join(dict.fromkeys(marks))
            self.remarks.append(Remark.of("missing_marks", column=self.name, count=len(marks), marks=listed))

    def _note(self, code: str, where: Bools) -> None:
        if where.any():
            self.remarks.append(Remark(code, self._facts(where)))

    def _facts(self, where: Bools) -> dict[str, object]:
        first = int(where.argmax())
        value = excerpt(self.cells[first].as_py())
        return {
            "column": self.name,
            "count": int(where.sum()),
            "row": int(self.row_numbers[first]),
            "value": value,
        }


def to_frame(columns: list[Column], decimal: Decimal | None, typed: bool) -> pd.DataFrame:
    """`typed` says that the format stores numbers as such, so that 1.234 is never in doubt."""
    if decimal == "," or any("," in column.readings or column.doubtful for column in columns):
        for column in columns:
            if "," not in column.readings:
                column.try_decimal_comma()
    evident = {next(iter(column.readings)) for column in columns if len(column.readings) == 1}
    for column in columns:
        if (
            typed
            and "," in column.readings
            and not column.doubtful
            and numerals.cast(column.numerals) is not None
        ):
            del column.readings[","]
    values = in_parallel(lambda column: column.values(decimal, evident), columns)
    return pd.DataFrame(
        {column.name: found for column, found in zip(columns, values, strict=True)}, copy=False
    )


def as_numbers(values: Floats) -> "pd.Series[float]":
    """Integers, if all are whole."""
    whole = values[0] % 1 == 0 and (values == np.floor(values)).all() and np.abs(values).max() < EXACT
    return pd.Series(values.astype(np.int64) if whole else values, copy=False)


def typed_number(text: str) -> float:
    """One number, in any way that a cell may write it. NaN if it is missing."""
    if (text := text.strip()) in MISSING_NUMBER:
        return math.nan
    column = Column("", pa.chunked_array([[text]]), np.array([1]), None, lenient=False, edition=EDITION)
    with suppress(Problem):  # 1,234
        if column.readings and math.isfinite(
            value := float(to_frame([column], None, False).iloc[:, 0].item())
        ):
            return value
    message = f"{excerpt(text)} is not a number, or can be read in two ways."
    raise Problem("unclear_number", message, value=excerpt(text))


def tidy(text: str) -> str:
    """One spelling for text that looks the same."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n")


def _are_strays(cells: Cells, wrong: Bools) -> bool:
    """Whether these cells are slips among measurements, rather than classes such as the 3+ after 0, 1, 2."""
    few_kinds = 5 * len(pc.unique(cells.filter(wrong))) <= len(pc.unique(cells.drop_null()))
    return few_kinds and 5 * int(wrong.sum()) <= len(cells) - cells.null_count


def _hundredth(numeral: str) -> str:
    digits, _, exponent = numeral.lower().partition("e")
    return numeral if "inf" in digits else f"{digits}e{int(exponent[:9] or 0) - 2}"


def _needs_tidying(cells: Cells) -> bool:
    written = cells.drop_null().combine_chunks()
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(written)], written), "")  # one search, not many
    return bool(matches(joined, UNTIDY)[0]) or not pc.utf8_trim(written, PADDING).equals(written)


def _written(cells: Cells) -> list[str]:
    stripped = (cell.strip(PADDING) for cell in cells.to_pylist() if cell)
    return [cell for cell in stripped if cell not in MISSING_NUMBER]


def _is_in(cells: Cells, words: tuple[str, ...]) -> Bools:
    return np.array(pc.is_in(cells, pa.array(words)), bool)


def _map(cells: Cells, where: Bools, change: Callable[[str], str]) -> Cells:
    if not where.any():
        return cells
    changed = pa.array([change(cell) for cell in cells.filter(where).to_pylist()], pa.string())
    return pa.chunked_array([pc.replace_with_mask(cells.combine_chunks(), pa.array(where), changed)])


def _series(cells: Cells) -> "pd.Series[str]":
    return pd.Series(cells.to_pandas(), dtype="str", copy=False)
