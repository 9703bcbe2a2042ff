"""The one tree structure: parallel arrays with one entry per node."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Int32s, Ints
from core.lazy import cached_property

# How a node sends a row on to its children.
LEAF = 0
THRESHOLD = 1  # child 0 if x <= threshold, else child 1
ONE_VS_REST = 2  # child 0 if x is the category whose code is `threshold`, else child 1
PER_CATEGORY = 3  # child i for the category whose code is i
BINNED = 4  # child i for the i-th interval between this feature's `bin_edges`, each closed on the right

# What `fallback` holds when it is not the index of a child.
SPREAD = -1  # follow every child, in proportion to its training weight
STOP = -2  # answer with this node's own value


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered breadth first, so siblings are adjacent and a shallower tree is a prefix."""

    kind: Int32s
    feature: Int32s
    threshold: Floats
    first_child: Int32s
    n_children: Int32s
    fallback: Int32s  # where a missing value goes, and a category that has no branch
    depth: Int32s
    weight: Floats  # training rows that reach the node, counted by their weights
    impurity: Floats
    value: Floats  # (nodes, outputs): class shares, or the one number that the node would answer
    bin_edges: tuple[Floats, ...] = ()  # per feature, for BINNED nodes

    @property
    def n_nodes(self) -> int:
        return len(self.kind)

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.n_children[node]))

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent; -1 for the root."""
        return np.concatenate([[-1], np.repeat(np.arange(self.n_nodes), self.n_children)])

    @cached_property
    def padded_edges(self) -> Floats:
        """`bin_edges` as one row per feature, filled up with infinity."""
        edges = np.full((len(self.bin_edges), max(map(len, self.bin_edges), default=0) + 1), np.inf)
        for padded, own in zip(edges, self.bin_edges, strict=True):
            padded[: len(own)] = own
        return edges

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        nodes = [node]
        while nodes[-1] > 0:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]

    def cut(self, depth: int) -> "Tree":
        """The tree with no node below `depth`."""
        if depth >= self.depth[-1]:
            return self
        return self._keeping(self.depth <= depth, self.depth == depth)

    def first_splits(self, count: int) -> "Tree":
        """The tree after `count` splits, made breadth first. Its nodes keep their numbers."""
        return self.collapse(np.cumsum(self.kind != LEAF) > count)

    def collapse(self, leaves: Bools) -> "Tree":
        """The tree in which the marked nodes are leaves. What hung below them goes; the rest close ranks."""
        return self._keeping(self.survivors(leaves), leaves)

    def survivors(self, leaves: Bools) -> Bools:
        """The nodes that `collapse(leaves)` keeps: those with no marked ancestor."""
        ancestor = np.maximum(self.parents, 0)
        gone = leaves[ancestor]
        gone[0] = False
        # Each pass looks twice as far up, so a deep tree takes few.
        for _ in range(int(self.depth[-1]).bit_length()):
            gone |= gone[ancestor]
            ancestor = ancestor[ancestor]
        return ~gone

    def _keeping(self, kept: Bools, leaves: Bools) -> "Tree":
        splits = (~leaves & (self.kind != LEAF))[kept]
        n_children = np.where(splits, self.n_children[kept], 0)
        return Tree(
            kind=np.where(splits, self.kind[kept], LEAF),
            feature=np.where(splits, self.feature[kept], -1),
            threshold=np.where(splits, self.threshold[kept], np.nan),
            first_child=np.where(splits, 1 + np.cumsum(n_children, dtype=np.int32) - n_children, -1),
            n_children=n_children,
            fallback=np.where(splits, self.fallback[kept], STOP),
            depth=self.depth[kept],
            weight=self.weight[kept],
            impurity=self.impurity[kept],
            value=self.value[kept],
            bin_edges=self.bin_edges,
        )
