"""The decision boundary, or the fitted curve or surface, under the data."""

from collections.abc import Sequence

from ui.engine.figures import Picture
from ui.engine.figures.cards import tile
from ui.engine.figures.marks import Mark
from ui.engine.scene import Scene
from ui.engine.text import titled
from ui.views.plane import PlaneView


def view(scene: Scene) -> Picture:
    plane = PlaneView(scene)
    return with_marks(plane, plane.query())


def with_marks(plane: PlaneView, extra: Sequence[Mark], *, note: str = "") -> Picture:
    """The boundary, with a page's own marks on top."""
    scene = plane.scene
    title = scene.t("plane.boundary" if scene.classifies else "plane.fit")
    layers = [*plane.layered(_shading(plane), plane.data_marks()), *extra]
    return plane.picture(titled(title, note), layers)


def _shading(plane: PlaneView) -> Mark:
    """Kept, so that dragging the query over a flat picture costs no surface."""
    scene = plane.scene
    through = b"" if scene.flat else scene.query_row.tobytes()
    place = (scene[scene.page.main], plane.x, plane.y, plane.box, through)
    return scene.remember((scene.fit_key, "shading", place), lambda: plane.shading(scene.model))


def thumbnail(scene: Scene, caption: str = "") -> Picture:
    plane = PlaneView(scene)
    points = plane.points(scene.scores[0].kept, size=4.5)
    return tile(caption, plane.box, plane.layered(plane.shading(scene.model), points))
