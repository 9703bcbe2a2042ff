"""A table of categories has no plane to cut. Its rows are sorted into one tile per leaf, sized by weight."""

import math
from collections import defaultdict
from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np

from core.arrays import Floats, Ints
from core.fast import walk
from core.trees.single import SingleTree
from core.trees.structure import LEAF, Tree
from pages.tree.focus import Focus
from ui.engine.figures import Picture, marks
from ui.engine.figures.marks import Box, Mark
from ui.engine.figures.palette import INK, MUTED, QUERY
from ui.engine.figures.plot import axis, plot
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.engine.text import titled
from ui.views.plane import PlaneView
from ui.views.tree_diagram import Wording, usual_looks

MOST_NODES = 400
MOST_NUMBERED = 40  # rows
GAP = 0.012  # between the root's branches; deeper ones lie closer
LINE = 0.042  # about the height of a line of text, in a full pane
LETTER = 0.013  # and the width of a Latin letter


def view(scene: Scene[SingleTree]) -> Picture:
    small = scene["view"] not in ("mosaic", "slice")  # it then shares its column with another view
    whole: Tree = scene.model.tree_
    tree = _coarse(whole)
    boxes = _boxes(tree)
    leaves = [node for node in boxes if tree.kind[node] == LEAF]
    plane, wording, looks = PlaneView(scene), Wording(scene, tree), usual_looks(scene, tree)
    train, test = (side.kept for side in scene.scores)
    rows = np.concatenate([train, test])
    rows = rows[np.lexsort((rows, plane.target[rows]))]
    homes = _homes(tree, leaves, scene.split.rows[rows])

    plane.spots = np.full_like(plane.spots, np.nan)
    by_colour, labels = defaultdict(list), []
    for leaf in leaves:
        left, right, bottom, top = boxes[leaf]
        by_colour[looks(leaf).colour].append(boxes[leaf])
        room = 0 if right - left < 0.14 else int((top - bottom) / LINE / (4 if small else 2))
        lines = _captions(wording, leaf, min(room, 4), (right - left) / LETTER / (1.7 if small else 1))
        labels += [marks.label((left + right) / 2, top, text, line=index) for index, text in enumerate(lines)]
        inside = (left, right, bottom, top - len(lines) * LINE * (1.7 if small else 1))
        plane.spots[rows[homes == leaf]] = _grid(inside, int((homes == leaf).sum()))
    if len(rows) <= MOST_NUMBERED and not small:
        numbered = zip(rows[homes >= 0], plane.spots[rows[homes >= 0]], strict=True)
        labels += [marks.label(x, y - 0.015, str(row + 1), line=0) for row, (x, y) in numbered]

    layers = [_outlines(tiles, colour, width=1, fill=0.2) for colour, tiles in by_colour.items()]
    reached = [boxes[node] for node in walk.path(tree, scene.query_row) if node in leaves]
    layers += [_outlines(reached, QUERY, width=3)] * stage_of(scene).has_query
    title = scene.t("rows.mosaic" if tree is whole else "rows.coarse_mosaic", depth=tree.depth[-1])
    if homeless := np.count_nonzero(homes < 0):
        title = titled(title, scene.t("rows.no_tile", count=homeless))
    if scene["view"] in ("node", "grow"):
        node = Focus(scene).node
        inside_node = walk.reach(whole, scene.split.rows[train], node) > 0
        others = plane.spots[train[~inside_node]]
        layers += [
            _outlines([boxes[node]] if node in boxes else [], INK),
            marks.points(others[:, 0], others[:, 1], MUTED, size=4),
            *plane.points(train[inside_node], size=plane.point_size()),
        ]
        title = scene.t("rows.title", node=node)
    else:
        layers += plane.data_marks()
    x, y = (axis("", (-0.01, 1.01), visible=False, fixedrange=True) for _ in range(2))
    legend, margin = [] if small else plane.legend(layers), {"l": 0, "r": 0, "t": 0, "b": 0}
    return plot(title, x, y, traces=legend, marks=[*layers, *labels], margin=margin)


def _coarse(tree: Tree) -> Tree:
    """The deepest cut with no more than `MOST_NODES` that hold rows, but at least the root's test."""
    beyond = np.flatnonzero(tree.weight)[MOST_NODES:]
    return tree.cut(max(int(tree.depth[beyond[0]]) - 1, 1)) if len(beyond) else tree


def _boxes(tree: Tree) -> dict[int, Box]:
    """Each node that holds rows shares its box among its children, along the longer side."""
    boxes: dict[int, Box] = {0: (0, 1, 0, 1)}
    for node in np.flatnonzero((tree.kind != LEAF) & (tree.weight > 0)).tolist():
        left, right, bottom, top = boxes[node]
        children = [child for child in tree.children(node) if tree.weight[child] > 0]
        across = 0.7 * (right - left) >= top - bottom or not node  # captions want wide tiles
        start, length = (left, right - left) if across else (top, bottom - top)
        gap = math.copysign(min(GAP / (1 + tree.depth[node]), abs(length) / len(children) / 10), length)
        length -= gap * (len(children) - 1)
        for child in children:
            end = start + length * tree.weight[child] / tree.weight[node]
            boxes[child] = (start, end, bottom, top) if across else (left, right, end, start)
            start = end + gap
    return boxes


def _homes(tree: Tree, leaves: Sequence[int], rows: Floats) -> Ints:
    """The leaf that takes the largest share of each row; -1 if it ends in a branch that has no tile."""
    homes, largest = np.full(len(rows), -1), np.zeros(len(rows))
    for leaf in leaves:
        shares = walk.reach(tree, rows, leaf)
        homes[shares > largest] = leaf
        largest = np.maximum(largest, shares)
    return homes


def _captions(wording: Wording, leaf: int, room: int, letters: float) -> list[str]:
    """The last tests on the way to a leaf, as many as fit. In a narrow tile, just the values."""
    tree, way = wording.tree, wording.tree.lineage(leaf)[1:]
    shown = way[-room:] if room else []
    for word in (wording.condition, wording.outcome):
        lines = [word(tree.parents[step], step - tree.first_child[tree.parents[step]]) for step in shown]
        if 0 < len(shown) < len(way):
            lines[0] = f"… {lines[0]}"
        if all(_width(line) <= letters for line in lines):
            return lines
    return []


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _grid(box: Box, count: int) -> Floats:
    left, right, bottom, top = box
    across = min(max(round(math.sqrt(count * (right - left) / (top - bottom))), 1), max(count, 1))
    line, column = np.divmod(np.arange(count), across)
    down = max(math.ceil(count / across), 1)
    return np.column_stack(
        [left + (column + 0.5) * (right - left) / across, top - (line + 0.5) * (top - bottom) / down]
    )


def _outlines(boxes: Sequence[Box], colour: str, *, width: float = 2, fill: float = 0) -> Mark:
    sides = np.column_stack([np.reshape(boxes, (-1, 4)), np.full(len(boxes), np.nan)])
    return marks.line(
        sides[:, [0, 1, 1, 0, 0, 4]], sides[:, [2, 2, 3, 3, 2, 4]], colour, width=width, fill=fill
    )
