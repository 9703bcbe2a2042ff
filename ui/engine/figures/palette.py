"""Colours and marker shapes. A `var(...)` colour follows the theme; assets/css/views.css defines those."""

INK = "var(--ink)"
MUTED = "var(--muted)"
PAPER = "var(--paper)"
TIE = "#8c8c8c"
QUERY = "#009e73"  # no class is green
TRAIN = "var(--muted)"
TEST = "var(--accent)"

# Okabe and Ito's hues first. All twelve stay apart for colour-blind eyes, and each has a shape of its own.
_COLOURS = (
    "#1f83c6",
    "#dd5a22",
    "#cc79a7",
    "#e6b400",
    "#56c7e9",
    "#6c48d8",
    "#846c3c",
    "#b41890",
    "#c0cc60",
    "#905454",
    "#cc84fc",
    "#fc8478",
)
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

# Low to high, for regression: blue through pale gold to vermilion.
_RAMP = ((31, 99, 180), (96, 184, 222), (240, 224, 150), (236, 146, 60), (196, 52, 30))


def class_colour(label: int) -> str:
    return _COLOURS[label % len(_COLOURS)]


def class_shape(label: int) -> str:
    """Each round of the colours starts one shape later, so 144 classes pass before a pair repeats."""
    return _SHAPES[(label + label // len(_COLOURS)) % len(_SHAPES)]


def ramp(share: float) -> str:
    place = min(max(share, 0.0), 1.0) * (len(_RAMP) - 1)
    below = min(int(place), len(_RAMP) - 2)
    mixed = (a + (b - a) * (place - below) for a, b in zip(_RAMP[below], _RAMP[below + 1], strict=True))
    return "#" + "".join(f"{round(channel):02x}" for channel in mixed)
