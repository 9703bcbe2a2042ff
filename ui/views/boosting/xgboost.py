"""XGBoost's working: G, H, gain and weight at a node, and what λ, γ and the minimum child weight remove."""

from dataclasses import replace

import numpy as np

from core.boosting.xgboost import XGBoostTree
from core.trees.structure import LEAF, Tree
from core.trees.working import NodeWorking
from ui.figures.cards import card, formula
from ui.figures.palette import TIE
from ui.page import Picture
from ui.scene import Scene
from ui.text import exact, number, percent
from ui.views import tree_diagram
from ui.views.boosting import gradient, rounds
from ui.views.boosting.rounds import precise, term


def _step(scene: Scene) -> XGBoostTree:
    this = gradient.step(scene)
    assert isinstance(this, XGBoostTree)
    return this


def sentence(scene: Scene) -> str:
    this, name = _step(scene), gradient.name(scene)
    kept, pruned = this.learner.get_n_leaves() - 1, int(this.pruned.sum())
    if pruned:
        return scene.t(
            "sentence.pruned", tree=name, pruned=pruned, grown=kept + pruned, gamma=exact(scene["gamma"])
        )
    if not kept:
        return scene.t("sentence.leaf", tree=name)
    return scene.t("sentence.splits", tree=name, count=kept, gain=number(this.gains[0], 3))


def _slopes(scene: Scene) -> str:
    kind = "values" if not scene.classifies else "many" if scene.param("class").applies else "two"
    return scene.t(f"slopes.{kind}", **gradient.facts(scene))


def _details(scene: Scene, this: XGBoostTree, node: int, *, splits: bool) -> list[str]:
    sums = [f"G = {number(this.G[node], 3)}", f"H = {number(this.H[node], 3)}"]
    return [*sums, scene.t("tree.gain", gain=number(this.gains[node], 3))] if splits else sums


def drawn(scene: Scene) -> tuple[Tree, tree_diagram.Looks]:
    this = _step(scene)
    tree = this.learner.tree_
    return tree, gradient.looks(
        scene, tree, lambda node: _details(scene, this, this.kept[node], splits=tree.kind[node] != LEAF)
    )


def diagram(scene: Scene) -> Picture:
    tree, looks = drawn(scene)
    title = scene.t("boosting.diagram", tree=gradient.name(scene))
    return tree_diagram.diagram(scene, tree, title, looks)


def unpruned_diagram(scene: Scene) -> Picture:
    """The tree as it was grown, with what γ then cut away left blank."""
    this = _step(scene)
    tree, kept = this.unpruned.tree_, set(this.kept.tolist())
    usual = gradient.looks(
        scene, tree, lambda node: _details(scene, this, node, splits=tree.kind[node] != LEAF)
    )

    def look(node: int) -> tree_diagram.Look:
        own = usual(node)
        if node not in kept:
            return replace(own, details=[*own.details, scene.t("tree.pruned")], colour=TIE, strength=0)
        if this.pruned[node]:
            said = scene.t("tree.now_leaf", value=number(tree.value[node, 0], 3))
            return replace(own, details=[*own.details, said])
        return own

    picture = tree_diagram.diagram(scene, tree, scene.t("tree.unpruned", tree=gradient.name(scene)), look)
    picture["lit"] = [name for name in picture["lit"] if int(name.rpartition("n")[2]) in kept]
    return picture


def arithmetic(scene: Scene) -> Picture:
    this = _step(scene)
    node = int(this.kept[rounds.chosen_node(scene, this.learner.tree_)])
    parts = _node_parts(scene, this, node, this.unpruned.working(node))
    return card(_title(scene, this.unpruned.tree_, node), _slopes(scene), *parts, *gradient.added(scene))


def pruning(scene: Scene) -> Picture:
    t, this = scene.t, _step(scene)
    node = rounds.chosen_node(scene, this.unpruned.tree_)
    working, H = this.unpruned.working(node), this.H[node]
    shrunk = t("node.shrunk", share=percent(H / (H + scene["lambda"])))
    parts = _node_parts(scene, this, node, working)
    return card(_title(scene, this.unpruned.tree_, node), *parts, _forbidden(scene, working), shrunk)


