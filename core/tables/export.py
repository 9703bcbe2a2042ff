"""A table as a CSV file that is safe to open in a spreadsheet."""

import re
from itertools import compress

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from core.work import checkpoint

# Where Excel splits at semicolons, a cell also begins after each semicolon or line break in a text.
FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "\xa0\u3000]*[=+\-@＝＋－＠])|^(?=[\t\r])')
NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
CELLS_AT_ONCE = 50_000  # between checkpoints


def to_csv(table: pd.DataFrame) -> bytes:
    """The byte-order mark tells Excel that the text is UTF-8. The index is not written."""
    header, blocks = [_as_text(name) for name in table.columns], []
    texts = [not is_numeric_dtype(column) or column.isin([-np.inf]).any() for _, column in table.items()]
    step = max(CELLS_AT_ONCE // max(table.shape[1], 1), 1)
    for start in range(0, max(len(table), 1), step):
        checkpoint(start / max(len(table), 1))
        safe = table.iloc[start : start + step].set_axis(range(table.shape[1]), axis="columns")
        for index in compress(range(len(texts)), texts):
            safe[index] = safe[index].astype(object).map(_as_text, na_action="ignore")
        blocks.append(safe.to_csv(index=False, header=False if start else header, lineterminator="\r\n"))
    return "".join(blocks).encode("utf-8-sig")


def _as_text(value: object) -> str:
    text = str(value)
    return text if NUMBER.fullmatch(text) else FORMULA_START.sub("'", text)
