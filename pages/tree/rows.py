"""The data beside the tree, with the chosen node's rows lit."""

import numpy as np

from core.arrays import Ints
from core.fast import walk
from core.trees.single import SingleTree
from core.trees.structure import BINNED, THRESHOLD
from pages.tree import mosaic, node
from pages.tree.focus import Focus, all_categories
from ui.engine.figures import Picture, marks
from ui.engine.figures.marks import Box, Mark
from ui.engine.figures.palette import INK, MUTED
from ui.engine.figures.plot import axis, plot
from ui.engine.scene import Scene
from ui.views import boundary
from ui.views.plane import PlaneView

AT_A_NODE = ("node", "grow")  # the stages that look into one node


def view(scene: Scene[SingleTree]) -> Picture:
    stage = scene["view"]
    if all_categories(scene) and stage != "slice":
        return mosaic.view(scene)
    if stage not in AT_A_NODE:
        return boundary.view(scene)
    focus = Focus(scene)
    plane = PlaneView(scene if scene.flat else _facing(focus))
    region = _region(focus, plane)
    layers = [*_lit(focus, plane), *_threshold(focus, plane, region)]
    title = scene.t("rows.title", node=focus.node)
    if not scene.flat:  # a slice's colours would contradict the points, so there are none
        assert plane.y is not None
        x = axis(scene.feature_name(plane.x), plane.box[:2], plane.ticks[0], showgrid=False)
        y = axis(scene.feature_name(plane.y), plane.box[2:], plane.ticks[1], showgrid=False)
        return plot(title, x, y, marks=layers)
    left, right, bottom, top = region
    outline = marks.line([left, right, right, left, left], [bottom, bottom, top, top, bottom], INK)
    return plane.picture(title, [plane.shading(scene.model), outline, *layers, *plane.query()], legend=[])


def _facing(focus: Focus) -> Scene[SingleTree]:
    """The feature in hand goes across; up is the last other one that was tested on the way here."""
    scene, tree = focus.scene, focus.tree
    tested = tree.feature[tree.lineage(focus.node)[-2::-1]].tolist()
    up = next(other for other in (*tested, int(scene["y"]), int(scene["x"])) if other != focus.feature)
    return scene.but(x=focus.feature, y=up, zoom=None)


def _lit(focus: Focus, plane: PlaneView) -> list[Mark]:
    kept: Ints = focus.scene.scores[0].kept
    shares = walk.reach(focus.tree, plane.split.rows[kept], focus.node)
    x, y = plane.spots[kept[shares == 0]].T
    sizes = (
        0.8 * plane.point_size() * np.sqrt(np.maximum(shares[shares > 0], 0.3))
    )  # a fraction of a row is smaller
    return [marks.points(x, y, MUTED, size=3), *plane.points(kept[shares > 0], size=sizes)]


def _region(focus: Focus, plane: PlaneView) -> Box:
    """The part of the plane that the numeric tests above the node leave to it."""
    tree, limits = focus.tree, np.array(plane.box).reshape(2, 2)
    for child in tree.lineage(focus.node)[1:]:
        parent = tree.parents[child]
        feature, branch = tree.feature[parent], child - tree.first_child[parent]
        if feature in (plane.x, plane.y) and tree.kind[parent] in (THRESHOLD, BINNED):
            inner = tree.bin_edges[feature] if tree.kind[parent] == BINNED else [tree.threshold[parent]]
            low, high = [-np.inf, *inner, np.inf][branch : branch + 2]
            side = int(feature != plane.x)
            limits[side] = np.clip([low, high], *limits[side])
    left, right, bottom, top = limits.ravel().tolist()
    return left, right, bottom, top


def _threshold(focus: Focus, plane: PlaneView, region: Box) -> list[Mark]:
    if focus.cut is None:
        return []
    cut, (left, right, bottom, top) = focus.cut[0], region
    side = int(focus.feature != plane.x)
    xs, ys = ([left, right], [cut, cut]) if side else ([cut, cut], [bottom, top])
    spot = (0.1 * xs[0] + 0.9 * xs[1], cut) if side else (cut, 0.1 * ys[0] + 0.9 * ys[1])
    return [marks.line(xs, ys, node.TRIAL, dashed=True), node.handle(focus, *spot, side=side)]
