"""Why the sigmoid: a straight line and the sigmoid on one feature, with an outlier to drag."""

from dataclasses import dataclass, replace

import numpy as np

from core import LogisticRegression
from core.arrays import Bools, Floats
from core.logistic_explained.versus_line import Rival, overlap, rivals
from core.problem import Problem
from core.scoring import ROWS_KEPT
from pages.logistic import fit
from pages.logistic.sigmoid import CURVE_POINTS, point_size, regions, scatter, sides
from ui.engine.digits import THREE_DIGITS, settled
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import scoreboard
from ui.engine.figures.palette import INK, MUTED
from ui.engine.figures.plot import axis, key, line_key, mistake_key, plot, span_of
from ui.engine.scene import Scene
from ui.engine.text import percent, titled

Y_SPAN = (-0.4, 1.45)  # a handle within it rounds to 0 or 1


@dataclass(frozen=True)
class Sample:
    """The training rows that have the feature, and the two fits to them alone."""

    feature: int
    x: Floats
    labels: Bools
    alone: tuple[Rival, Rival]
    span: tuple[float, float]  # the axis, with room on the side of class 1
    far_out: float


def sample(scene: Scene[LogisticRegression]) -> Sample:
    fit.require_classes(scene)
    split = scene.split

    def varies(feature: int) -> bool:
        column = split.rows[split.train, feature]
        return bool(not split.columns.sizes[feature] and np.fmin.reduce(column) < np.fmax.reduce(column))

    feature = next(filter(varies, (int(scene["x"]), *range(scene.n_features))), None)
    if feature is None:
        raise Problem("logistic_needs_number", "The comparison needs a numeric feature that varies.")

    def compute() -> Sample:
        rows = split.train[~np.isnan(split.rows[split.train, feature])]
        x, labels = split.rows[rows, feature], split.dataset.target[rows] == fit.positive(scene)
        if labels.all() or not labels.any():
            raise Problem("logistic_one_class", "Logistic regression needs two classes; got only one class.")
        alone, width = rivals(x, labels), float(np.ptp(x))
        edge, outwards = (x.max(), width) if alone[0].a1 >= 0 else (x.min(), -width)
        span = span_of([x.min(), x.max(), edge + 2.3 * outwards], 0.04)
        return Sample(feature, x, labels, alone, span, float(edge + 2 * outwards))

    return scene.remember((scene.split_key, "one feature", feature, fit.positive(scene)), compute)


def with_outlier(scene: Scene[LogisticRegression]) -> tuple[Floats, Bools, tuple[Rival, Rival]]:
    original, where, label, copies = (
        sample(scene),
        scene["outlier"],
        scene["outlier_y"] == "1",
        scene["copies"],
    )
    x, labels = (
        np.append(original.x, np.full(copies, where)),
        np.append(original.labels, np.full(copies, label)),
    )
    name = (scene.split_key, "rivals", original.feature, fit.positive(scene), where, label, copies)
    return x, labels, scene.remember(name, lambda: rivals(x, labels))


def rival_named(scene: Scene[LogisticRegression], name: str) -> Rival:
    return with_outlier(scene)[2][name == "sigmoid"]


