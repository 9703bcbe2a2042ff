"""Any tree as a diagram that opens at a readable size, and its rules in words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.trees import walk
from core.trees.structure import BINNED, LEAF, ONE_VS_REST, THRESHOLD, Tree
from ui.figures.graph import Node, graph
from ui.figures.palette import TIE, class_colour, ramp
from ui.page import Picture, Table
from ui.params import Picks, write
from ui.scene import Scene
from ui.text import number

NODES = 2**31
OPEN_TIPS = 8  # a diagram opens with about this many leaves and folds
MOST_NODES = 400
DEEPEST_LIT = 24  # the query's path is unfolded this far
MOST_BRANCHES = 30
MOST_IN_SENTENCE = 8
LONGEST_NAME = 24

# Add these to the table of any page with a diagram: the chosen node, and the folds that were opened.
DIAGRAM: Table = {"node": Picks(count=NODES), "open": Picks(count=NODES)}


@dataclass(frozen=True)
class Look:
    """What a node shows besides its question."""

    answer: str  # heads a leaf
    details: Sequence[str]
    colour: str
    strength: float


Looks = Callable[[int], Look]


def class_looks(scene: Scene, tree: Tree, classes: Sequence[int]) -> Looks:
    """Coloured by the majority, with each class's count."""

    def look(node: int) -> Look:
        shares = tree.value[node]
        best = int(shares.argmax())
        counts = [number(round(count, 2)) for count in shares * tree.weight[node]]
        detail = " : ".join(counts) if len(counts) <= 3 else f"{counts[best]} / {number(tree.weight[node])}"
        tied = np.count_nonzero(np.isclose(shares, shares[best], rtol=1e-12)) > 1
        purity = (shares[best] - 1 / len(shares)) / (1 - 1 / len(shares)) if len(shares) > 1 else 1.0
        name = scene.class_name(classes[best])
        if tied:
            return Look(scene.t("diagram.tie", name=name), [detail], TIE, 0.2)
        return Look(name, [detail], class_colour(classes[best]), purity)

    return look


def value_looks(tree: Tree, span: tuple[float, float]) -> Looks:
    """Coloured by the node's value across `span`."""

    def look(node: int) -> Look:
        value = tree.value[node, 0]
        colour = ramp((value - span[0]) / ((span[1] - span[0]) or 1))
        return Look(number(value), [f"n = {number(tree.weight[node])}"], colour, 0.9)

    return look


def usual_looks(scene: Scene, tree: Tree) -> Looks:
    """For a tree that predicts the data's own target."""
    if scene.classifies:
        return class_looks(scene, tree, scene.model.classes_)
    target = scene.split.dataset.target
    return value_looks(tree, (target.min(), target.max()))


class Wording:
    """A tree's tests in words. With `whole`, thresholds have all their digits and names their full length."""

    def __init__(self, scene: Scene, tree: Tree, *, whole: bool = False) -> None:
        self.scene, self.tree, self.whole = scene, tree, whole

    def threshold(self, feature: int, value: float) -> str:
        """The fewest digits that send every row of the data, and the query, the way that the model does."""
        scene = self.scene
        column = scene.remember(
            (scene.split_key, "sorted", feature), lambda: np.sort(scene.split.rows[:, feature])
        )
        query, below = scene.query_row[feature], column.searchsorted(value, "right")
        for digits in range(17 if self.whole else 4, 17):
            text = number(value, digits)
            shown = float(text.replace("−", "-"))
            if column.searchsorted(shown, "right") == below and (query <= shown) == (query <= value):
                return text
        return repr(float(value)).replace("-", "−")

    def clipped(self, name: str) -> str:
        return name if self.whole or len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 9]}…{name[-8:]}"

    def question(self, node: int) -> str:
        """The whole test for a two-way node; for a many-way node, the feature."""
        if self.tree.kind[node] in (THRESHOLD, ONE_VS_REST):
            return self.condition(node, 0)
        return self.clipped(self.scene.feature_name(self.tree.feature[node]))

    def edge(self, node: int, branch: int) -> str:
        if self.tree.kind[node] in (THRESHOLD, ONE_VS_REST):
            return self.scene.t("diagram.no" if branch else "diagram.yes")
        return self._outcome(node, branch).removeprefix("= ").removeprefix("∈ ")

    def condition(self, node: int, branch: int) -> str:
        """What holds for the rows that take this branch."""
        return (
            f"{self.clipped(self.scene.feature_name(self.tree.feature[node]))} {self._outcome(node, branch)}"
        )

    def _outcome(self, node: int, branch: int) -> str:
        kind, feature, threshold = (
            self.tree.kind[node],
            int(self.tree.feature[node]),
            self.tree.threshold[node],
        )
        if kind == THRESHOLD:
            return f"{'>' if branch else '≤'} {self.threshold(feature, threshold)}"
        if kind == ONE_VS_REST:
            return f"{'≠' if branch else '='} {self.clipped(self.scene.value_name(feature, threshold))}"
        if kind != BINNED:
            return f"= {self.clipped(self.scene.value_name(feature, branch))}"
        edges = [self.threshold(feature, edge) for edge in self.tree.bin_edges[feature]]
        if branch in (0, len(edges)):
            return f"> {edges[-1]}" if branch else f"≤ {edges[0]}"
        return f"∈ ({edges[branch - 1]}, {edges[branch]}]"


