"""A and B together: what may be compared, and their answers there."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.data.disturb import Disturbance
from core.experiments.overlap import Overlap, overlap, same_task
from core.lazy import cached_property
from core.model import Model
from core.scoring import predictions_of
from ui.engine import sources
from ui.engine.pin import pinned
from ui.engine.scene import Scene
from ui.engine.text import fixed
from ui.views.plane import PlaneView

CELLS = 160  # three pictures share the stage, so each is small


_answers: WeakKeyDictionary[Scene, Floats] = WeakKeyDictionary()


class SmallPlane(PlaneView):
    """The plane of its scene's own model. A frame's views share one pass over it."""

    def answers(self, model: Model, cells: int = CELLS) -> Floats:
        if self.scene not in _answers:
            _answers[self.scene] = super().answers(model, cells)
        return _answers[self.scene]

    def point_size(self) -> float:
        return 0.75 * super().point_size()


class Pair:
    def __init__(self, scene: Scene) -> None:
        self.a, self.b = pinned(scene).shown, scene
        self.key_of_a = (self.a.fit_key, self.a[self.a.page.main])

    @cached_property
    def overlap(self) -> Overlap:
        a, b = self.a, self.b
        # The what-if that removes rows renumbers the rest, so then only the splits' own tables line up.
        renumbered = _what_ifs(a).rare or _what_ifs(b).rare
        tables = (a.split.dataset, b.split.dataset) if renumbered else (a.source, b.source)
        return b.remember((a.split_key, b.split_key, "overlap"), lambda: overlap(*tables, a.split, b.split))

    @property
    def same_test_rows(self) -> bool:
        return len(self.overlap.test) == len(self.a.split.test) == len(self.b.split.test)

    @cached_property
    def same_plane(self) -> bool:
        """Whether both models answer the same question at every point of one plane."""
        a, b = self.a, self.b
        related = a["data"] == b["data"] or sources.is_drawn(a) or sources.is_drawn(b)
        return a.flat and related and _coordinates(a) == _coordinates(b) and same_task(a.source, b.source)

    def predictions(self, rows: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
        """A's and B's, for some of `overlap.rows`."""
        a, b = self.a, self.b
        in_a = self.overlap.in_a[rows]
        of_a = b.remember((self.key_of_a, "predictions", in_a.tobytes()), lambda: _predictions(a, in_a))
        return of_a, _predictions(b, rows)

    def plane_of_a(self) -> PlaneView:
        plane = SmallPlane(self.a)
        if self.same_plane:
            plane.box = PlaneView(self.b).box
        return plane

    def surfaces(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """A's and B's predictions across the plane that they share."""
        plane = self.plane_of_a()
        of_a = self.b.remember((self.key_of_a, "surface", plane.box), lambda: _surface(plane))
        return of_a, _surface(SmallPlane(self.b))


def _what_ifs(scene: Scene) -> Disturbance:
    """Those that made its rows, which a stand-in takes from its page."""
    return scene.split_key[1]


def _coordinates(scene: Scene) -> tuple[object, ...]:
    """All that gives a point of the plane its meaning."""
    by = _what_ifs(scene)
    return scene["x"], scene.split.columns, by.turn, by.unit, by.unit != 1 and by.unit_of


def _predictions(scene: Scene, rows: Ints) -> NDArray[Any]:
    return (
        predictions_of(scene.model, scene.model.answer(scene.split.rows[rows])) if len(rows) else np.empty(0)
    )


def _surface(plane: PlaneView) -> Floats:
    return predictions_of(plane.scene.model, plane.answers(plane.scene.model, CELLS))


def gain_text(scene: Scene, gain: float) -> str:
    """A difference of scores, with its sign; for accuracy, in percentage points."""
    size = fixed(100 * gain, 1) if scene.classifies else fixed(gain)
    return f"+{size}" if gain > 0 else size
