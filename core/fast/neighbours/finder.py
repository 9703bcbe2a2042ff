"""Puts queries into blocks for the search, and shares the blocks among the threads."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.blas import one_blas_thread
from core.columns import UNSEEN
from core.embedding import Embedding
from core.fast.neighbours.boxes import spatial_order
from core.fast.neighbours.lanes import LANES, TILE
from core.fast.neighbours.screen import MAX_CODES, MAX_COORDINATE, Screen
from core.fast.neighbours.search import Search, list_nearest, new_search
from core.fast.neighbours.tree import Tree
from core.lazy import cached_property
from core.minkowski import LARGE_P, Space, distances_of
from core.model import Plane
from core.work import THREADS, checkpoint, in_parallel

# The ways to rule out far rows before the rest are measured. The answers are the same with each.
Shortcut = Literal["boxes", "tree", "screen", None]
Election = Callable[[Search, Floats], None]  # fills in the answers of a search, as (blocks, LANES, outputs)

# When queries spread in more directions than these, an index loses to measuring every row, or to the screen.
_INDEX_DIMENSIONS = 9
_INDEX_DIMENSIONS_BESIDE_SCREEN = 6
_TREE_ROWS, _TREE_QUERIES = 4096, 256  # the fewest for which a tree repays its building
_SIEVED_BLOCKS = 8  # at a time
_BATCH_BYTES = 1 << 23
_NO_CLASSES = np.empty(0, np.int64)


class Blocks(NamedTuple):
    make: Callable[[slice], Floats]  # gives some of them, as (blocks, coordinates, LANES)
    size: int
    shortcut: Shortcut


class Finder:
    """The training rows, ready to be searched.

    Two one-hot categories differ by 1 in two places, so a category is held as two copies of its code, with
    gaps capped at 1. An unseen one differs in one place only, and has NaN as its second copy.
    """

    def __init__(self, embedding: Embedding, rows: Floats, p: float, classes: Ints) -> None:
        """A regressor's rows are all of class 0."""
        self.embedding = embedding
        self.outputs = int(classes.max()) + 1
        self.classes = classes if self.outputs > 1 else _NO_CLASSES
        self.categorical = np.flatnonzero(~embedding.is_numeric)
        self.sources = np.concatenate([np.arange(rows.shape[1]), self.categorical])
        points = embedding.points(rows)
        # A power of two changes no digit, and brings the data to where powers neither overflow nor vanish.
        largest = max(points.max(), -points.min(), min(len(self.categorical), 1))
        self.unit = float(np.ldexp(1.0, 10 - max(int(np.frexp(largest)[1]), -1000)))
        caps = np.where(embedding.is_numeric[self.sources], np.inf, self.unit)
        self.space = Space(self._coordinates(points), caps, float(p))

    def answers(self, rows: Floats, k: int, elect: Election) -> Floats:
        """(rows, outputs)."""
        blocks, places = self._row_blocks(rows, k)
        return self._answers(blocks, k, elect).reshape(-1, self.outputs)[places]

    def nearest(self, rows: Floats, k: int) -> tuple[Ints, Floats, Ints]:
        """Each row's k neighbours and their distances, nearest first; and how many more tie with the k-th."""
        blocks, places = self._row_blocks(rows, k)
        shape = (blocks.size, LANES, k)
        listed, keys, tied_out = np.empty(shape, np.int64), np.empty(shape), np.empty(shape[:2], np.int64)

        def fill(search: Search, batch: slice) -> None:
            list_nearest(search, k, listed[batch], keys[batch], tied_out[batch])

        self._search(blocks, k, _NO_CLASSES, fill)
        neighbours, keys = listed.reshape(-1, k)[places], keys.reshape(-1, k)[places]
        order = np.argsort(keys, axis=1, kind="stable")
        distances = distances_of(np.take_along_axis(keys, order, axis=1), self.space.p) / self.unit
        return np.take_along_axis(neighbours, order, axis=1), distances, tied_out.ravel()[places]

    def plane_answers(self, plane: Plane, k: int, elect: Election) -> Floats:
        """(ys, xs, outputs). Tiles are compact as they come, so only they are ordered, not their cells."""
        across, down = (self._tiled_line(plane, side) for side in (0, 1))
        tile_y, tile_x = np.divmod(np.arange(len(down) * len(across)), len(across))
        order = spatial_order(np.column_stack([tile_x, tile_y]).astype(np.float64), 1)
        follows_y = (self.sources == plane.axes[1])[:, None]
        by_x, by_y = np.tile(across, TILE), np.repeat(down, TILE, axis=2)

        def blocks(batch: slice) -> Floats:
            return np.where(follows_y, by_y[tile_y[order[batch]]], by_x[tile_x[order[batch]]])

        # Boxes round the tiles rule out few rows once the rows are denser than the cells.
        cells = len(order) * LANES
        dense = len(self.sources) == 2 and len(self.space.points) >= max(2 * cells, _TREE_ROWS)
        suits_tree = dense and cells >= _TREE_QUERIES and _is_ordinary(across) and _is_ordinary(down)
        answers = self._answers(Blocks(blocks, len(order), "tree" if suits_tree else "boxes"), k, elect)
        tiles = answers[np.argsort(order)].reshape(len(down), len(across), TILE, -1)
        grid = tiles.swapaxes(1, 2).reshape(len(down) * TILE, len(across) * TILE, -1)
        return np.ascontiguousarray(grid[: len(plane.ys), : len(plane.xs)])

    def _coordinates(self, points: Floats) -> Floats:
        if len(self.categorical):
            codes = points[:, self.categorical]
            points = np.hstack([points, np.where(codes == UNSEEN, np.nan, codes)])
        return np.multiply(points, self.unit, order="C")

    def _tiled_line(self, plane: Plane, side: int) -> Floats:
        """(tiles, coordinates, TILE) along one side of the plane. The last value fills the last tile."""
        values = (plane.xs, plane.ys)[side]
        rows = np.tile(np.asarray(plane.through, np.float64), (-(-len(values) // TILE) * TILE, 1))
        rows[:, plane.axes[side]] = values.take(np.arange(len(rows)), mode="clip")
        line = self._coordinates(self.embedding.points(rows))
        return np.ascontiguousarray(line.reshape(-1, TILE, len(self.sources)).swapaxes(1, 2))

    def _row_blocks(self, rows: Floats, k: int) -> tuple[Blocks, Ints]:
        """The rows in blocks, and where among these each row is."""
        queries = self._coordinates(self.embedding.points(rows))
        shortcut = self._shortcut(queries, k)
        order = spatial_order(queries, LANES) if shortcut in ("boxes", "tree") else np.arange(len(rows))
        members = order.take(np.arange(-(-len(rows) // LANES) * LANES), mode="clip").reshape(-1, LANES)

        def blocks(batch: slice) -> Floats:
            return np.ascontiguousarray(queries[members[batch]].swapaxes(1, 2))

        return Blocks(blocks, len(members), shortcut), np.argsort(order)

    def _shortcut(self, queries: Floats, k: int) -> Shortcut:
        if len(queries) <= 1:
            return "boxes"
        sample = np.nan_to_num(queries[:: 1 + len(queries) // 256])
        spread = np.minimum(np.abs(sample - sample.mean(axis=0)).mean(axis=0), self.space.caps)
        rows, ordinary = len(self.space.points), _is_ordinary(queries)
        screens = rows > LANES * k and self._suits_screen(queries)
        if spread.sum() > spread.max() * (_INDEX_DIMENSIONS_BESIDE_SCREEN if screens else _INDEX_DIMENSIONS):
            return "screen" if screens else None
        return "tree" if ordinary and rows >= _TREE_ROWS and len(queries) >= _TREE_QUERIES else "boxes"

    def _suits_screen(self, queries: Floats) -> bool:
        """Among categories alone, every p that sums its powers orders the rows as p = 2 does."""
        is_numeric, p = self.embedding.is_numeric, self.space.p
        codes = self.space.points[:, len(is_numeric) :]
        fits_bytes = codes.shape[1] <= MAX_CODES and codes.max(initial=0) < MAX_CODES * self.unit
        same_order = p == 2 or (p <= LARGE_P and not is_numeric.any())
        return same_order and fits_bytes and _is_ordinary(queries[:, : len(is_numeric)])

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.space)

    @cached_property
    def _screen(self) -> Screen:
        return Screen(
            self.space.points, np.flatnonzero(self.embedding.is_numeric), self.categorical, self.unit
        )

    def _answers(self, blocks: Blocks, k: int, elect: Election) -> Floats:
        answers = np.empty((blocks.size, LANES, self.outputs))
        self._search(blocks, k, self.classes, lambda search, batch: elect(search, answers[batch]))
        return answers

    def _search(self, blocks: Blocks, k: int, classes: Ints, run: Callable[[Search, slice], None]) -> None:
        make, count, shortcut = blocks
        sieve = self._screen if shortcut == "screen" else self._tree if shortcut == "tree" else None

        def search_batch(batch: slice) -> None:
            queries = make(batch)
            if sieve is None:
                every_row = np.arange(len(self.space.points))
                run(new_search(self.space, queries, every_row, shortcut == "boxes", classes), batch)
            else:
                for index, candidates in enumerate(sieve.candidates(queries, k)):
                    search = new_search(self.space, queries[index : index + 1], candidates, False, classes)
                    run(search, slice(batch.start + index, batch.start + index + 1))

        # Halving as `spatial_order` does keeps each batch a box.
        most = _SIEVED_BLOCKS if sieve else _BATCH_BYTES // (8 * LANES * len(self.sources))
        longest = max(min(most, -(-count // (2 * THREADS))), 2)
        with one_blas_thread():
            in_parallel(search_batch, _halves(0, count, longest) if count else [])
        checkpoint()


def _is_ordinary(coordinates: Floats) -> bool:
    """Neither huge nor NaN."""
    return bool(coordinates.min() > -MAX_COORDINATE and coordinates.max() < MAX_COORDINATE)


def _halves(start: int, end: int, longest: int) -> list[slice]:
    if end - start <= longest:
        return [slice(start, end)]
    middle = (start + end) // 2
    return _halves(start, middle, longest) + _halves(middle, end, longest)
