"""Any tree as a diagram that opens at a readable size, and its rules in words."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context

import numpy as np

from core.arrays import Floats, Ints
from core.fast import walk
from core.trees.structure import BINNED, LEAF, ONE_VS_REST, THRESHOLD, Tree
from core.work import checkpoint
from ui.engine.digits import FOUR_DIGITS, Style, settled
from ui.engine.figures import Picture
from ui.engine.figures.graph import Node, Part, graph, marker_weight, uncounted, weight_of
from ui.engine.figures.palette import INK, TIE, class_colour, class_shape, ramp
from ui.engine.params import Picks, write
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting, Table
from ui.engine.sources import COLUMNS
from ui.engine.stages import stage_of
from ui.engine.text import number

NODES = 2**31
OPEN_TIPS = 8  # a diagram opens with about this many leaves and folds
MOST_NODES = 400
MOST_OPENED = 60  # earlier folds shut again
LONGEST_RUN = 10  # more tests than this, passed on the way to a deep node, are drawn as one
MOST_BRANCHES = 30
MOST_COUNTS = 3  # classes that a node counts one by one
MOST_IN_SENTENCE = 8
LONGEST_NAME = 24
COUNT = Style(places=2, decimal=(0, math.inf), padded=False)


def diagram_params(*shaping: str) -> Table:
    """The chosen node and the opened folds, for a page whose `shaping` settings renumber its diagram."""
    depends_on = (*COLUMNS, "extra", *shaping)
    return {
        "node": Setting(Picks(count=NODES), depends_on=depends_on),
        "open": Setting(Picks(count=NODES), role=Role.ASIDE, depends_on=depends_on),
    }


@dataclass(frozen=True)
class Look:
    """What a node shows besides its question."""

    answer: str  # heads a leaf
    details: Sequence[str]
    colour: str
    strength: float
    parts: Sequence[Part] = ()  # its rows; on screen, classes are a bar in the place of the first detail
    rest: str = ""  # the weight of the classes that the bar has no room to count


Looks = Callable[[int], Look]


def tally(weights: Floats, style: Style) -> str:
    """Each class's weight; of many classes, the heaviest / all."""
    if len(weights) > MOST_COUNTS:
        return f"{style(weights.max())} / {style(weights.sum())}"
    listed = weights.tolist()
    return " : ".join(map(style.ranking(listed), listed))


def value_text(value: float, span: tuple[float, float]) -> str:
    """A node's value, with the digits that tell it from others within `span`."""
    return FOUR_DIGITS.among(np.array(span))(settled(value, span[1] - span[0]))


def class_looks(scene: Scene, tree: Tree, classes: Ints, style: Style = COUNT) -> Looks:
    """Coloured by the majority, with each class's count."""
    names = [scene.class_name(label) for label in classes]

    def look(node: int) -> Look:
        shares = tree.value[node]
        best = int(shares.argmax())
        weights = shares * tree.weight[node]
        detail, listed = tally(weights, style), weights.tolist()
        show = style.ranking(listed)
        parts = [
            Part(weight, class_colour(label), class_shape(label), name, show(weight) if weight else "")
            for weight, label, name in zip(listed, classes, names, strict=True)
        ]
        rest = style(weights[uncounted(listed)].sum())
        tied = np.count_nonzero(np.isclose(shares, shares[best], rtol=1e-12)) > 1
        purity = (shares[best] - 1 / len(shares)) / (1 - 1 / len(shares)) if len(shares) > 1 else 1.0
        name = names[best]
        if not tree.weight[node]:  # an empty branch answers as its parent does
            purity = 0.0
        if tied:
            return Look(scene.t("diagram.tie", name=name), [detail], TIE, 0.2, parts, rest)
        return Look(name, [detail], class_colour(classes[best]), purity, parts, rest)

    return look


def value_looks(tree: Tree, span: tuple[float, float]) -> Looks:
    """Coloured by the node's value across `span`."""

    def look(node: int) -> Look:
        value = tree.value[node, 0]
        colour = ramp((value - span[0]) / ((span[1] - span[0]) or 1))
        count = float(tree.weight[node])
        return Look(value_text(value, span), [f"n = {number(count)}"], colour, 0.9, [Part(count, INK)])

    return look


def usual_looks(scene: Scene, tree: Tree) -> Looks:
    """For a tree that predicts the data's own target."""
    if scene.classifies:
        return class_looks(scene, tree, scene.classifier.classes_)
    target = scene.split.dataset.target
    return value_looks(tree, (target.min(), target.max()))


