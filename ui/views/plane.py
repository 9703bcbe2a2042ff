"""The data's plane: its axes, its points, and any model's answers over it.

With one feature, the upright axis is the target. With more than two, the plane is a slice through the query.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.arrays import Floats, Ints
from core.lazy import cached_property
from core.model import Classifier, Model, surface
from core.scoring import kept_rows
from core.shading import TIED, shade
from ui.engine import sources
from ui.engine.figures import Picture, marks
from ui.engine.figures.marks import Box, Mark
from ui.engine.figures.palette import INK, MUTED, PAPER, TIE, class_colour, class_shape, ramp
from ui.engine.figures.plot import Trace, axis, colour_bar, key, mistake_key, plot, span_of
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.engine.text import titled

CELLS = 300
SHADES = 6
RAMP = [ramp(index / 47) for index in range(48)]
POINT_COLOURS = 16
MOST_IN_LEGEND = 12
WIDEST_PLANE = 1.15
LONGEST_ASPECT = 6  # past this, equal scales would leave only a sliver


class PlaneView:
    def __init__(self, scene: Scene, *, equal: bool = False) -> None:
        """`equal` asks for one scale on both axes, where the data allows."""
        self.scene, self.split = scene, scene.split
        self.x = int(scene["x"])
        self.y = int(scene["y"]) if scene.n_features > 1 else None
        self.target = self.split.dataset.target
        self.spots, self.home, self.target_span = scene.remember(
            (scene.split_key, self.x, self.y), self._lay_out
        )
        self.box: Box = scene["zoom"] or self.home
        self.equal = equal
        if equal and self.can_scale_equally and not (scene["zoom"] or sources.canvas(scene)):
            self.box = self.home = _squarer(self.home)

    def _lay_out(self) -> tuple[Floats, Box, tuple[float, float]]:
        """Where each row stands. Categories are scattered a little, so that equal rows stay countable."""
        upright = self.target if self.y is None else self.split.rows[:, self.y]
        spots = np.column_stack([self.split.rows[:, self.x], upright]).astype(np.float64)
        spans = []
        for side, ticks in enumerate(self.ticks):
            if ticks:
                spots[spots[:, side] < 0, side] = np.nan
                if side == 0 or self.y is not None:
                    spots[:, side] += np.random.default_rng(side).uniform(-0.25, 0.25, len(spots))
            spans.append((-0.5, len(ticks) - 0.5) if ticks else span_of(spots[:, side]))
        if drawing := sources.canvas(self.scene):
            left, right, bottom, top = drawing.box
            return spots, (left, right, bottom, top), (drawing.span[0], drawing.span[1])
        low, high = float(self.target.min()), float(self.target.max())
        return spots, (*spans[0], *spans[1]), (low, high if high > low else low + 1)

    @cached_property
    def ticks(self) -> tuple[list[str], list[str]]:
        def names(feature: int | None) -> list[str]:
            raw = self.split.dataset.classes if feature is None else self.split.columns.categories[feature]
            return list(map(self.scene.named, raw))

        return names(self.x), names(self.y)

    @property
    def can_scale_equally(self) -> bool:
        return self.y is not None and not any(self.ticks) and fits_equal_scales(self.box)

    def centres(self, side: int, count: int) -> Floats:
        """The middles of `count` cells along an axis; on an axis of categories, their codes."""
        low, high = self.box[2 * side : 2 * side + 2]
        centres = low + (np.arange(count) + 0.5) * ((high - low) / count)
        return centres.round() if self.ticks[side] else centres

    # Answers

    def answers(self, model: Model, cells: int = CELLS) -> Floats:
        """(cells, cells[, classes]); with one feature, one line of twice as many."""
        if self.y is None:
            return model.answer(self.centres(0, 2 * cells)[:, None])[None]
        xs, ys = self.centres(0, cells), self.centres(1, cells)
        return surface(model, xs, ys, axes=(self.x, self.y), through=self.scene.query_row)

    def shading(self, model: Model, cells: int = CELLS, *, voter: bool = False) -> Mark:
        """A classifier's regions, deeper where it is surer; or a regressor's surface or curve.

        A `voter` in an ensemble casts its whole vote however mixed its leaf is, so it has one shade a class.
        """
        if self.y is None and not isinstance(model, Classifier) and not self.ticks[0]:
            return self._curve(model, 2 * cells)
        answers = self.answers(model, cells)
        if not isinstance(model, Classifier):
            return self.heights(answers)
        levels = 1 if voter else min(SHADES, 255 // len(model.classes_))
        flat = np.ascontiguousarray(answers).reshape(-1, answers.shape[-1])
        winners, chance = model.decide(flat), 1 / len(model.classes_)
        if model.surest_ < 1:  # or all its regions would be pale
            flat = chance + (flat - chance) * ((1 - chance) / (model.surest_ - chance))
        shades = shade(flat, winners, levels).reshape(answers.shape[:2])
        opacities = [0.2] if voter else np.linspace(0.07, 0.27, levels).round(3).tolist()
        palette = [
            (TIE, 0.3),
            *((class_colour(label), value) for label in model.classes_ for value in opacities),
        ]
        return marks.image(shades, self.box, palette, edges=True, square=voter or hasattr(model, "tree_"))

    def _curve(self, model: Model, count: int) -> Mark:
        """It is asked at each plotted training row too: a spike there may be narrower than any grid."""
        own = self.split.rows[self.split.train[kept_rows(len(self.split.train))], 0]
        xs = np.union1d(self.centres(0, count), own[(self.box[0] <= own) & (own <= self.box[1])])
        return marks.line(xs, model.answer(xs[:, None]), INK, width=2.5)

    def heights(self, answers: Floats, span: tuple[float, float] | None = None) -> Mark:
        """Numbers from `answers`, coloured across `span` (the target's, by default)."""
        if self.y is None:
            xs = np.linspace(self.box[0], self.box[1], 2 * answers.size + 1)[1::2]
            return marks.line(xs, answers, INK, width=2.5)
        cells = _binned(answers, span or self.target_span, len(RAMP)).astype(np.uint8)
        return marks.image(cells, self.box, [(colour, 0.6) for colour in RAMP])

    def layered(self, shading: Mark, points: Sequence[Mark]) -> list[Mark]:
        """Regions lie under the points, but a fitted curve lies over them, or they would hide it."""
        return [*points, shading] if shading["kind"] == "line" else [shading, *points]

    # Points

    def points(
        self,
        rows: Ints,
        *,
        hollow: bool = False,
        size: ArrayLike = 7,
        values: Floats | None = None,
        span: tuple[float, float] | None = None,
    ) -> list[Mark]:
        """Rows by class or by target; or by `values` (one for each of `rows`) across `span`."""
        sizes = np.asarray(size)
        look: Callable[[int], tuple[str, str]]
        if self.scene.classifies and values is None:
            groups, look = self.target[rows], lambda label: (class_colour(label), class_shape(label))
        elif self.y is None and values is None:
            groups, look = np.zeros(len(rows), int), lambda _: (class_colour(0), "circle")
        else:
            numbers = self.target[rows] if values is None else values
            groups = _binned(numbers, span or self.target_span, POINT_COLOURS)
            look = lambda group: (ramp((group + 0.5) / POINT_COLOURS), "circle")  # noqa: E731
        result = []
        outline = PAPER if self.scene.classifies else INK  # a well-fitted point has the colour behind it
        for group in np.unique(groups):
            members, (colour, shape) = groups == group, look(int(group))
            x, y = self.spots[rows[members]].T
            own_size = sizes[members] if sizes.ndim else sizes
            result.append(
                marks.points(x, y, colour, shape=shape, size=own_size, hollow=hollow, outline=outline)
            )
        return result

    def point_size(self) -> float:
        return float(np.interp(len(self.split.train), [30, 300, 1500], [12, 7, 4.5]))

    def data_marks(self) -> list[Mark]:
        """Training rows filled, test rows hollow, and the drawn model's mistakes crossed."""
        train, test = self.scene.scores
        size = self.point_size()
        return [
            *self.points(train.kept, size=size),
            *self.points(test.kept, size=size, hollow=True),
            *self.mistakes(),
        ]

    def mistakes(self) -> list[Mark]:
        if not self.scene.classifies:
            return []
        position = self.scene.position
        wrong = [
            side.kept[side.predictions[position] != self.target[side.kept]] for side in self.scene.scores
        ]
        return [self.crosses(np.concatenate(wrong))]

    def crosses(self, rows: Ints, *, tick: bool = False) -> Mark:
        x, y = self.spots[rows].T
        return marks.crosses(x, y, self.point_size(), tick=tick)

    def rings(self, rows: Ints) -> Mark:
        x, y = self.spots[rows].T
        return marks.rings(x, y, self.point_size() + 8)

    @cached_property
    def query_spot(self) -> tuple[float, float]:
        """With one feature, the query stands at the model's answer, or between the classes."""
        row = self.scene.query_row
        if self.y is not None:
            return row[self.x], row[self.y]
        middle = (self.box[2] + self.box[3]) / 2
        return row[self.x], middle if self.scene.classifies else float(self.scene.model.answer(row[None])[0])

    def query(self) -> list[Mark]:
        """Its handle, on a stage that has one."""
        if not stage_of(self.scene).has_query:
            return []
        whole = (bool(self.ticks[0]), bool(self.ticks[1]))
        name, row, slots = self.scene.t("plane.query"), self.scene.query_cells, (self.x, self.y)
        codes = [[] if slot is None else self.scene.category_cells[slot] for slot in slots]
        # A missing value has no place, so the point waits just outside the plot, where it can be picked up.
        left, right, bottom, top = self.box
        x, y = np.where(np.isnan(self.query_spot), (2 * left - right, 2 * bottom - top), self.query_spot)
        return [marks.handle(x, y, name, sets="q", values=row, slots=slots, whole=whole, codes=codes)]

    # The whole plot

    def legend(self, layers: Sequence[Mark]) -> list[Trace]:
        """The classes or the scale, and whichever of test rows, mistakes and ties the `layers` draw."""
        scene, entries = self.scene, []
        if scene.classifies:
            labels = range(min(len(scene.source.classes), MOST_IN_LEGEND))
            entries = [
                key(scene.class_name(label), class_colour(label), class_shape(label)) for label in labels
            ]
        elif self.y is not None:
            entries = [colour_bar(scene.named(scene.source.target_name), self.target_span, RAMP)]
        held_out = any(mark.get("hollow") and len(mark["x"]) for mark in layers)
        shape = "square" if scene.classifies else "circle"
        entries.append(key(scene.t("plane.test"), MUTED, shape, hollow=True, shown=held_out))
        if any(mark["kind"] == "crosses" for mark in layers):
            entries.append(mistake_key(scene.t("plane.mistake"), layers))
        for regions in (mark for mark in layers if mark.get("edges")):
            entries.append(
                key(scene.t("plane.tie"), TIE, "region", shown=bool(regions["cells"].min() == TIED))
            )
        return entries

    def picture(self, title: str, layers: list[Mark], *, legend: list[Trace] | None = None) -> Picture:
        scene = self.scene
        upright = scene.named(scene.source.target_name) if self.y is None else scene.feature_name(self.y)
        bare: dict[str, Any] = {"showgrid": False, "constrain": "domain"}
        x = axis(scene.feature_name(self.x), self.box[:2], self.ticks[0], **bare)
        y = axis(upright, self.box[2:], self.ticks[1], **bare)
        if self.equal and self.can_scale_equally:
            y["scaleanchor"] = "x"
        traces = self.legend(layers) if legend is None else legend
        return plot(titled(title, *self._caveats()), x, y, traces=traces, marks=layers, zooms="zoom")

    def _caveats(self) -> list[str]:
        scene, said = self.scene, []
        if not scene.flat:
            said.append(scene.t("plane.slice", count=scene.n_features - 2))
        kept = np.concatenate([side.kept for side in scene.scores])
        if len(kept) < len(self.spots):
            said.append(scene.t("plane.thinned", shown=len(kept), rows=len(self.spots)))
        if unplaced := int(np.isnan(self.spots[kept]).any(axis=1).sum()):
            said.append(scene.t("plane.unplaced", count=unplaced))
        return said


def fits_equal_scales(box: Sequence[float]) -> bool:
    return 1 / LONGEST_ASPECT <= (box[1] - box[0]) / (box[3] - box[2]) <= LONGEST_ASPECT


def _squarer(box: Box) -> Box:
    """With more of its shorter side, so that equal scales do not leave the plot a strip."""
    left, right, bottom, top = box
    width, height = right - left, top - bottom
    across, up = (
        max(long / WIDEST_PLANE - short, 0) / 2 for long, short in ((height, width), (width, height))
    )
    return left - across, right + across, bottom - up, top + up


def _binned(values: NDArray[Any], span: tuple[float, float], bins: int) -> Ints:
    return np.array(np.clip((values - span[0]) * (bins / (span[1] - span[0])), 0, bins - 1), np.int64)
