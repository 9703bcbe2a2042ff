"""The score across the main slider, and its cross-validation."""

import math

import numpy as np

from core.arrays import Floats
from core.scoring import cross_validate
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, table
from ui.engine.figures.palette import QUERY, TEST, TRAIN
from ui.engine.figures.plot import Axis, axis, line_key, plot, span_of
from ui.engine.memory import reserve
from ui.engine.params import Number
from ui.engine.scene import Scene
from ui.engine.text import fixed, number, percent


def view(scene: Scene) -> Picture:
    train, test = scene.scores
    lines = [(scene.t("score.train"), train.score, TRAIN), (scene.t("score.test"), test.score, TEST)]
    if scene["cv"]:
        lines.append((scene.t("score.folds"), fold_scores(scene).mean(axis=0), QUERY))
    values = np.concatenate([scores for _, scores, _ in lines])
    low, high = span_of(values)
    low, high = math.floor(low * 10) / 10, math.ceil(high * 10) / 10
    # R² has no floor; one wild value should not flatten the part that matters.
    span = (low, high) if scene.classifies or high < 0 else (max(low, -1.0), high)
    top = min(span[1], 1 + 0.03 * (1 - span[0]))  # room for a line at 1, and no tick past it
    measure = scene.t("score.accuracy" if scene.classifies else "score.r2")
    upright = axis(measure, (span[0], top), tickformat=".0%" if scene.classifies else "")
    return across_slider(scene, scene.t("curve.title"), upright, lines)


def across_slider(scene: Scene, title: str, upright: Axis, lines: list[tuple[str, Floats, str]]) -> Picture:
    """(name, a value for each position, colour) lines, with the present position marked."""
    xs = np.array(scene.positions, np.float64)
    across = axis(scene.t(f"param.{scene.page.main}.label"))
    slider = scene.param(scene.page.main)
    if (
        isinstance(slider, Number) and slider.stops
    ):  # evenly, as on the slider: 0.01 and 0.1 must not coincide
        shown = np.arange(0, len(xs), 1 + len(xs) // 9)
        across |= {"tickvals": shown.tolist(), "ticktext": list(map(number, xs[shown]))}
        xs = np.arange(len(xs), dtype=np.float64)
    elif math.isinf(xs[-1]):
        xs[-1] = xs[-2] + 1
        ticks = [*xs[: -2 : max(len(xs) // 7, 1)], xs[-1]]
        across |= {"tickvals": ticks, "ticktext": [*map(number, ticks[:-1]), "∞"]}
    margin = max(xs[-1] - xs[0], 1) * 0.02
    across["range"] = [xs[0] - margin, xs[-1] + margin]
    drawn = [line for line in lines if not np.isnan(line[1]).all()]
    here = xs[scene.position]
    dots = [marks.points([here], [values[scene.position]], colour, size=10) for _, values, colour in drawn]
    # The lines are marks, so that a drag of another slider wakes Plotly only when an axis must change.
    paths = [marks.line(xs, values, colour, dashed=colour == TRAIN) for _, values, colour in drawn]
    keys = [line_key(name, colour, dashed=colour == TRAIN) for name, _, colour in drawn]
    return plot(title, across, upright, traces=keys, marks=[*paths, marks.rule(x=here), *dots])


def fold_scores(scene: Scene) -> Floats:
    def compute() -> Floats:
        model, split = scene.estimator(scene.positions[-1]), scene.split
        with reserve(model, split):
            return cross_validate(model, split, scene.swept_values, scene["split"])

    return scene.remember((scene.fit_key, "folds", scene.positions), compute)


def folds(scene: Scene) -> Picture:
    scores = fold_scores(scene)
    show = percent if scene.classifies else fixed
    here, means = scores[:, scene.position], scores.mean(axis=0)
    head = [scene.t("folds.fold", number=fold + 1) for fold in range(len(here))]
    rows = [[*map(show, here), f"{show(here.mean())} ± {show(here.std())}"]]
    verdict = ""
    if not np.isnan(means).all():
        best = int(np.nanargmax(means))
        name = scene.t(f"param.{scene.page.main}.label")
        verdict = scene.t(
            "folds.best", name=name, value=number(scene.positions[best]), score=show(means[best])
        )
    return card(scene.t("folds.title"), table([*head, scene.t("folds.mean")], rows), verdict)
