"""The round on show, and the views that read the same for every booster."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from core.arrays import Floats, Ints
from core.boosting.booster import Booster
from core.boosting.losses import loss_by_round
from core.trees.structure import Tree
from ui.engine.digits import FOUR_DIGITS, Style
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, card, cell, table
from ui.engine.figures.palette import TEST, TRAIN
from ui.engine.figures.plot import axis, line_key, log_axis, plot, with_legend_lines
from ui.engine.scene import Scene
from ui.engine.text import number, titled
from ui.views.plane import PlaneView
from ui.views.results import class_cell

MOST_ROWS = 20
MOST_FEATURES = 2
RECENT_ROUNDS = 10
HEADROOM = 10  # the loss axis stops at this many times the first round's loss

precise = FOUR_DIGITS  # as Li Hang's tables have them: 0.4236, 0.07143

Columns = Mapping[str, Callable[[int], Cell]]  # a heading, and the cell for each line

# A frame's views share one working. It is not remembered longer, or a sweep would crowd out the fits.
_workings: WeakKeyDictionary[Scene[Booster], Any] = WeakKeyDictionary()


def shown(scene: Scene[Booster]) -> int:
    """The round on show, from 1: the slider's, or the last that was run."""
    return int(scene.model.n_rounds_run_)


def working(scene: Scene[Booster]) -> Any:
    if scene not in _workings:
        _workings[scene] = scene.model.working(shown(scene) - 1)
    return _workings[scene]


def chosen_node(scene: Scene[Booster], tree: Tree) -> int:
    """The clicked node, or the root."""
    return next((node for node in scene["node"][:1] if node < tree.n_nodes), 0)


def targets(scene: Scene[Booster]) -> Style:
    """For numbers in the target's range, such as the sum F."""
    return precise if scene.classifies else precise.among(scene.split.dataset.target)


def cleaned(scene: Scene[Booster], sums: Floats) -> Floats:
    """Sums F, leaves or regression residuals, with 0 for what only rounding keeps from it."""
    size = 1.0 if scene.classifies else np.abs(scene.split.dataset.target).max()
    return np.where(np.abs(sums) > 1e-14 * size, sums, 0.0)


def why_stopped(scene: Scene[Booster]) -> str:
    reason = scene.model.stop_reason_
    if reason == "chance" and not scene.classifies:  # a value cannot be guessed by chance
        reason = "too_lossy"
    return scene.t(f"boosting.stopped.{reason}", round=shown(scene)) if reason else ""


def plotted(scene: Scene[Booster]) -> Ints:
    """The places, among the training rows, of those that a plot shows."""
    return np.flatnonzero(np.isin(scene.split.train, scene.scores[0].kept))


def level(scene: Scene[Booster], picture: Picture) -> Picture:
    """With equal room for the legend, so that the learner and the sum stand level."""
    lines = 2 if scene.classifies and len(scene.source.classes) > 2 else 1
    return with_legend_lines(picture, lines)


def sum_so_far(scene: Scene[Booster]) -> Picture:
    plane, title = PlaneView(scene), scene.t("boosting.so_far", count=scene.model.n_rounds_)
    layers = [*plane.layered(plane.shading(scene.model), plane.data_marks()), *plane.query()]
    return level(scene, plane.picture(title, layers))


def losses(scene: Scene[Booster]) -> list[Floats]:
    """Train and test, after every round."""
    split = scene.split

    def curve(rows: Ints) -> Floats:
        loss = loss_by_round(scene.full_fit, split, rows)
        return (
            loss
            if scene.classifies
            else np.where(np.isnan(loss) | (cleaned(scene, np.sqrt(loss)) > 0), loss, 0)
        )

    return scene.remember((scene.fit_key, "losses"), lambda: [curve(split.train), curve(split.test)])


