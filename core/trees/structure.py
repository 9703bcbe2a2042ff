"""The one tree structure: parallel arrays with one entry per node."""

from dataclasses import dataclass

from core.arrays import Floats, Int32s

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
