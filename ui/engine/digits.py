"""Numbers in sums and comparisons, with as many digits as a reader needs to redo them by hand.

A result keeps its usual digits, and its operands get more until they come to it:

    show = FOUR_PLACES.enough(lambda r: r(a0) + r(a1) * x, z)
    f"{show(a0)} + {show(a1)} × {exact(x)} = {FOUR_PLACES(z)}"
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from ui.engine.text import number

FLOAT_DIGITS = 17  # enough to tell any two floats apart
ROUNDING = 1e-12  # a sum this much smaller than its terms is 0

Rounder = Callable[[float], float]


@dataclass(frozen=True)
class Style:
    """Sizes within `decimal` get `places` decimals, and any other `digits` significant digits."""

    digits: int = 4
    places: int = 4
    decimal: tuple[float, float] = (0, 0)
    padded: bool = True  # with zeros, to `places`
    whole_below: float = 1e13  # up to here the whole part is written out; past it, floats blur the units
    more: int = 0  # digits beyond the usual

    def __call__(self, value: float) -> str:
        if not math.isfinite(value):
            return number(value)
        text = self._written(value)
        if "." in text and "e" not in text:
            whole, _, decimals = text.partition(".")
            least = self.places if self.padded and self._is_decimal(value) else 0
            text = f"{whole}.{decimals.rstrip('0').ljust(least, '0')}".rstrip(".")
        return "−" + text[1:] if text[0] == "-" else text

    def term(self, value: float) -> str:
        """After an operator, or before a power."""
        return bracketed(self(value))

    def rounded(self, value: float) -> float:
        """The number that the reader sees."""
        return float(self._written(value))

    def enough(
        self, redo: Callable[[Rounder], float], result: float, shown: "Style | None" = None
    ) -> "Style":
        """For operands that must come to `result`, when that is rounded as `shown` prints it.

        `redo` does the sum, and passes each operand through the function that it is given.
        """
        shown = shown or self
        printed = shown.rounded(result)

        def miss(rounder: Rounder) -> float:
            try:
                return abs(redo(rounder) - printed)
            except (ArithmeticError, ValueError):  # an operand was rounded to 0, say
                return math.inf

        if not math.isfinite(least := miss(float)):
            return self
        allowed = max(shown._last_digit(result) / 2, least) * (1 + 1e-9)
        return self._first(lambda style: miss(style.rounded) <= allowed)

    def apart(self, value: float, other: float) -> "Style":
        """For a `value` that must read as above or below `other` if it is. `other` may be printed in full."""
        side = _side(value, other)

        def holds(style: Style) -> bool:
            printed = style.rounded(value)
            return _side(printed, style.rounded(other)) == side == _side(printed, other)

        return self._first(holds) if side else self

    def ranking(self, values: Iterable[float]) -> "Style":
        """For a contest, whose winner must read as the largest unless it is tied."""
        best, *others = sorted(values, reverse=True) or [0.0]
        beaten = (other for other in others if not math.isclose(other, best, rel_tol=1e-9))
        return self.apart(best, next(beaten, best))

    def among(self, values: Floats) -> "Style":
        """For places among values that may lie far from 0 for their spread, as dates do."""
        width = float(np.ptp(values))
        far = float(np.abs(values).min()) / width if width else 0
        return replace(self, more=self.more + int(math.log10(min(max(far, 1), 1e9))))

    def _first(self, holds: Callable[["Style"], bool]) -> "Style":
        return next(filter(holds, self._finer()), None) or replace(self, more=FLOAT_DIGITS)

    def _finer(self) -> Iterator["Style"]:
        yield self
        for more in range(self.more + 1, FLOAT_DIGITS):
            yield replace(self, more=more)

    def _is_decimal(self, value: float) -> bool:
        return self.decimal[0] <= abs(value) < self.decimal[1]

    def _places(self, value: float) -> int:
        """The last digit that is printed, counted in decimals; for thousands it is −3."""
        if self._is_decimal(value) or not value:
            return self.places + self.more
        places = self.digits + self.more - 1 - math.floor(math.log10(abs(value)))
        return max(places, 0) if abs(value) < self.whole_below else places

    def _last_digit(self, value: float) -> float:
        return 10.0 ** -self._places(value)

    def _written(self, value: float) -> str:
        if not math.isfinite(value):
            return str(value)
        places = self._places(value)
        if self._is_decimal(value) or not value or (abs(value) >= 1e-4 and places >= 0):
            text = f"{value:z.{places}f}"
        else:
            text = f"{value:.{self.digits + self.more}g}"
        # Past its shortest form, a float has only the digits of its binary rounding.
        shortest = repr(float(value) + 0.0)
        return shortest if self.more and len(text) > len(shortest) and "e" not in shortest else text


THREE_DIGITS = Style(digits=3)
FOUR_DIGITS = Style()
FOUR_PLACES = Style(decimal=(0, 1e6))


def places(count: int) -> Style:
    return replace(FOUR_PLACES, places=count)


def bracketed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def settled(value: float, size: float) -> float:
    """0 for what rounding leaves of a sum of terms of this `size`."""
    return 0.0 if abs(value) <= ROUNDING * abs(size) else float(value)


def _side(value: float, other: float) -> int:
    return int(value > other) - int(value < other)