def view(scene: Scene[LogisticRegression], which: int) -> Picture:
    """The line (0) or the sigmoid (1)."""
    t, original = scene.t, sample(scene)
    x, labels, both = with_outlier(scene)
    rival, before = both[which], original.alone[which]
    xs = np.linspace(*original.span, CURVE_POINTS)
    shown = min(len(original.x), ROWS_KEPT)
    y, size = labels[:shown] + scatter(shown), point_size(shown)
    layers = [regions(scene, rival.y(xs) >= 0.5, (*original.span, 0, 1)), marks.rule(y=0.5)]
    legend = []
    for label, (name, colour, shape) in enumerate(sides(scene)):
        members = labels[:shown] == label
        layers.append(marks.points(x[:shown][members], y[members], colour, shape=shape, size=size))
        legend.append(key(name, colour, shape))
    wrong = rival.wrong(x, labels)
    height = int(scene["outlier_y"])
    layers.append(marks.crosses(x[:shown][wrong[:shown]], y[wrong[:shown]], size))
    if scene["copies"]:
        layers.append(marks.line(xs, before.y(xs), MUTED, width=1.5, dashed=True))
        legend.append(line_key(t("why.before"), MUTED, dashed=True))
    layers.append(marks.line(xs, rival.y(xs), INK, width=2.5))
    layers += _outliers(scene, height) if scene["copies"] else []
    if scene["copies"] and wrong[-1]:
        layers.append(marks.crosses([scene["outlier"]], [height], 44))
    if original.span[0] < rival.crossing < original.span[1]:
        layers.append(marks.points([rival.crossing], [0.5], INK, size=8))
        crossing = t("why.crossing", x=_crossing(rival, original))
        layers.append(marks.label(rival.crossing, 0.39, crossing))
    legend.append(mistake_key(t("plane.mistake"), layers))
    title = t("why.sigmoid" if which else "why.line", sum=_sum(rival, original))
    if shown < len(original.x):
        title = titled(title, t("plane.thinned", shown=shown, rows=len(original.x)))
    across = axis(scene.feature_name(original.feature), original.span, fixedrange=True, showgrid=False)
    upright = axis("y", Y_SPAN, fixedrange=True, tickvals=[0, 0.5, 1])
    return plot(title, across, upright, traces=legend, marks=layers)


def _outliers(scene: Scene[LogisticRegression], height: int) -> list[marks.Mark]:
    where = scene["outlier"]
    return [
        marks.label(where, height + 0.03, scene.t("why.outliers", count=scene["copies"])),
        marks.handle(
            where,
            height,
            scene.t("why.handle"),
            sets=("outlier", "outlier_y"),
            values=(where, height),
            whole=(False, True),
            text="↔",
        ),
    ]


def _crossing(rival: Rival, original: Sample) -> str:
    return THREE_DIGITS.among(original.x)(settled(rival.crossing, np.ptp(original.x)))


def _sum(rival: Rival, original: Sample) -> str:
    """With the digits that give its crossing."""
    reach = float(np.abs(original.x).max())
    a0, a1 = settled(rival.a0, rival.a1 * reach), settled(rival.a1, rival.a0 / reach)
    show = fit.brief.enough(
        lambda r: replace(rival, a0=r(a0), a1=r(a1)).crossing, rival.crossing, THREE_DIGITS.among(original.x)
    )
    return f"{show(a0)} {'−' if a1 < 0 else '+'} {show(abs(a1))}·x"


def _move(scene: Scene[LogisticRegression], alone: Rival, pulled: Rival) -> str:
    before, after = (_crossing(rival, sample(scene)) for rival in (alone, pulled))
    return scene.t("why.stays" if before == after else "why.goes", before=before, after=after)


def scores(scene: Scene[LogisticRegression]) -> Picture:
    """Of the two fits in the picture, which are not the model of the other stages."""
    t, original = scene.t, sample(scene)
    x, labels, (line, curve) = with_outlier(scene)
    figures = []
    for name, rival in (("why.line_score", line), ("why.sigmoid_score", curve)):
        right = len(x) - int(rival.wrong(x, labels).sum())
        figures.append((t(name), percent(right / len(x)), f"{right}/{len(x)}"))
    said = []
    if scene["copies"]:
        line_move, curve_move = _move(scene, original.alone[0], line), _move(scene, original.alone[1], curve)
        said.append(t("why.moved", line=line_move, sigmoid=curve_move))
    heights = line.y(x)
    wildest = heights[np.abs(heights - 0.5).argmax()]
    if not overlap(x, labels):
        said.append(t("why.separable"))
    elif scene["copies"] and curve.wrong(x, labels)[-1]:
        said.append(t("why.wrong_side"))
    elif not 0 <= wildest <= 1:
        said.append(t("why.no_probability", y=THREE_DIGITS.apart(wildest, 1)(wildest)))
    if scene.n_features > 1:
        said.append(t("why.one_feature"))
    return scoreboard(figures, said)
