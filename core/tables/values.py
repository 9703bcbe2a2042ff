"""Decides whether each column holds numbers or text, and says what that took."""

import unicodedata
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Floats, Ints
from core.problem import Problem
from core.tables import numerals
from core.tables.grid import Cells, is_blank, matches
from core.tables.numerals import GLANCE, MISSING, MISSING_NUMBER, emptied, looks_like_number, parse
from core.tables.remark import Remark, excerpt

Kind: TypeAlias = Literal["number", "text", "verbatim"]  # verbatim is text in which NA and ? are classes too
Decimal: TypeAlias = Literal[".", ","]

LARGEST = 1e150  # squares of larger numbers overflow when summed
EXACT = 2**53  # from here on a float loses a whole number's last digits


class Column:
    """One column on its way from cells to values."""

    def __init__(self, name: str, cells: Cells, row_numbers: Ints, kind: Kind | None) -> None:
        self.name, self.cells, self.row_numbers, self.kind = name, cells, row_numbers, kind
        self.remarks: list[Remark] = []
        self.numerals = cells  # the cells that `readings` were parsed from
        self.readings: dict[str, Floats] = {}  # by decimal mark; none for text
        if kind in (None, "number") and (values := numerals.cast(cells)) is not None:
            self.readings["."] = values
            if np.isnan(values).sum() > cells.null_count:
                self._note_marks(np.isnan(values))
            return
        self.cells = pc.utf8_trim(cells, " \t\r\n\0\xa0\u3000\u200b\ufeff")
        if kind in (None, "number"):
            self._read_written_numbers()

    def try_decimal_comma(self) -> None:
        if "." in self.readings and (values := parse(self.numerals, ",")) is not None:
            self.readings[","] = values

    def values(self, decimal: str | None, evident: set[str]) -> "pd.Series[float] | pd.Series[str]":
        """`decimal` is the user's choice; `evident` holds the marks that the table's columns prove."""
        if not self.readings:
            return self._text()
        values = self._choose_reading(decimal, evident)
        if self.kind is None and (np.abs(values) >= EXACT).any():
            long = matches(self.numerals, r"^\d{16,}$") & (values >= EXACT)
            if long.any() and (matches(self.numerals, r"^\d+$") | np.isnan(values)).all():
                self._note("long_digits", long)
                return _series(self.numerals)
        unusable = np.abs(values) > LARGEST
        self._note("huge_numbers", unusable)
        values[unusable] = np.nan
        padded = [bool(cell) and cell[0] == "0" and cell[1:].isdigit() for cell in self._glance()]
        if any(padded):
            self._note("leading_zeros", matches(self.cells, r"^0\d+$"))
        if np.isnan(values).all():
            self.remarks.append(Remark.of("empty_column", column=self.name))
        whole = (values == np.floor(values)).all() and np.abs(values).max() < EXACT
        return pd.Series(values.astype(np.int64) if whole else values, copy=False)

    def _glance(self) -> list[str]:
        return list(self.cells[:GLANCE].to_pylist())

    def _mostly_numbers(self) -> bool:
        spread = self.cells.take(np.arange(0, len(self.cells), len(self.cells) // GLANCE + 1)).to_pylist()
        for sample in (spread, pc.unique(self.cells[: 100 * GLANCE])[:GLANCE].to_pylist()):
            if written := [cell for cell in sample if cell and cell not in MISSING_NUMBER]:
                return 2 * sum(map(looks_like_number, written)) >= len(written)
        rest = self.cells.filter(~_is_in(self.cells, MISSING_NUMBER)).drop_null()[:GLANCE].to_pylist()
        return any(map(looks_like_number, rest))

    def _read_written_numbers(self) -> None:
        if self.kind is None and not self._mostly_numbers():
            return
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
        plain = _map(written, decorated, numerals.plainly)
        wrong = min((filled & ~numerals.fits(plain, mark) for mark in ".,"), key=np.count_nonzero)
        percent = matches(written, "[%％]")
        units = [percent, *(matches(written, f"[{signs}]") for signs in ("$＄", "€", "£￡", "¥￥"))]
        commonest = max(units, key=np.count_nonzero)
        wrong |= np.logical_or.reduce(units) & ~commonest  # dollars and euros do not add up
        if commonest is percent and percent.any():  # nor is it clear whether 5 among percentages is 5%
            wrong |= filled & (~percent if 2 * percent.sum() > filled.sum() else percent)
        if self.kind is None and wrong.any():
            self._note("kept_as_text", wrong)
            return False
        if wrong.any() and not (filled & ~wrong).any():
            raise Problem("no_numbers", f"Column {self.name} holds no numbers.", column=self.name)
        self._note("not_numbers", wrong)
        self._note("numbers_respelled", decorated & ~wrong & ~percent)
        self._note("percentages", percent & ~wrong)
        plain = emptied(plain, wrong)
        return self._parse(_map(plain, percent & ~wrong, _hundredth))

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
            if "," not in str(first["value"]) and evident != {","}:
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
        cells = self.cells
        gaps = _is_in(cells, ("",) if self.kind == "verbatim" else MISSING)
        self._note_marks(gaps)
        # One test of the distinct values spares most columns the two passes below.
        unusual = r"[\p{M}\x{a0}\x{1100}-\x{11ff}\r\n]"
        distinct = pc.unique(cells) if len(pc.unique(cells[:1000])) < 500 else cells
        if matches(distinct, unusual).any():
            self._note("line_break", matches(cells, r"[\r\n]"))
            cells = _map(cells, matches(cells, unusual), tidy)
        return _series(emptied(cells, gaps))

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
    if decimal == "," or any("," in column.readings for column in columns):
        for column in columns:
            if "," not in column.readings:
                column.try_decimal_comma()
    evident = {next(iter(column.readings)) for column in columns if len(column.readings) == 1}
    for column in columns:
        if typed and "," in column.readings and numerals.cast(column.numerals) is not None:
            del column.readings[","]
    return pd.DataFrame({column.name: column.values(decimal, evident) for column in columns}, copy=False)


def tidy(text: str) -> str:
    """One spelling for text that looks the same."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n")


def _hundredth(numeral: str) -> str:
    digits, _, exponent = numeral.lower().partition("e")
    return numeral if "inf" in digits else f"{digits}e{int(exponent[:9] or 0) - 2}"


def _is_in(cells: Cells, words: tuple[str, ...]) -> Bools:
    return np.array(pc.is_in(cells, pa.array(words)), bool)


def _map(cells: Cells, where: Bools, change: Callable[[str], str]) -> Cells:
    if not where.any():
        return cells
    changed = pa.array([change(cell) for cell in cells.filter(where).to_pylist()], pa.string())
    return pa.chunked_array([pc.replace_with_mask(cells.combine_chunks(), pa.array(where), changed)])


def _series(cells: Cells) -> "pd.Series[str]":
    return pd.Series(pd.array(cells, dtype="str"), copy=False)