def loss(scene: Scene[Booster]) -> Picture:
    """The curves end where the run did. They are marks, so that no slider has to wake Plotly."""
    t, (train, test), here = scene.t, losses(scene), shown(scene) - 1
    xs = np.log10(np.arange(1, scene.full_fit.n_rounds_run_ + 1))  # the first few rounds do the most
    highest = min(np.nanmax([train, test]), HEADROOM * np.nanmax([train[0], test[0]])) or 1
    unit = 10 ** np.floor(np.log10(highest))
    top = next(unit * step for step in (1, 1.5, 2, 3, 5, 7, 10.5) if unit * step >= highest)
    upright = axis(t("boosting.class_loss" if scene.classifies else "boosting.squared_error"), (0, top))
    across = log_axis(t("boosting.rounds_axis"), len(train))

    legend, layers = [], [marks.rule(x=xs[here])]
    for side, curve, colour in (("train", train, TRAIN), ("test", test, TEST)):
        if not np.isnan(curve[0]):
            legend.append(line_key(t(f"score.{side}"), colour, dashed=side == "train"))
            layers.append(marks.line(xs, curve[: len(xs)], colour, dashed=side == "train"))
            layers.append(marks.points([xs[here]], [curve[here]], colour, size=10))
    now = {"train": number(train[here], 3), "test": number(test[here], 3)}
    title = t("boosting.loss" if len(scene.split.test) else "boosting.train_loss", **now)
    return plot(title, across, upright, traces=legend, marks=layers)


def history(scene: Scene[Booster], columns: Columns, *notes: str) -> Picture:
    """The latest rounds. `columns` are given a round's index; a click goes back to that round."""
    t, last, train = scene.t, scene.model.n_rounds_, scene.scores[0]
    columns = {t("boosting.round"): lambda index: str(index + 1), **columns}
    if scene.classifies:
        columns[t("boosting.class_loss")] = values(losses(scene)[0])
        columns[t("boosting.mistakes")] = lambda index: number(train.error[index])
    else:
        columns[t("boosting.squares")] = values(losses(scene)[0] * len(scene.split.train))
    indices = range(max(last - RECENT_ROUNDS, 0), last)
    body = [[column(index) for column in columns.values()] for index in indices]
    picks = [{"rounds": str(index + 1)} for index in indices]
    return card(t("boosting.history"), table(list(columns), body, picks=picks), *notes)


def target_cell(scene: Scene[Booster], target: float) -> Cell:
    return (
        class_cell(scene, int(target))
        if scene.classifies
        else targets(scene)(float(cleaned(scene, np.array(target))))
    )


def rows_card(scene: Scene[Booster], title: str, columns: Columns, sizes: Floats, note: str = "") -> Picture:
    """Training rows: all of a small table, or those of the largest `sizes`. `columns` are given a place."""
    t, split = scene.t, scene.split
    whole = len(sizes) <= MOST_ROWS
    places = np.argsort(split.train) if whole else np.argsort(-sizes, kind="stable")[:MOST_ROWS]
    features = range(scene.n_features if scene.n_features <= MOST_FEATURES else 0)
    head = [t("boosting.row"), *map(scene.feature_name, features), scene.named(split.dataset.target_name)]
    body = [
        [
            str(row + 1),
            *(scene.value_name(feature, split.rows[row, feature]) for feature in features),
            target_cell(scene, split.dataset.target[row]),
            *(column(place) for column in columns.values()),
        ]
        for place, row in zip(places, split.train[places], strict=True)
    ]
    cut = "" if whole else t("boosting.largest", shown=MOST_ROWS, rows=len(sizes))
    return card(titled(title, cut), table([*head, *columns], body), note)


def values(numbers: Floats, show: Style = precise) -> Callable[[int], Cell]:
    """A column of numbers."""
    return lambda place: show(numbers[place])


def bars(numbers: Floats, *others: Floats) -> Callable[[int], Cell]:
    """A column of numbers, each with a bar of its size. Columns of `others` are on the same scale."""
    largest = float(np.abs([numbers, *others]).max()) or 1.0
    return lambda place: cell(precise(numbers[place]), bar=abs(float(numbers[place])) / largest)
