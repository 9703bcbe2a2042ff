"""Colours and marker shapes. A `var(...)` colour follows the theme; assets/css/views.css defines those."""

import re
from functools import cache

from ui.engine.text import ASSETS

INK = "var(--ink)"
MUTED = "var(--muted)"
PAPER = "var(--paper)"
TIE = "#8c8c8c"
QUERY = "#009e73"  # no class is green
TRAIN = "var(--muted)"
TEST = "var(--accent)"
WRONG = "var(--wrong)"  # tints a count of mistakes, and is no class's colour

_COLOURS = 12
_SHAPES = (
    "square",
    "triangle-up",
    "diamond",
    "circle",
    "triangle-down",
    "cross",
    "x",
    "triangle-left",
    "triangle-right",
    "star",
    "hourglass",
    "bowtie",
)

# Low to high, for regression: blue through pale grey to red. Yellow or orange would turn brown on dark.
_RAMP = ((36, 110, 208), (112, 178, 240), (214, 210, 222), (244, 140, 140), (212, 48, 72))


def class_colour(label: int) -> str:
    return f"var(--class-{label % _COLOURS})"


@cache
def hex_of(colour: str, *, dark: bool = False) -> str:
    """A class's colour as #rrggbb, for a file that has no theme. Any #rrggbb is its own."""
    if colour.startswith("#"):
        return colour
    sheet = (ASSETS / "css" / "views.css").read_text("utf-8")
    return str(re.findall(rf"{colour[4:-1]}: (#\w{{6}})", sheet)[-1 if dark else 0])


def class_shape(label: int) -> str:
    """Each round of the colours starts one shape later, so 144 classes pass before a pair repeats."""
    return _SHAPES[(label + label // _COLOURS) % len(_SHAPES)]


def ramp(share: float) -> str:
    place = min(max(share, 0.0), 1.0) * (len(_RAMP) - 1)
    below = min(int(place), len(_RAMP) - 2)
    mixed = (a + (b - a) * (place - below) for a, b in zip(_RAMP[below], _RAMP[below + 1], strict=True))
    return "#" + "".join(f"{round(channel):02x}" for channel in mixed)
