"""Many binary trees packed in one array, and the sum of their leaves over rows or a plane.

Trees are always added in their own order, so a cell of a plane and the same row get the very same float.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, Floats2D, Floats3D, Int32s2D, Ints, Ints2D
from core.fast.integers import signed, unsigned
from core.kernels import kernel, part, step
from core.work import THREADS, in_parallel

if TYPE_CHECKING:  # the processes that compile these kernels do without scikit-learn
    from core.model import Plane

NODE = np.dtype(
    [
        ("threshold", "f8"),  # or the category that goes left
        ("value", "f8"),  # what a leaf adds
        ("feature", "i4"),
        ("jump", "i4"),  # how far ahead the left child is, with the right one after it; 0 for a leaf
        ("output", "i4"),  # the class that a leaf adds its value to
        ("is_category", "?"),
        ("missing_right", "?"),
    ],
    align=True,
)
Node = Annotated[Any, NODE]
Nodes = Annotated[NDArray[Any], NODE]
Grid = tuple[Floats, Floats, int, int, Floats]  # a Plane's xs, ys, two axes and through

_BLOCK = 1024  # rows that go down a tree together
_FEW_NODES = 31  # up to here, testing every row at every node is quicker than following each row
_WORTH_A_THREAD = 30_000  # rows × trees


@dataclass(frozen=True)
class PackedTrees:
    nodes: Nodes
    starts: Ints  # where each tree's root is, and last where the final tree ends

    @classmethod
    def joined(cls, batches: Sequence[tuple[Nodes, Ints]]) -> Self:
        """From batches of (nodes, each tree's node count)."""
        raw = np.concatenate([nodes.view(np.uint8) for nodes, _ in batches])  # far quicker than by field
        return cls(raw.view(NODE), np.cumsum(np.concatenate([[0], *(sizes for _, sizes in batches)])))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def between(self, first: int, last: int) -> "PackedTrees":
        return PackedTrees(self.nodes, self.starts[first : last + 1])

    def leaves(self, rows: Floats) -> Ints:
        """(trees, rows): the leaf that each row reaches in each tree, as an index of `nodes`."""
        out = np.empty((len(self), len(rows)), np.int64)
        _leaves(*self.arrays(), np.require(rows, np.float64, ("C", "W")), out)
        return out

    def sums(self, rows: Floats, start: Floats, counts: Sequence[int]) -> Floats:
        """(outputs, counts, rows): `start` plus the leaves of the first `count` trees, counts ascending."""
        rows, stages = (
            np.require(rows, np.float64, ("C", "W")),
            np.minimum(np.array(counts, np.int64), len(self)),
        )
        out = np.empty((len(start), len(stages), len(rows)))
        trees, start = self.arrays(), start.copy()
        size = max(min(-(-len(rows) // THREADS), 4 * _BLOCK), _WORTH_A_THREAD // max(len(self), 1), 1)

        def task(first: int) -> None:
            _sums(*trees, rows[first : first + size], start, stages, first, out)

        in_parallel(task, range(0, len(rows), size))
        return out

    def plane_sums(self, plane: "Plane", start: Floats) -> Floats:
        """(outputs, ys, xs): `sums` of all trees in every cell."""
        out = np.empty((len(start), len(plane.ys), len(plane.xs)))
        out[:] = start[:, None, None]
        trees, grid = self.arrays(), as_grid(plane)
        bands = np.linspace(0, len(plane.ys), 1 + (THREADS if len(self) > 8 else 1)).astype(int).tolist()
        in_parallel(lambda i: _paint(*trees, grid, bands[i], bands[i + 1], out), range(len(bands) - 1))
        return out

    def arrays(self) -> tuple[Nodes, Ints]:
        """For kernels. Read-only arrays, as a model loaded from a file has, would compile them again."""
        return np.require(self.nodes, requirements="W"), np.require(self.starts, requirements="W")


def as_grid(plane: "Plane") -> Grid:
    xs, ys, through = (np.array(values, np.float64) for values in (plane.xs, plane.ys, plane.through))
    return xs, ys, int(plane.axes[0]), int(plane.axes[1]), through


@step
def _is_right(x: float, threshold: float, is_category: bool, missing_right: bool) -> bool:
    return bool((x > threshold) | (is_category & (x < threshold)) | (missing_right & np.isnan(x)))


@step
def goes_right(node: Node, x: float) -> bool:
    return _is_right(x, node.threshold, node.is_category, node.missing_right)


@part
def descend(tree: Nodes, rows: Floats2D, moving: Ints, count: int, leaves: Ints) -> None:
    """Find the leaf of each of the first `count` rows listed in `moving`.

    They step down a level together, so the processor overlaps their look-ups and has no branch to guess.
    """
    for i in range(count):
        leaves[unsigned(moving[i])] = 0
    while count:
        still = 0
        for i in range(count):
            row = unsigned(moving[i])
            node = tree[unsigned(leaves[row])]
            reached = leaves[row] + node.jump + goes_right(node, rows[row, unsigned(node.feature)])
            leaves[row], moving[unsigned(still)] = reached, row
            still += node.jump != 0  # asking the node just reached would wait for memory
        count = still


@part
def _sift(tree: Nodes, rows: Floats2D, columns: Floats2D, copied: Ints, leaves: Ints) -> None:
    """Find each row's leaf a node at a time, which the processor does for several rows at once.

    That needs a feature's values side by side, so they are `copied` to `columns` when first tested.
    """
    for row in range(len(rows)):
        leaves[row] = 0
    for index in range(len(tree)):
        node = tree[index]
        if not node.jump:
            continue
        feature, left = unsigned(node.feature), index + node.jump
        threshold, is_category, missing_right = node.threshold, node.is_category, node.missing_right
        if not copied[feature]:
            copied[feature] = 1
            for row in range(len(rows)):
                columns[feature, row] = rows[row, feature]
        for row in range(len(rows)):
            child = left + _is_right(columns[feature, row], threshold, is_category, missing_right)
            leaves[row] += (child - index) & -signed(leaves[row] == index)


@kernel
def _leaves(nodes: Nodes, starts: Ints, rows: Floats2D, out: Ints2D) -> None:
    moving = np.empty(len(rows), np.int64)
    for tree in range(len(starts) - 1):
        for row in range(len(rows)):
            moving[row] = row
        descend(nodes[starts[tree] :], rows, moving, len(rows), out[tree])
        for row in range(len(rows)):
            out[tree, row] += starts[tree]


@kernel
def _sums(
    nodes: Nodes, starts: Ints, rows: Floats2D, start: Floats, stages: Ints, offset: int, out: Floats3D
) -> None:
    moving, leaves = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64)
    columns, copied = np.empty((rows.shape[1], min(len(rows), _BLOCK))), np.empty(rows.shape[1], np.int64)
    for first in range(0, len(rows), _BLOCK):
        block, added = rows[first : first + _BLOCK], 0
        for feature in range(len(copied)):
            copied[feature] = 0
        for stage in range(len(stages)):
            for output in range(len(start)):
                for row in range(offset + first, offset + first + len(block)):
                    out[output, stage, unsigned(row)] = (
                        out[output, stage - 1, unsigned(row)] if stage else start[output]
                    )
            while added < stages[stage]:
                tree = nodes[starts[added] : starts[added + 1]]
                if len(tree) <= _FEW_NODES:
                    _sift(tree, block, columns, copied, leaves)
                else:
                    for row in range(len(block)):
                        moving[row] = row
                    descend(tree, block, moving, len(block), leaves)
                for row in range(len(block)):
                    leaf = tree[unsigned(leaves[row])]
                    out[unsigned(leaf.output), stage, unsigned(offset + first + row)] += leaf.value
                added += 1


@step
def _first_above(ticks: Floats, low: int, high: int, threshold: float) -> int:
    while low < high:
        middle = (low + high) >> 1
        above = ticks[unsigned(middle)] > threshold
        low, high = low if above else middle + 1, middle if above else high
    return low


@step
def _put(boxes: Int32s2D, count: int, node: int, left: int, right: int, bottom: int, top: int) -> int:
    if left >= right or bottom >= top:
        return count
    box = boxes[unsigned(count)]
    box[0], box[1], box[2], box[3], box[4] = node, left, right, bottom, top
    return count + 1


@part
def leaf_boxes(
    nodes: Nodes, root: int, grid: Grid, bottom: int, top: int, pending: Int32s2D, out: Int32s2D
) -> int:
    """Tile lines [bottom, top) of the grid with one tree's (leaf, left, right, bottom, top); give the count.

    No two boxes overlap, so `pending` and `out` need at most one line per cell.
    """
    xs, ys, x_axis, y_axis, through = grid
    found, waiting = 0, _put(pending, 0, root, 0, len(xs), bottom, top)
    while waiting:
        waiting -= 1
        box = pending[unsigned(waiting)]
        index, left, right = signed(box[0]), signed(box[1]), signed(box[2])
        bottom, top = signed(box[3]), signed(box[4])
        while nodes[index].jump and nodes[index].feature != x_axis and nodes[index].feature != y_axis:
            index += nodes[index].jump + goes_right(nodes[index], through[nodes[index].feature])
        node = nodes[index]
        if not node.jump:
            found = _put(out, found, index, left, right, bottom, top)
            continue
        ticks, low, high = (ys, bottom, top) if node.feature == y_axis else (xs, left, right)
        # Cells [begin, end) go left: all those up to a threshold, or the one that is the category.
        begin, end = low, _first_above(ticks, low, high, node.threshold)
        if node.is_category:
            begin = end - (end > low and ticks[end - 1] == node.threshold)
        child = index + node.jump
        for onto, first, last in ((child + 1, low, begin), (child, begin, end), (child + 1, end, high)):
            if node.feature == y_axis:
                waiting = _put(pending, waiting, onto, left, right, first, last)
            else:
                waiting = _put(pending, waiting, onto, first, last, bottom, top)
    return found


@kernel
def _paint(nodes: Nodes, starts: Ints, grid: Grid, bottom: int, top: int, out: Floats3D) -> None:
    boxes = np.empty((2, (top - bottom) * out.shape[2], 5), np.int32)
    for tree in range(len(starts) - 1):
        for i in range(leaf_boxes(nodes, starts[tree], grid, bottom, top, boxes[0], boxes[1])):
            leaf, left, right = nodes[boxes[1, i, 0]], unsigned(boxes[1, i, 1]), unsigned(boxes[1, i, 2])
            output, value = unsigned(leaf.output), leaf.value
            for y in range(unsigned(boxes[1, i, 3]), unsigned(boxes[1, i, 4])):
                for x in range(left, right):
                    out[output, y, x] += value
