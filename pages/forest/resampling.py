"""The same forest on other samples of the data: what jumps, what holds, and bias and variance."""

import math
from dataclasses import replace

import numpy as np

from core import resampling
from core.arrays import Floats
from core.data.dataset import Dataset
from core.forest import Forest
from pages.forest.members import chosen
from pages.forest.shown import Resampled
from ui.engine import sources
from ui.engine.digits import THREE_DIGITS
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, formula
from ui.engine.figures.palette import INK, QUERY, TEST
from ui.engine.figures.plot import Axis, axis, curve, line_key, log_axis, plot, span_of
from ui.engine.memory import reserve
from ui.engine.params import Number
from ui.engine.scene import UNLIMITED, Scene
from ui.engine.text import fixed, number
from ui.engine.typeset import stacked
from ui.views.plane import PlaneView

DEPTH = Number(default=math.inf, low=1, high=12, endless=True, arg="max_depth")
PROBES = 300


def plane_view(scene: Scene[Forest], *, whole: bool) -> Picture:
    """The `whole` forest or one of its trees, on the chosen sample and on the page's own axes."""
    home, other = PlaneView(scene), Resampled(scene)
    plane = PlaneView(other)
    plane.box, plane.target_span = home.box, home.target_span
    model = other.model if whole else other.model.member(chosen(scene))
    points = plane.points(other.scores[0].kept, size=plane.point_size() * 0.8)
    layers = plane.layered(plane.shading(model, voter=not whole), points)
    title = scene.t(
        "resample.forest" if whole else "resample.tree",
        count=scene["trees"],
        number=chosen(scene) + 1,
        sample=scene["resample"],
    )
    return plane.picture(title, layers, legend=[])


def _probes(scene: Scene[Forest]) -> Dataset:
    """Where the answers are compared. A generated curve's probes carry its true values."""
    if sources.is_generated(scene):
        noise = scene["noise"] if scene.classifies else 0.0
        return Resampled(scene, -1).but(n=PROBES, noise=noise, test=0, flip=0).split.dataset
    split = scene.split
    rows = (split.test if len(split.test) else split.train)[:PROBES]
    return replace(
        split.dataset, features=split.dataset.features.iloc[rows], target=split.dataset.target[rows]
    )


def spread(scene: Scene[Forest]) -> resampling.Spread:
    """At every notch of the depth slider, so that neither depth nor forest size measures it again."""

    def measure() -> resampling.Spread:
        forest = scene.but(depth=None).estimator(resampling.TREES_PER_SAMPLE)
        assert isinstance(forest, Forest)
        samples = (Resampled(scene, 1 + index).split for index in range(resampling.SAMPLES))
        depths = [int(min(depth, UNLIMITED)) for depth in DEPTH.notches]
        with reserve(forest, scene.split):
            return resampling.spread(forest, samples, _probes(scene), depths)

    return scene.remember((scene.split_key, "spread", scene["subset"], scene["per"]), measure)


def _notch(scene: Scene[Forest]) -> int:
    return DEPTH.notches.index(scene["depth"])


def sentence(scene: Scene[Forest]) -> str:
    measured, here = spread(scene), _notch(scene)
    if np.isnan(measured.correlation[here]):
        return scene.t("resample.steady")
    return scene.t(
        "resample.verdict",
        samples=resampling.SAMPLES,
        one=number(measured.variance(1)[here], 3),
        trees=scene["trees"],
        many=number(measured.variance(scene["trees"])[here], 3),
        rho=fixed(measured.correlation[here], 2),
    )


def definitions(scene: Scene[Forest]) -> Picture:
    t, measured, here = scene.t, spread(scene), _notch(scene)
    generated, trees = sources.is_generated(scene), scene["trees"]
    ρ, single, many = measured.correlation[here], measured.variance(1)[here], measured.variance(trees)[here]
    show = THREE_DIGITS.enough(lambda r: r(single) * (r(ρ) + (1 - r(ρ)) / trees), many)
    rho, one = show.term(ρ), show(single)
    worked = f"{rho} × {one} + (1 − {rho}) × {one} / {trees} = {THREE_DIGITS(many)}"
    bias = "spread.no_bias" if not generated else "spread.class_bias" if scene.classifies else "spread.bias"
    return card(
        t("spread.title"),
        t(
            "spread.generated" if generated else "spread.redrawn",
            samples=resampling.SAMPLES,
            trees=resampling.TREES_PER_SAMPLE,
        ),
        t("spread.variance"),
        t("resample.steady") if one == "0" else formula(stacked(f"ρσ² + (1 − ρ) × σ² / B = {worked}")),
        t(bias),
        t("spread.votes") if scene.classifies else "",
    )


def by_depth(scene: Scene[Forest]) -> Picture:
    measured, xs = spread(scene), np.arange(1.0, len(DEPTH.notches) + 1)
    ticks = {"tickvals": xs[::2].tolist(), "ticktext": list(map(number, DEPTH.notches[::2]))}
    across = axis(scene.t("param.depth.label"), (0.7, xs[-1] + 0.3), **ticks)
    title = scene.t("spread.by_depth", count=scene["trees"])
    curves = measured.squared_bias, measured.variance(1), measured.variance(scene["trees"])
    return _error_plot(scene, title, across, xs, _notch(scene), *curves)


def by_size(scene: Scene[Forest]) -> Picture:
    measured, xs, here = spread(scene), np.array(scene.positions, np.float64), _notch(scene)
    across = log_axis(scene.t("param.trees.label"), int(xs[-1]))
    variance = measured.variance(xs[:, None])[:, here]
    bias, one = np.full(len(xs), measured.squared_bias[here]), np.full(len(xs), variance[0])
    title = scene.t("spread.by_size", depth=number(scene["depth"]))
    return _error_plot(scene, title, across, np.log10(xs), scene.position, bias, one, variance)


def _error_plot(
    scene: Scene[Forest],
    title: str,
    across: Axis,
    xs: Floats,
    here: int,
    bias: Floats,
    one: Floats,
    many: Floats,
) -> Picture:
    t, measured = scene.t, spread(scene)
    traces = [
        curve(xs, one, t("spread.tree_line"), TEST, dashed=True),
        line_key(t("spread.forest_line"), TEST),
    ]
    layers = [marks.rule(x=xs[here]), marks.line(xs, many, TEST, width=2.5)]
    layers.append(marks.points([xs[here]], [many[here]], TEST, size=10))
    highest = measured.variance(1).max()
    if sources.is_generated(scene):
        name = t("spread.bias_and_noise" if scene.classifies else "spread.bias_line")
        traces += [curve(xs, bias, name, QUERY), line_key(t("spread.sum_line"), INK)]
        layers.append(marks.line(xs, bias + many, INK, width=1.5))
        layers.append(marks.points([xs[here]], [bias[here] + many[here]], INK, size=8))
        highest = (measured.squared_bias + measured.variance(1)).max()
    upright = axis(t("spread.axis"), (0, span_of([0, highest])[1]))
    return plot(title, across, upright, traces=traces, marks=layers)
