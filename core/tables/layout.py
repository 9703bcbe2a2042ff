"""Finds the table among a grid's cells: past titles and empty rows, under its header, above its totals."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from statistics import median_high

import numpy as np
import pyarrow.compute as pc

from core.problem import Problem
from core.tables.grid import Grid, is_blank
from core.tables.numerals import MISSING_NUMBER, looks_like_number
from core.tables.remark import Remark, excerpt
from core.tables.values import tidy

SAMPLE_ROWS = 60
OFFERED_ROWS = 20  # among which the header can be chosen
TOTAL = re.compile(
    r"((grand )?totals?|sum|average|mean|median|m(ax|in)imum|std\.?( ?dev\.?)?"
    r"|summe|gesamt|durchschnitt|mittelwert|somme|moyenne|totale|promedio|m[eé]dia|gemiddelde|totaal"
    r"|[合总總小]\s*[计計]|总分|(班级?)?平?均[值分]|平\s*均|平均成绩|最[高低大小][值分]?|中位数|标准差"
    r"|(不?及格|合格|优秀)(率|人数))\s*[:：]?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    names: list[str] | None  # the header's cells
    body: Grid
    header_row: int  # 0 if there is none
    top_rows: dict[int, str]  # how the rows that could be the header begin, by their numbers


class Top:
    """The first rows, and what their lower half shows the table to be like."""

    def __init__(self, grid: Grid) -> None:
        self.rows = grid.rows(0, SAMPLE_ROWS)
        self.gap_below = [*(np.diff(grid.row_numbers[: len(self.rows)]) > 1), False]
        body = self.rows[len(self.rows) // 2 :]
        self.width = median_high(map(_filled, body))
        self.numeric = []
        for index, cells in enumerate(zip(*body, strict=True)):
            written = [cell for cell in cells if cell not in MISSING_NUMBER][-9:]
            if written and 2 * sum(map(looks_like_number, written)) >= len(written):
                self.numeric.append(index)

    def words_over_numbers(self, place: int) -> int:
        return sum(_is_word(self.rows[place][index]) for index in self.numeric)

    def only_words_over_numbers(self, place: int) -> bool:
        numbers = any(looks_like_number(self.rows[place][index]) for index in self.numeric)
        return self.words_over_numbers(place) > 0 and not numbers

    def recurring(self, place: int) -> list[bool]:
        """For each word of a row, whether it appears again further down its column."""
        below = self.rows[place + 1 :]
        words = [(index, cell) for index, cell in enumerate(self.rows[place]) if _is_word(cell)]
        return [any(row[index] == cell for row in below) for index, cell in words]

    def is_header(self, place: int) -> bool:
        if self.only_words_over_numbers(place):
            return True
        recurring = self.recurring(place)
        if not self.numeric:
            return 2 * sum(recurring) < max(len(recurring), 1)
        if any(recurring):
            return False
        return self.words_over_numbers(place) > 0 or self._counts_columns(place)

    def _counts_columns(self, place: int) -> bool:
        """Numbers as names: years, or the 0, 1, 2 that pandas writes."""
        names = [self.rows[place][index] for index in self.numeric if self.rows[place][index]]
        if len(names) < 2 or not re.fullmatch(r"0|(19|20)\d\d", names[0]):
            return False
        if names != [str(int(names[0]) + step) for step in range(len(names))]:
            return False
        below = [row[index] for row in self.rows[place + 1 :] for index in self.numeric]
        fractions = not all(cell.lstrip("-").isdigit() for cell in below if cell)
        return names[0] != "0" or len(names) > 3 or (fractions and _filled(self.rows[place]) > 2)

    def _heads_categories(self, place: int) -> bool:
        """In a table of words: none of this row's comes again, where most of the next row's do."""
        inside = not self.numeric and place + 1 < len(self.rows)
        return inside and not any(self.recurring(place)) and not self.is_header(place + 1)

    def titles(self, header: bool | None, edition: int) -> int:
        """How many rows stand above the table."""
        # A header may leave its first cell empty, over the rows' labels.
        filled = [1 + _filled(row[1:]) for row in self.rows]
        wide = next((place for place, count in enumerate(filled) if 2 * count > self.width), 0)
        full = next((place for place, count in enumerate(filled) if count >= self.width), 0)
        if header is not False:
            comments = next((place for place, row in enumerate(self.rows) if not row[0].startswith("#")), 0)
            if comments and self.numeric and self.words_over_numbers(comments) == len(self.numeric):
                return comments
            if full > wide and self.words_over_numbers(full) == len(self.numeric) > 0:
                return full
            if full > wide and edition > 1 and self._heads_categories(full):
                return full
            if self.is_header(wide) and (self.numeric or wide + 1 < len(self.rows)):
                return wide
        # Without a header, a lone word may be a row with gaps, unless it is set off or heads numbers.
        lone = all(_filled(row) == 1 and _is_word(row[0]) for row in self.rows[:wide])
        return wide if lone and (header or 0 in self.numeric or self.gap_below[wide - 1]) else 0

    def is_units(self, place: int) -> bool:
        if place + 1 >= len(self.rows):
            return False
        if not "".join(self.rows[place]).strip("-:"):  # "no unit" throughout, or Markdown's rule
            return True
        if not self.only_words_over_numbers(place):
            return False
        words = self.words_over_numbers(place)
        return (words > 1 or words == _filled(self.rows[place])) and not any(self.recurring(place))


def find_table(
    grid: Grid,
    header: bool | None,
    header_row: int | None,
    ends_in_mid_line: bool,
    edition: int,
    remarks: list[Remark],
) -> Layout:
    grid = _without_blank_rows(grid, remarks)
    grid = _without_blank_columns(grid, remarks)
    top = Top(grid)
    numbers = grid.row_numbers[: len(top.rows)].tolist()
    if header_row in numbers:
        start, header = numbers.index(header_row), True
    else:
        start = top.titles(header, edition)
    top_rows = dict(zip(numbers, map(_quote, top.rows[: start + OFFERED_ROWS]), strict=False))
    if start:
        remarks.append(Remark.of("title_rows", count=start, value=_quote(top.rows[0])))
    if header is None:
        header = top.is_header(start)
        if not header:
            remarks.append(Remark.of("no_header"))
        elif not top.only_words_over_numbers(start):
            remarks.append(Remark.of("header_assumed", value=_quote(top.rows[start])))
    names, header_row = (top.rows[start], numbers[start]) if header else (None, 0)
    width = int(grid.widths[start] if header else np.bincount(grid.widths[start:]).argmax())
    start += header
    body = grid.between(start)
    if names and top.only_words_over_numbers(start - 1):  # otherwise a row like it may be data
        body = _without_repeats(body, grid.between(start - 1, start), remarks)
    if names and len(body) and body.row_numbers[0] == grid.row_numbers[start] and top.is_units(start):
        second, code = top.rows[start], "units_row"
        if any(below and not above for above, below in zip(names[1:], second[1:], strict=True)):
            names, code = _joined(names, second), "two_header_rows"
        remarks.append(Remark.of(code, row=int(grid.row_numbers[start]), value=_quote(second)))
        body = body.between(1)
    body = _without_footer(body, top, remarks)
    if names and len(body) and _has_row_labels(body, width):
        remarks.append(Remark.of("row_labels"))
        names, width = ["", *names[:-1]], width + 1
    check_widths(body, width, ends_in_mid_line, remarks)
    # A title may have reached into columns that the table does not use.
    columns = enumerate(body.columns)
    used = [column for column, cells in columns if (names and names[column]) or not is_blank(cells).all()]
    body = replace(body, columns=[body.columns[column] for column in used])
    return Layout(names and [names[column] for column in used], body, header_row, top_rows)


def unique_names(written: list[str], remarks: list[Remark]) -> list[str]:
    wanted = [" ".join(tidy(name).strip("\ufeff\u200b").split()) for name in written]
    taken, seen, names = set(wanted), Counter[str](), []
    for position, name in enumerate(wanted, 1):
        new = stem = name or f"x{position}"
        if seen[name] or not name:
            while new in taken:
                seen[stem] += 1
                new = f"{stem}_{max(seen[stem], 2)}"
            taken.add(new)
            code = "name_repeated" if name else "name_missing"
            remarks.append(Remark.of(code, position=position, name=name, column=new))
        seen[name] = seen[name] or 1
        names.append(new)
    return names


def _without_blank_rows(grid: Grid, remarks: list[Remark]) -> Grid:
    blank = grid.blank_rows()
    if blank.all():
        raise Problem("empty_table", "The table is empty: no cell holds anything.")
    if not blank.any():
        return grid
    first, last = np.flatnonzero(~blank)[[0, -1]]
    if len(inside := grid.row_numbers[first:last][blank[first:last]]):
        remarks.append(Remark.of("empty_rows", count=len(inside), row=int(inside[0])))
    return grid.where(~blank) if len(inside) else grid.between(first, last + 1)


def _without_blank_columns(grid: Grid, remarks: list[Remark]) -> Grid:
    used = np.array([not (is_blank(cells[:1]).all() and is_blank(cells).all()) for cells in grid.columns])
    if used.all():
        return grid
    remarks.append(Remark.of("empty_columns", count=int((~used).sum())))
    columns = [cells for cells, keep in zip(grid.columns, used, strict=True) if keep]
    return Grid(columns, grid.row_numbers, np.concatenate([[0], used.cumsum()])[grid.widths])


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Names from two rows, where a heading spans the columns that the second row names."""
    names, heading = [], ""
    for above, below in zip(upper, lower, strict=True):
        heading = above or (heading if below else "")
        names.append(heading if below in ("", heading) else f"{heading} {below}")
    return names


