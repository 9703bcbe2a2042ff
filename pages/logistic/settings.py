"""The page's parameters. Most take their range from the data."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress

from core import LogisticRegression
from core.features import polynomial_count
from core.logistic_explained.working import steady_rate
from core.problem import Problem
from pages.logistic import fit, why
from ui.engine.params import Choice, Number, Param
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting, Table
from ui.engine.shared_params import STANDARDISE, data_choice
from ui.engine.sources import COLUMNS

RATES = tuple(float(f"{digit}e{power}") for power in range(-9, 2) for digit in (1, 2, 5))
PENALTIES = (0.0, *(rate for rate in RATES if rate >= 0.001), 100.0)
HIGHEST_DEGREE = 8
LIVE_FEATURES = 130  # the degree's slider ends before this many; a higher degree can still be typed
UNUSED = Number(default=0.0, low=-1e30, high=1e30, step=1e30, applies=False)


def _steps(scene: Scene[LogisticRegression]) -> Param:
    """It opens at its far end, which gives Newton's method room to converge."""
    if scene["solver"] == "gradient":
        last = 200
    elif scene.n_features > 20 or scene["degree"] > 4:
        last = 100
    else:
        last = 12 if fit.two_coefficients(scene) else 40
    return Number(default=last, low=0, high=last, limit=10_000, arg="max_iter")


def _ascent_rate(scene: Scene[LogisticRegression]) -> Param:
    """The default is the highest notch that cannot overshoot."""
    if scene["solver"] != "gradient":
        return UNUSED
    split, steady = scene.split, RATES[0]
    model = LogisticRegression(l2=scene["l2"], degree=scene["degree"], standardize=scene["scale"])
    with suppress(Problem):  # the views report it
        steady = scene.remember(
            (scene.split_key, "steady rate", model.l2, model.degree, model.standardize),
            lambda: steady_rate(
                model, split.rows[split.train], split.columns, len(fit.trained_classes(scene))
            ),
        )
    default = max((rate for rate in RATES if rate < steady), default=RATES[0])
    return Number.among(RATES, default=default, arg="learning_rate")


def _degree(scene: Scene[LogisticRegression]) -> Param:
    numeric = int((scene.split.columns.sizes == 0).sum())
    live = (
        degree for degree in range(HIGHEST_DEGREE + 1) if polynomial_count(numeric, degree) <= LIVE_FEATURES
    )
    return Number(default=1, low=1, high=max(2, *live), limit=12, arg="degree", applies=numeric > 0)


def _across(low: float, high: float, default: float, also: Mapping[str, str]) -> Number:
    """A slider with 100 to 1,000 round notches, in whatever units the data has."""
    places = 2 - math.floor(math.log10(high - low))
    step = 10.0**-places
    first, last = math.floor(round(low / step, 3)), math.ceil(round(high / step, 3))
    stops = tuple(round(notch * step, places) for notch in range(first, last + 1)) if places > 9 else ()
    low, high, default = (round(value, places) for value in (first * step, last * step, default))
    beyond = 1e6 * (high - low)  # the range follows the data, and a value set by hand should outlast it
    return Number(
        default=default,
        low=low,
        high=high,
        floor=low - beyond,
        limit=high + beyond,
        step=step,
        stops=stops,
        also=also,
    )


def _start(index: int) -> Callable[[Scene[LogisticRegression]], Param]:
    def entry(scene: Scene[LogisticRegression]) -> Param:
        if not fit.two_coefficients(scene):
            return UNUSED
        box = fit.coefficient_box(scene)
        return _across(box[2 * index], box[2 * index + 1], 0.0, fit.REWIND)

    return entry


def _threshold(scene: Scene[LogisticRegression]) -> Param:
    return Number(
        default=0.5,
        low=0,
        high=1,
        step=0.01,
        arg="threshold",
        applies=fit.two_classes(scene),
        revise=LogisticRegression.with_threshold,
    )


def _class(scene: Scene[LogisticRegression]) -> Param:
    names = {str(label): scene.class_name(label) for label in fit.trained_classes(scene)}
    several = len(names) > 2
    return Choice(
        default=next(iter(names), "0"), options=tuple(names), names=names, style="menu", applies=several
    )


def _outlier(scene: Scene[LogisticRegression]) -> Param:
    try:
        sample = why.sample(scene)
    except Problem:
        return UNUSED
    return _across(*sample.span, sample.far_out, {})


def _copies(scene: Scene[LogisticRegression]) -> Param:
    rows = len(scene.split.train)
    stops = tuple(sorted({round(rows * share / 40) for share in range(21)} | {1}))
    default = max(round(rows * 6 / 40), 1)
    even = len(stops) == stops[-1] + 1
    return Number(default=default, low=0, high=stops[-1], limit=100_000, stops=() if even else stops)


PARAMS: Table = {
    "data": data_choice("hours_pass"),
    "scale": STANDARDISE,
    "solver": Choice(default="newton", options=("newton", "gradient"), arg="solver"),
    "l2": Number.among(PENALTIES, default=0.0, limit=1e6, arg="l2"),
    "degree": _degree,
    "step": Setting(_steps, depends_on=(*COLUMNS, "solver")),
    "ascent_rate": Setting(_ascent_rate, depends_on=COLUMNS),
    "a0": Setting(_start(0), role=Role.MODEL, depends_on=COLUMNS),
    "a1": Setting(_start(1), role=Role.MODEL, depends_on=COLUMNS),
    "threshold": _threshold,
    "form": Choice(default="probability", options=("probability", "odds", "logit")),
    "class": Setting(_class, depends_on=COLUMNS),
    "outlier": Setting(_outlier, depends_on=(*COLUMNS, "x", "class")),
    "outlier_y": Choice(default="1", options=("0", "1")),
    "copies": Setting(_copies, depends_on=COLUMNS),
}
