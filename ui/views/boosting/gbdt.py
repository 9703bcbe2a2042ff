"""GBDT's working: residuals, and the leaf values that they give."""

import numpy as np

from core.boosting.gbdt import GBDTTree
from core.trees import walk
from core.trees.structure import LEAF, Tree
from ui.figures.cards import card, formula, table
from ui.page import Picture
from ui.scene import Scene
from ui.text import exact, number
from ui.views import tree_diagram
from ui.views.boosting import gradient, rounds
from ui.views.boosting.rounds import precise

MOST_LEAVES = 16


def _step(scene: Scene) -> GBDTTree:
    this = gradient.step(scene)
    assert isinstance(this, GBDTTree)
    return this


def sentence(scene: Scene) -> str:
    size = number(np.abs(_step(scene).residuals).mean(), 3)
    return scene.t("sentence", tree=gradient.name(scene), size=size, rate=exact(scene["rate"]))


def _residual(scene: Scene) -> str:
    return scene.t("residual.classes" if scene.classifies else "residual.values", **gradient.facts(scene))


def drawn(scene: Scene) -> tuple[Tree, tree_diagram.Looks]:
    tree = _step(scene).learner.tree_
    return tree, gradient.looks(scene, tree, lambda node: [f"n = {number(tree.weight[node])}"])


def diagram(scene: Scene) -> Picture:
    tree, looks = drawn(scene)
    return tree_diagram.diagram(scene, tree, scene.t("boosting.diagram", tree=gradient.name(scene)), looks)


def _rule(scene: Scene) -> tuple[str, str]:
    """What a leaf divides by, and what it is multiplied by."""
    K = len(scene.model.classes_) if scene.classifies else 0
    return "Σ p(1 − p)" if K else "n", f"{K - 1}/{K} × " if K > 2 else ""


def arithmetic(scene: Scene) -> Picture:
    t, this = scene.t, _step(scene)
    tree, (below, factor) = this.learner.tree_, _rule(scene)
    node = rounds.chosen_node(scene, tree)
    if tree.kind[node] != LEAF and not scene["node"]:
        node = walk.path(tree, scene.query_row)[-1]
    sums = f"{precise(this.numerators[node])} / {precise(this.denominators[node])}"
    worked = f"{factor}Σ r / {below} = {factor}{sums} = {precise(tree.value[node, 0])}"
    which = "node.query" if not scene["node"] else "node.leaf" if tree.kind[node] == LEAF else "node.inner"
    return card(
        t("node.title", tree=gradient.name(scene)),
        gradient.start(scene),
        _residual(scene),
        gradient.sampling(scene),
        t(which, count=round(tree.weight[node])),
        formula(worked),
        *gradient.added(scene),
    )


def leaves(scene: Scene) -> Picture:
    t, this = scene.t, _step(scene)
    tree, wording = this.learner.tree_, tree_diagram.Wording(scene, this.learner.tree_)
    nodes = np.flatnonzero(tree.kind == LEAF).tolist()

    def tests(leaf: int) -> str:
        steps = [(int(tree.parents[node]), node) for node in tree.lineage(leaf)[1:]]
        said = [wording.condition(above, node - tree.first_child[above]) for above, node in steps]
        return t.listing(said) or t("leaves.all")

    values = tree.value[:, 0]
    columns = this.numerators, this.denominators, values, scene["rate"] * values
    body = [[tests(node), *(precise(column[node]) for column in columns)] for node in nodes[:MOST_LEAVES]]
    head = [t("leaves.where"), "Σ r", _rule(scene)[0], t("boosting.leaf"), f"× {exact(scene['rate'])}"]
    cut = t("leaves.first", shown=len(body), count=len(nodes)) if len(body) < len(nodes) else ""
    return card(t("leaves.title", tree=gradient.name(scene)), table(head, body), cut)


def rows(scene: Scene) -> Picture:
    slopes = {scene.t("residual.column"): rounds.bars(_step(scene).residuals)}
    return gradient.rows(scene, slopes, _residual(scene))