def _without_repeats(body: Grid, header: Grid, remarks: list[Remark]) -> Grid:
    """Drops the header where it comes again: on each printed page, or where two lists were joined."""
    repeats = np.ones(len(body), bool)
    for cells, name in zip(body.columns, header.columns, strict=True):
        if name[0].as_py():
            repeats &= np.array(pc.fill_null(pc.equal(cells, name[0]), False), bool)
        if not repeats.any():
            return body
    remarks.append(
        Remark.of("header_repeated", count=int(repeats.sum()), row=int(body.row_numbers[repeats][0]))
    )
    return body.where(~repeats)


def _without_footer(body: Grid, top: Top, remarks: list[Remark]) -> Grid:
    """Drops a row of totals, and notes that are set off below the table."""
    for _ in range(SAMPLE_ROWS):
        if len(body) < 3:
            break
        [row], number = body.rows(len(body) - 1, len(body)), int(body.row_numbers[-1])
        label = next(cell for cell in [*row, "?"] if cell)
        totals = TOTAL.fullmatch(label) and sum(map(_is_word, row)) == 1 and _filled(row) > 1
        if totals and not any(label in other for other in top.rows[: len(body) - 1]):
            remarks.append(Remark.of("totals_row", row=number, value=_quote(row)))
        elif _is_signature(row, top) or (
            _filled(row) == 1 < top.width and _is_word(row[0]) and _is_set_off(body, top)
        ):
            remarks.append(Remark.of("note_row", row=number, value=_quote(row)))
        else:
            break
        body = body.between(0, -1)
    return body