def path_sentence(scene: Scene, tree: Tree, answer: str) -> str:
    """The query's way from the root to `answer`."""
    path, wording, t = walk.path(tree, scene.query_row), Wording(scene, tree), scene.t

    def step(node: int, child: int) -> str:
        condition = wording.condition(node, child - tree.first_child[node])
        missing = math.isnan(scene.query_row[tree.feature[node]])
        return t("diagram.assumed", condition=condition) if missing else condition

    hidden = max(len(path) - 1 - MOST_IN_SENTENCE, 0)
    places = [
        *range(min(len(path) - 1, MOST_IN_SENTENCE - 1)),
        *([len(path) - 2] * (len(path) > MOST_IN_SENTENCE)),
    ]
    steps = [step(path[place], path[place + 1]) for place in places]
    if hidden:
        steps.insert(-1, t("diagram.more_steps", count=hidden))
    if tree.kind[path[-1]] != LEAF:
        steps.append(t("diagram.no_branch", name=scene.feature_name(tree.feature[path[-1]])))
    if not steps:
        return t("diagram.stump", answer=answer)
    return t("diagram.path", steps=t.listing(steps), answer=answer)


def diagram(
    scene: Scene, tree: Tree, title: str, looks: Looks | None = None, *, tips: int = OPEN_TIPS
) -> Picture:
    """The top of the tree and the query's path, lit. A click chooses a node, or opens a fold."""
    path = walk.path(tree, scene.query_row)
    chosen = [node for node in scene["node"][:1] if node < tree.n_nodes]
    unfolded = {
        *path[:DEEPEST_LIT],
        *scene["open"],
        *(above for node in chosen for above in tree.lineage(node)[:-1]),
    }
    unfolded |= set(range(_top_nodes(tree, tips)))
    nodes, folds = diagram_nodes(Wording(scene, tree), looks or usual_looks(scene, tree), unfolded)

    picks = {node.id: {"node": node.id[1:]} for node in nodes if node.id[1:].isdigit()}
    for node in folds:
        picks[f"n{node}"] |= {"open": write((*scene["open"][-500:], node))}
    lit = [f"n{node}" for node in path[: DEEPEST_LIT + 1]]
    return graph(title, nodes, lit=lit, chosen=f"n{chosen[0]}" if chosen else "", picks=picks)


def _top_nodes(tree: Tree, tips: int) -> int:
    """How many nodes fill the deepest whole levels that end in no more than `tips` branches."""
    count = 1
    for depth in range(1, min(int(tree.depth[-1]), tips) + 1):
        end = int(tree.depth.searchsorted(depth, "right"))
        if 1 + np.maximum(tree.n_children[:end] - 1, 0).sum() > tips:
            break
        count = end
    return count


def diagram_nodes(
    wording: Wording, looks: Looks, unfolded: set[int] | None = None
) -> tuple[list[Node], list[int]]:
    """The nodes to draw, and which of them are folds. Without `unfolded`, the whole tree."""
    tree, t = wording.tree, wording.scene.t
    nodes, folds = [], []
    waiting = [(0, "", "")]
    for node, parent, edge in waiting:
        look, name = looks(node), f"n{node}"
        if tree.kind[node] == LEAF:
            lines, shape = [wording.clipped(look.answer), *look.details], "solid"
        elif unfolded is not None and (node not in unfolded or len(waiting) > MOST_NODES):
            lines, shape = [t("diagram.fold"), *look.details], "dashed"
            folds.append(node)
        else:
            lines, shape = [wording.question(node), *look.details], "rounded"
        nodes.append(Node(name, lines, look.colour, look.strength, parent, edge, shape))
        if shape == "rounded":
            children = list(enumerate(tree.children(node)))
            if unfolded is not None and len(children) > MOST_BRANCHES:
                children = [entry for entry in children if entry[0] < MOST_BRANCHES or entry[1] in unfolded]
                rest = t("diagram.more_branches", count=tree.n_children[node] - len(children))
                nodes.append(Node(f"{name}-rest", [rest], TIE, 0, name, shape="dashed"))
            waiting += [(child, name, wording.edge(node, branch)) for branch, child in children]
    return nodes, folds
