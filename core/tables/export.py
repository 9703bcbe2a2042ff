"""A table as a CSV file that is safe to open in a spreadsheet."""

import re

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

# Where Excel splits at semicolons, a cell also begins after each semicolon or line break in a text.
FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "\xa0\u3000]*[=+\-@＝＋－＠])|^(?=[\t\r])')
NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def to_csv(table: pd.DataFrame) -> bytes:
    """The byte-order mark tells Excel that the text is UTF-8. The index is not written."""
    safe = table.set_axis(range(table.shape[1]), axis="columns")
    for index, column in safe.items():
        if not is_numeric_dtype(column) or column.isin([-np.inf]).any():
            safe[index] = column.astype(object).map(_as_text, na_action="ignore")
    header = [_as_text(name) for name in table.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")


def _as_text(value: object) -> str:
    text = str(value)
    return text if NUMBER.fullmatch(text) else FORMULA_START.sub("'", text)