def _title(scene: Scene, tree: Tree, node: int) -> str:
    if not node:
        return scene.t("node.root")
    above = int(tree.parents[node])
    condition = tree_diagram.Wording(scene, tree).condition(above, node - tree.first_child[above])
    return scene.t("node.title", depth=tree.depth[node], condition=condition)


def _node_parts(scene: Scene, this: XGBoostTree, node: int, working: NodeWorking) -> list[str | Picture]:
    """`node` is numbered in the unpruned tree."""
    t, tree, λ = scene.t, this.unpruned.tree_, exact(scene["lambda"])
    G, H = this.G, this.H
    w = precise(tree.value[node, 0])
    weight = f"w = −G / (H + λ) = {precise(-G[node])} / ({precise(H[node])} + {λ}) = {w}"
    if not node and H[node] < scene["min_child"]:
        weight = t("node.light_root")
    parts: list[str | Picture] = [
        t("node.sums", count=len(working.rows), G=precise(G[node]), H=precise(H[node]))
    ]
    parts.append(formula(weight))
    if tree.kind[node] == LEAF:
        return [*parts, _why_a_leaf(scene, tree, node, working)]

    terms = (f"{term(G[at])}² / ({precise(H[at])} + {λ})" for at in (*tree.children(node), node))
    left, right, whole = (text.replace(" ", "\N{NO-BREAK SPACE}") for text in terms)
    gain, gamma = this.gains[node], scene["gamma"]
    worked = t("node.gain", worked=f"{left} + {right} − {whole} = {precise(gain)}")
    verdict = "pruned" if this.pruned[node] else "kept" if gain >= gamma else "kept_for_below"
    said = t(f"node.{verdict}", gamma=exact(gamma)), t("node.paper", half=precise(gain / 2))
    return [*parts, formula(worked), " ".join(said), _missing(scene, tree, node, working)]


def _why_a_leaf(scene: Scene, tree: Tree, node: int, working: NodeWorking) -> str:
    if tree.depth[node] >= scene["depth"]:
        return scene.t("leaf.depth")
    if not any(len(options.gains) for options in working.features):
        return scene.t("leaf.alike")
    if not any(options.allowed.any() for options in working.features):
        return scene.t("leaf.too_light", least=exact(scene["min_child"]))
    best = max(options.gains[options.allowed].max(initial=-np.inf) for options in working.features)
    return scene.t("leaf.no_gain", gain=precise(best), λ=exact(scene["lambda"]))


def _forbidden(scene: Scene, working: NodeWorking) -> str:
    gains = np.concatenate([options.gains for options in working.features])
    allowed = np.concatenate([options.allowed for options in working.features])
    facts = {"least": exact(scene["min_child"]), "total": len(gains)}
    if allowed.all():
        return scene.t("node.none_forbidden", **facts)
    return scene.t(
        "node.forbidden", forbidden=int((~allowed).sum()), gain=precise(gains[~allowed].max()), **facts
    )


def _missing(scene: Scene, tree: Tree, node: int, working: NodeWorking) -> str:
    """Where a missing value goes, and the gain that sending it the other way would have had."""
    assert working.chosen is not None
    t, (line, index) = scene.t, working.chosen
    options = working.features[line]
    facts = {"name": scene.feature_name(options.feature)}
    facts["side"] = t("diagram.no" if tree.fallback[node] else "diagram.yes")
    count = int(np.isnan(scene.model.data_.rows[working.rows, options.feature]).sum())
    if not count:
        return t("missing.default", **facts)
    other_way = (options.thresholds == options.thresholds[index]) & (
        options.missing_left != options.missing_left[index]
    )
    if not (other_way & options.allowed).any():
        return t("missing.only_way", rows=count, **facts)
    return t("missing.learned", rows=count, other=precise(options.gains[other_way].item()), **facts)


def rows(scene: Scene) -> Picture:
    this = _step(scene)
    slopes = {"g": rounds.bars(this.g), "h": rounds.values(this.h)}
    return gradient.rows(scene, slopes, _slopes(scene))