class Wording:
    """A tree's tests in words. With `whole`, names have their full length."""

    def __init__(self, scene: Scene, tree: Tree, *, whole: bool = False) -> None:
        self.scene, self.tree, self.whole = scene, tree, whole
        self._columns: dict[int, Floats] = {}

    def threshold(self, feature: int, value: float) -> str:
        """Enough digits to send every row of the data, and the query, the way that the model does."""
        column, query = self._column(feature), self.scene.query_row[feature]
        below = int(column.searchsorted(value, "right"))
        for text in _roundings(value, beside=column[max(below - 1, 0)]):
            shown = float(text.replace("−", "-"))
            if column.searchsorted(shown, "right") == below and (query <= shown) == (query <= value):
                return text
        return re.sub("^-", "−", write(float(value)))

    def has_gaps(self, feature: int) -> bool:
        return math.isnan(self._column(feature)[-1])

    def _column(self, feature: int) -> Floats:
        """Ascending, with missing values last."""
        if feature not in self._columns:
            key, rows = (self.scene.split_key, "sorted", feature), self.scene.split.rows
            self._columns[feature] = self.scene.remember(key, lambda: np.sort(rows[:, feature]))
        return self._columns[feature]

    def clipped(self, name: str) -> str:
        return name if self.whole or len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 9]}…{name[-8:]}"

    def question(self, node: int) -> str:
        """The whole test for a two-way node; for a many-way node, the feature."""
        if self.tree.kind[node] in (THRESHOLD, ONE_VS_REST):
            return self.condition(node, 0)
        return self.clipped(self.scene.feature_name(self.tree.feature[node]))

    def edge(self, node: int, branch: int) -> str:
        if self.tree.kind[node] in (THRESHOLD, ONE_VS_REST):
            answer = self.scene.t("diagram.no" if branch else "diagram.yes")
            takes_gaps = self.tree.fallback[node] == branch and self.has_gaps(int(self.tree.feature[node]))
            return self.scene.t("diagram.or_missing", answer=answer) if takes_gaps else answer
        return self.outcome(node, branch).removeprefix("= ").removeprefix("∈ ")

    def condition(self, node: int, branch: int) -> str:
        """What holds for the rows that take this branch."""
        return (
            f"{self.clipped(self.scene.feature_name(self.tree.feature[node]))} {self.outcome(node, branch)}"
        )

    def outcome(self, node: int, branch: int) -> str:
        kind, feature, threshold = (
            self.tree.kind[node],
            int(self.tree.feature[node]),
            self.tree.threshold[node],
        )
        if kind == THRESHOLD and threshold == math.inf:
            return self.scene.t("diagram.is_missing" if branch else "diagram.has_value")
        if kind == THRESHOLD:
            return f"{'>' if branch else '≤'} {self.threshold(feature, threshold)}"
        if kind == ONE_VS_REST:
            return f"{'≠' if branch else '='} {self.clipped(self.scene.value_name(feature, threshold))}"
        if kind != BINNED:
            return f"= {self.clipped(self.scene.value_name(feature, branch))}"
        return self.bin(feature, branch)

    def bin(self, feature: int, branch: int) -> str:
        edges = [self.threshold(feature, edge) for edge in self.tree.bin_edges[feature]]
        if branch in (0, len(edges)):
            return f"> {edges[-1]}" if branch else f"≤ {edges[0]}"
        return f"∈ ({edges[branch - 1]}, {edges[branch]}]"


def _roundings(value: float, beside: float) -> Iterator[str]:
    """Ever longer decimals near `value`. One that is short already, such as 20180130.5, comes first."""
    if not settled(value, beside):
        yield "0"
    if (whole := number(value, 13)) == number(value, 10):
        yield whole
    for digits in range(4, 16):
        yield number(value, digits)
        if digits > 4:  # midway between 1.7 and 1.9 lies just below 1.8, and 1.7999 says so
            yield number(float(Context(digits, ROUND_FLOOR).create_decimal(float(value))), digits)


def path_sentence(scene: Scene, tree: Tree, answer: str) -> str:
    """The query's way from the root to `answer`."""
    visited, wording, t = walk.path(tree, scene.query_row), Wording(scene, tree), scene.t
    # The sentence ends where the query first has no single branch to take.
    forks = np.flatnonzero(np.diff(tree.depth[visited]) == 0)
    path = visited[: forks[0]] if len(forks) else visited

    def step(child: int) -> str:
        node = int(tree.parents[child])
        condition = wording.condition(node, child - tree.first_child[node])
        assumed = math.isnan(scene.query_row[tree.feature[node]]) and tree.threshold[node] != math.inf
        return t("diagram.assumed", condition=condition) if assumed else condition

    hidden = len(path) - 1 - MOST_IN_SENTENCE
    if hidden > 0:
        steps = [*map(step, path[1:MOST_IN_SENTENCE]), t("diagram.more_steps", count=hidden), step(path[-1])]
    else:
        steps = list(map(step, path[1:]))
    if tree.kind[path[-1]] != LEAF:
        name = wording.clipped(scene.feature_name(tree.feature[path[-1]]))
        steps.append(t("diagram.blended" if len(forks) else "diagram.no_branch", name=name))
    if not steps:
        return t("diagram.stump", answer=answer)
    return t("diagram.path", steps=t.listing(steps), answer=answer)


