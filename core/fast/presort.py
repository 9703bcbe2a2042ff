"""Training rows, sorted once by each column. The grower keeps these orders and never sorts again."""

from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Floats2D, Ints, Ints2D
from core.kernels import kernel
from core.work import in_parallel

# An entry is one integer: the rank of a row's value in the high half, the row's number in the low half.
RANK = 32
ROW = (1 << RANK) - 1
MISSING = (1 << 31) - 1  # the rank of NaN, which sorts last

_CELLS_PER_TASK = 20_000


class Presorted(NamedTuple):
    rows: Floats2D
    entries: Ints2D  # (columns, rows), each line in ascending order of its column
    is_category: Bools
    has_missing: Bools


def presort(rows: Floats, category_counts: Ints) -> Presorted:
    rows = rows.copy()  # the model keeps them to show its working, so the caller's edits must not reach them
    entries = np.empty(rows.shape[::-1], np.int64)
    width = max(_CELLS_PER_TASK // len(rows), 1)

    def task(first: int) -> None:
        columns = rows[:, first : first + width].T.copy()
        _rank(columns, columns.argsort(axis=1), entries[first : first + width])

    in_parallel(task, range(0, len(entries), width))
    return Presorted(rows, entries, category_counts > 0, entries[:, -1] >> RANK == MISSING)


@kernel
def _rank(columns: Floats2D, orders: Ints2D, entries: Ints2D) -> None:
    for column in range(len(columns)):
        rank, previous = 0, np.nan
        for position in range(columns.shape[1]):
            row = orders[column, position]
            x = columns[column, row]
            rank += x != previous
            entries[column, position] = (MISSING if np.isnan(x) else rank) << RANK | row
            previous = x
