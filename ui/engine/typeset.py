"""Formulas in plain notation, marked up to be set with powers, indices and fractions.

The marks are invisible characters, so the text still reads as plain notation wherever nothing sets it.
Only the app's own words and numbers are marked: a user's names are put in afterwards, and so stay as typed.
assets/js/typeset.js turns the marks into elements, and `as_html` into markup.
"""

import re
from html import escape

# Each but the last opens a span of this class. What is "spoken" is notation that only a screen reader needs.
SPANS = ("raised", "lowered", "fraction", "part", "spoken")
RAISED, LOWERED, FRACTION, PART, SPOKEN, END = MARKS = "\u206a\u206b\u206c\u206d\u206e\u206f"
LONGEST_PART = 36  # characters of a fraction's top or bottom that fit across a phone

_GROUP = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_NUMBER = r"\d+(?:\.\d+)?(?:e[-+]\d+)?"
_EXPONENT = rf"{_GROUP}|−?(?:{_NUMBER}|\{{\w+\}}|[A-Za-zα-ω])"
_SYMBOL = rf"[A-Za-zα-ω](?:_[A-Z]|\d)?(?:{_GROUP})?"
_OPERAND = rf"(?:Σ ?)?(?:{_NUMBER}|{_SYMBOL}|{_GROUP})(?:[²³]|\^(?:{_EXPONENT}))?"
_POWER = re.compile(rf"\^({_EXPONENT})")
_INDEX = re.compile(r"(?<![A-Za-z_{])([A-Za-z])_([A-Za-z])(?![A-Za-z_])")
_COEFFICIENT = re.compile(r"(?<![A-Za-z\d_{])a(\d+)(?![A-Za-z_}])")
_QUOTIENT = re.compile(
    rf"(?<![\w.^/])(?P<ln>ln\()?(?P<top>{_OPERAND})(?P<bar> / )(?P<bottom>{_OPERAND})"
    r"(?(ln)\))(?![\w(^/]|\.\d)"
)
_LOW_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_NO_MARKS = str.maketrans("", "", MARKS)
_TAGS = str.maketrans(
    dict(zip(MARKS, [*(f'<span class="lab-{name}">' for name in SPANS), "</span>"], strict=True))
)


def typeset(text: str) -> str:
    """For a line of words: e^−z is raised, and a0 and G_L are lowered. A template's {blanks} stay."""
    text = _COEFFICIENT.sub(lambda found: f"a{found[1].translate(_LOW_DIGITS)}", text)
    text = _INDEX.sub(rf"\1{LOWERED}{_spoken('_')}\2{END}", text)
    return _POWER.sub(lambda found: f"{RAISED}{_spoken('^')}{_bare(found[1])}{END}", text)


def stacked(text: str) -> str:
    """For a line of arithmetic: `a / b` becomes a fraction too, if it fits. `a/b` stays in the line."""
    return typeset(_QUOTIENT.sub(_fraction, text))


def plain(text: str) -> str:
    return text.translate(_NO_MARKS)


def as_html(text: str) -> str:
    return escape(text).translate(_TAGS)


def _spoken(notation: str) -> str:
    return f"{SPOKEN}{notation}{END}"


def _bare(operand: str) -> str:
    """Its place now does the work of its brackets."""
    return f"{_spoken('(')}{operand[1:-1]}{_spoken(')')}" if re.fullmatch(_GROUP, operand) else operand


def _fraction(found: re.Match[str]) -> str:
    if max(len(found["top"]), len(found["bottom"])) > LONGEST_PART:
        return found[0]
    parts = f"{PART}{_bare(found['top'])}{END}{_spoken(found['bar'])}{PART}{_bare(found['bottom'])}{END}"
    return (
        f"ln{FRACTION}{_spoken('(')}{parts}{_spoken(')')}{END}" if found["ln"] else f"{FRACTION}{parts}{END}"
    )
