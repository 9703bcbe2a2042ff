"""Cost-complexity pruning: the smallest subtree that minimises R(T) + α·leaves.

R(T) is the leaves' impurity, each weighted by its share of the rows. A split is worth keeping while
α < (R(node) − R(its branch)) / (its leaves − 1).
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Int32s, Int32s2D
from core.fast.split_scan import TIE
from core.kernels import kernel, step
from core.trees.structure import LEAF, Tree


@dataclass(frozen=True)
class PruningPath:
    """One line per distinct subtree, from the whole tree (α = 0) to the root alone."""

    ccp_alphas: Floats  # the least α that gives it
    impurities: Floats  # its R(T)
    n_leaves: Int32s


def prune(tree: Tree, alpha: float) -> Tree:
    return tree.collapse(_pruned_at(collapse_alphas(tree), alpha)) if alpha > 0 else tree


def collapse_alphas(tree: Tree) -> Floats:
    """Per node, the α at which its branch, pruned as far as that α asks, becomes one leaf. 0 for a leaf."""
    return _weakest_links(tree)[0]


def pruning_path(tree: Tree) -> PruningPath:
    alphas, removed = _weakest_links(tree)
    links = np.flatnonzero(removed)
    links = links[alphas[links].argsort()]
    alphas, removed = alphas[links], removed[links]
    last_of_ties = np.append(~_pruned_at(alphas[1:], alphas[:-1]), True)[: len(links)]
    leaves = tree.kind == LEAF
    return PruningPath(
        # α = 0 means no pruning, so splits that gain nothing go at the first α above it.
        ccp_alphas=np.append(0.0, np.maximum(alphas[last_of_ties], np.finfo(float).tiny)),
        impurities=_risks(tree)[leaves].sum() + np.append(0.0, np.cumsum(alphas * removed)[last_of_ties]),
        n_leaves=leaves.sum() - np.append(0, np.cumsum(removed)[last_of_ties]),
    )


def _pruned_at(alphas: Floats, alpha: float | Floats) -> Bools:
    return alphas <= alpha * (1 + 100 * TIE)


def _risks(tree: Tree) -> Floats:
    risks: Floats = tree.impurity * tree.weight / tree.weight[0]
    return risks


def _weakest_links(tree: Tree) -> tuple[Floats, Int32s]:
    """Each node's α, and the leaves that go when it collapses (0 if an ancestor collapses no later)."""
    alphas, removed = np.zeros(tree.n_nodes), np.zeros(tree.n_nodes, np.int32)
    heaps = np.full((3, tree.n_nodes), -1, np.int32)
    _find_links(tree.first_child.copy(), _risks(tree), heaps, alphas, removed)
    return alphas, removed


@kernel
def _find_links(first_child: Int32s, risks: Floats, heaps: Int32s2D, alphas: Floats, removed: Int32s) -> None:
    """From the leaves up: a node takes in the links below it, strongest first, while they outlast it."""
    strongest = heaps[2]  # per node, the top of a heap of the links in its branch
    for node in range(len(risks) - 1, -1, -1):
        child = first_child[node]
        if child < 0:
            continue
        saving, leaves = risks[node] - risks[child] - risks[child + 1], 1
        if saving <= TIE * risks[node]:
            saving = 0.0
        link = _merge(strongest[child], strongest[child + 1], heaps, alphas)
        while link >= 0 and alphas[link] >= saving / leaves:
            saving += alphas[link] * removed[link]
            leaves += removed[link]
            removed[link] = 0
            link = _merge(heaps[0, link], heaps[1, link], heaps, alphas)
        alphas[node], removed[node] = saving / leaves, leaves
        heaps[0, node], strongest[node] = link, node


@step
def _merge(one: int, other: int, heaps: Int32s2D, alphas: Floats) -> int:
    """Join two skew heaps, greatest α on top. heaps[0] and heaps[1] hold each entry's two branches."""
    top = tail = -1
    while one >= 0 or other >= 0:
        if one < 0 or (other >= 0 and alphas[other] > alphas[one]):
            one, other = other, one
        if tail < 0:
            top = one
        else:
            heaps[0, tail] = one
        if other < 0:
            break
        tail, one = one, heaps[1, one]
        heaps[1, tail] = heaps[0, tail]
    return top