def _is_signature(row: list[str], top: Top) -> bool:
    """Such as "Teacher: …" and "Date: …", spread over a few cells under a table of numbers."""
    signed = all(re.match(r"[^\d:：]+[:：]", cell) for cell in row if cell)
    return signed and bool(top.numeric) and _filled(row) < top.width


def _is_set_off(body: Grid, top: Top) -> bool:
    """Whether the last row's lone word stands under numbers, or in a block of such words after a gap."""
    tail = body.between(max(len(body) - 10, 0))
    gaps = np.flatnonzero(np.diff(tail.row_numbers) > 1)
    after_gap = len(gaps) > 0 and all(_filled(row) == 1 for row in tail.rows(gaps[-1] + 1, len(tail)))
    return after_gap or 0 in top.numeric


def _has_row_labels(body: Grid, width: int) -> bool:
    """R writes a label before each row, and no name for those labels."""
    if not (body.widths == width + 1).all() or len(body.columns) != width + 1:
        return False
    labels = [label or "" for label in body.columns[0].to_pylist()]
    counted = labels == [str(number + 1) for number in range(len(labels))]
    return len(labels) > 1 and (counted or (len(set(labels)) == len(labels) and _is_word(labels[0])))


def check_widths(body: Grid, width: int, ends_in_mid_line: bool, remarks: list[Remark]) -> None:
    if len(body.columns) > width:
        long = ~replace(body, columns=body.columns[width:]).blank_rows()
        if long.any():
            row, found = int(body.row_numbers[long.argmax()]), int(body.widths[long.argmax()])
            message = f"Row {row} has {found} cells where the table has {width} columns."
            raise Problem("long_row", message, row=row, found=found, expected=width)
    short = body.row_numbers[body.widths < width]
    if len(short) == 1 and short[0] == body.row_numbers[-1] and ends_in_mid_line:
        row, found = int(short[0]), int(body.widths[-1])
        message = f"The file is cut off: its last row, {row}, has {found} of {width} cells."
        raise Problem("cut_off_row", message, row=row, found=found, expected=width)
    if len(short):
        remarks.append(Remark.of("short_rows", count=len(short), row=int(short[0])))


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_word(cell: str) -> bool:
    return cell not in MISSING_NUMBER and not looks_like_number(cell)


def _quote(row: list[str]) -> str:
    return excerpt(", ".join(filter(None, row)))