def diagram(
    scene: Scene,
    tree: Tree,
    title: str,
    looks: Looks | None = None,
    *,
    tips: int = OPEN_TIPS,
    weighted: bool = False,
) -> Picture:
    """The top of the tree and the query's path, lit. A click chooses a node, and opens or shuts its fold.

    The leaves of a `weighted` tree pile up weight, not rows.
    """
    path = walk.path(tree, scene.query_row) if stage_of(scene).has_query else []
    chosen = [node for node in scene["node"][:1] if node < tree.n_nodes]
    opened = [node for node in scene["open"][-MOST_OPENED:] if node < tree.n_nodes]
    ends = [*chosen, *[node for node in path if tree.kind[node] == LEAF][:tips], *path[-1:]]
    wanted = {*range(_top_nodes(tree, tips)), *opened, *ends}
    wanted |= {int(tree.parents[end]) for end in ends if end}
    nodes, folds = diagram_nodes(Wording(scene, tree), looks or usual_looks(scene, tree), wanted)

    picks: dict[str, dict[str, str | None]]
    picks = {node.id: {"node": node.id[1:]} for node in nodes if node.id[1:].isdigit()}
    for node in folds:
        picks[f"n{node}"]["open"] = write((*opened, node))
    for node in chosen:
        if node in opened:
            shut = tuple(other for other in opened if node not in tree.lineage(other))
            picks[f"n{node}"] = {"node": None, "open": write(shut) or None}
    lit = [name for node in path if (name := f"n{node}") in picks]
    total = weight_of(nodes[0])
    per_marker, note = _marker_key(scene, total, weighted=weighted) if total else (None, "")
    name = f"n{chosen[0]}" if chosen else ""
    return graph(title, nodes, lit=lit, chosen=name, picks=picks, per_marker=per_marker, note=note)


def _marker_key(scene: Scene, total: float, *, weighted: bool) -> tuple[float, str]:
    if weighted:
        weight = marker_weight(total, least=total / 50)
        return weight, scene.t("diagram.marker_weight", weight=number(weight))
    rows = round(marker_weight(total, least=1))
    return rows, scene.t("diagram.marker", count=rows)


def _top_nodes(tree: Tree, tips: int) -> int:
    """How many nodes fill the deepest whole levels that end in no more than `tips` branches.

    A tree that is only a little wider is shown whole, since a fold would save next to nothing.
    """
    if np.count_nonzero(tree.kind == LEAF) <= 1.5 * tips:
        return tree.n_nodes
    count = 1
    for depth in range(1, min(int(tree.depth[-1]), tips) + 1):
        end = int(tree.depth.searchsorted(depth, "right"))
        if 1 + np.maximum(tree.n_children[:end] - 1, 0).sum() > tips:
            break
        count = end
    return count


def _routes(tree: Tree, wanted: set[int]) -> dict[int, list[int]]:
    """Each node that is wanted or leads to one, with those of its children that do."""
    onward: dict[int, list[int]] = {0: []}
    for node in wanted:
        below: list[int] = []
        while node not in onward:
            onward[node], below, node = below, [node], int(tree.parents[node])
        onward[node] += below
    return onward


def diagram_nodes(
    wording: Wording, looks: Looks, wanted: set[int] | None = None
) -> tuple[list[Node], list[int]]:
    """The nodes to draw so that the `wanted` tests show (by default, all), and which of them are folds."""
    tree, t = wording.tree, wording.scene.t
    onward = _routes(tree, wanted or set())
    nodes: list[Node] = []
    folds = []
    waiting = [(0, "", "")]
    for node, parent, edge in waiting:
        checkpoint(None if wanted else len(nodes) / tree.n_nodes)
        look, name, run_end = looks(node), f"n{node}", node
        while wanted and run_end not in wanted and len(onward.get(run_end, ())) == 1:
            run_end = onward[run_end][0]
        if tree.kind[node] == LEAF:
            lines, shape = [wording.clipped(look.answer), *look.details], "solid"
        elif wanted and (node not in onward or len(waiting) > MOST_NODES):
            lines, shape = [t("diagram.fold"), *look.details], "dashed"
        elif (run := int(tree.depth[run_end] - tree.depth[node])) > LONGEST_RUN:
            lines, shape = [f"+ {t('diagram.more_steps', count=run)}", *look.details], "dashed"
            waiting.append((run_end, name, "…"))
        else:
            lines, shape = [wording.question(node), *look.details], "rounded"
        nodes.append(
            Node(name, lines, look.colour, look.strength, parent, edge, shape, look.parts, look.rest)
        )
        if shape == "dashed":
            folds.append(node)
        elif shape == "rounded":
            children = list(enumerate(tree.children(node)))
            if wanted and len(children) > MOST_BRANCHES:
                children = [entry for entry in children if entry[0] < MOST_BRANCHES or entry[1] in onward]
                rest = t("diagram.more_branches", count=tree.n_children[node] - len(children))
                nodes.append(Node(f"{name}-rest", [rest], TIE, 0, name, shape="dashed"))
            waiting += [(child, name, wording.edge(node, branch)) for branch, child in children]
    return nodes, folds
