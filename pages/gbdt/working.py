"""GBDT's working: residuals, and the leaf values that they give."""

import numpy as np

from core.fast import walk
from core.gbdt import GBDT, GBDTTree, gbdt, newton_step
from core.trees.structure import LEAF, Tree
from pages.boosting import gradient, rounds
from pages.boosting.followed import Followed
from pages.boosting.rounds import precise
from ui.engine.digits import Style
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, formula, table
from ui.engine.page import Listing
from ui.engine.scene import Scene
from ui.engine.text import exact, number
from ui.engine.typeset import stacked
from ui.views import tree_diagram
from ui.views.tree_rules import tests_to

MOST_LEAVES = 16


def _step(scene: Scene[GBDT]) -> GBDTTree:
    this = gradient.step(scene)
    assert isinstance(this, GBDTTree)
    return this


def sentence(scene: Scene[GBDT]) -> str:
    size = number(np.abs(_step(scene).residuals).mean(), 3)
    return scene.t("sentence", tree=gradient.name(scene), size=size, rate=exact(scene["rate"]))


def _residual(scene: Scene[GBDT]) -> str:
    return scene.t("residual.classes" if scene.classifies else "residual.values", **gradient.facts(scene))


def drawn(scene: Scene[GBDT]) -> tuple[Tree, tree_diagram.Looks]:
    tree = _step(scene).learner.tree_
    return tree, gradient.looks(scene, tree, lambda node: [f"n = {number(tree.weight[node])}"])


def diagram(scene: Scene[GBDT]) -> Picture:
    tree, looks = drawn(scene)
    return tree_diagram.diagram(scene, tree, scene.t("boosting.diagram", tree=gradient.name(scene)), looks)


def _rule(scene: Scene[GBDT]) -> tuple[str, str]:
    """What a leaf divides by, and what it is multiplied by."""
    K = len(scene.classifier.classes_) if scene.classifies else 0
    return "Σ p(1 − p)" if K else "n", f"{K - 1}/{K} × " if K > 2 else ""


def _has_no_step(this: GBDTTree, node: int) -> bool:
    """Whether the curvature is so near 0 that nothing can be divided by it."""
    return not newton_step(1.0, this.denominators[node], 2)


def _quotient(this: GBDTTree, node: int) -> Style:
    """For a node's two sums."""
    above, below = this.numerators[node], this.denominators[node]
    return precise.enough(lambda r: this.factor * r(above) / r(below), this.learner.tree_.value[node, 0])


def _worked(scene: Scene[GBDT], this: GBDTTree, node: int) -> str | Picture:
    if _has_no_step(this, node):
        return scene.t("node.no_step")
    (below, factor), show = _rule(scene), _quotient(this, node)
    above = (show.term if factor else show)(this.numerators[node])
    value = precise(this.learner.tree_.value[node, 0])
    return formula(
        stacked(f"{factor}Σ r / {below} = {factor}{above} / {show(this.denominators[node])} = {value}")
    )


def arithmetic(scene: Scene[GBDT]) -> Picture:
    t, this = scene.t, _step(scene)
    tree = this.learner.tree_
    node = rounds.chosen_node(scene, tree)
    if tree.kind[node] != LEAF and not scene["node"]:
        node = walk.path(tree, scene.query_row)[-1]
    which = "node.query" if not scene["node"] else "node.leaf" if tree.kind[node] == LEAF else "node.inner"
    return card(
        t("node.title", tree=gradient.name(scene)),
        gradient.start(scene),
        _residual(scene),
        gradient.sampling(scene),
        t(which, count=round(tree.weight[node])),
        _worked(scene, this, node),
        *gradient.added(scene),
    )


def leaves(scene: Scene[GBDT]) -> Picture:
    t, this = scene.t, _step(scene)
    tree, wording = this.learner.tree_, tree_diagram.Wording(scene, this.learner.tree_)
    nodes = np.flatnonzero(tree.kind == LEAF).tolist()

    def line(leaf: int) -> list[str]:
        value, show = tree.value[leaf, 0], precise if _has_no_step(this, leaf) else _quotient(this, leaf)
        sums = show(this.numerators[leaf]), show(this.denominators[leaf])
        return [
            tests_to(wording, leaf) or t("leaves.all"),
            *sums,
            precise(value),
            precise(scene["rate"] * value),
        ]

    body = list(map(line, nodes[:MOST_LEAVES]))
    stepless = t("leaves.no_step") if any(_has_no_step(this, leaf) for leaf in nodes[:MOST_LEAVES]) else ""
    head = [t("leaves.where"), "Σ r", _rule(scene)[0], t("boosting.leaf"), f"× {exact(scene['rate'])}"]
    cut = t("leaves.first", shown=len(body), count=len(nodes)) if len(body) < len(nodes) else ""
    return card(t("leaves.title", tree=gradient.name(scene)), table(head, body), stepless, cut)


def rows(scene: Scene[GBDT]) -> Picture:
    slopes = {scene.t("residual.column"): rounds.bars(_step(scene).residuals)}
    return gradient.rows(scene, slopes, _residual(scene))


def listing(scene: Scene[GBDT]) -> Listing:
    row = Followed(scene)
    assert isinstance(row.step, GBDTTree)
    numbers = row.numbers() | {"r =": f"r = {precise(row.residual)}"}
    line = "newton_leaves(" if scene.classifies else "leaf ="
    numbers[line] = scene.t("code.leaf", value=precise(row.value))
    return Listing("gbdt", (gbdt,), numbers, row.caption)
