"""CART: split each node in two where impurity falls most, until the nodes are pure.

    gain = I(node) − [n_L · I(left) + n_R · I(right)] / n        I: Gini, entropy or squared error

Every tree of the forests and boosters is grown here too. core/trees/cart_model.py has the estimators.
"""

from core.arrays import Floats
from core.fast.grower import (
    Grower,
    Split,
    divide,
    finished_tree,
    has_waiting,
    highest_gain,
    next_feature,
    next_node,
    shuffle_features,
    split_with,
    start_at_root,
)
from core.fast.packed_trees import Nodes
from core.fast.split_scan import TIE, Draft
from core.kernels import kernel, step


@kernel
def grow_tree(grower: Grower, y: Floats, w: Floats, seed: int) -> Nodes:
    """`y` are class numbers, values or gradients. `w` are weights or hessians, and 0 leaves a row out."""
    # 1. Begin with all the rows in one node
    start_at_root(grower, y, w)
    while has_waiting(grower):
        node = next_node(grower, y, w)
        # 2. Split a node unless it is pure, too small or too deep
        if node.open:
            split = best_split(grower, node, seed)
            if split.line >= 0:
                divide(grower, node, split, y)
    return finished_tree(grower)


@step
def best_split(grower: Grower, node: Draft, seed: int) -> Split:
    """A tie goes to the feature tried first, then to the lowest threshold."""
    # 3. Try every threshold of each feature
    best, to_beat = Split(-1, 0, False), grower.rules.gain_floor
    shuffle_features(grower, node, seed)
    j = next_feature(grower, node)
    while j >= 0:
        gain = highest_gain(grower, node, j)
        # 4. Keep the split that gains most
        if gain > to_beat:
            best = split_with(grower, node, j, gain)
            node.gain, to_beat = gain, gain + TIE * node.spread
        j = next_feature(grower, node)
    return best
