"""XGBoost's working: G, H, gain and weight at a node, and what λ, γ and the minimum child weight remove."""

from dataclasses import replace

import numpy as np

from core.arrays import Bools, Floats
from core.trees.structure import LEAF, Tree
from core.trees.working import Working
from core.xgboost import XGBoost, XGBoostTree
from pages.boosting import gradient, rounds
from pages.boosting.rounds import precise
from ui.engine.digits import ROUNDING, Rounder, Style, settled
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, formula
from ui.engine.figures.palette import TIE
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.text import exact, number, percent
from ui.engine.typeset import stacked
from ui.views import tree_diagram

BRIEF = Style(digits=3)
GAIN = stacked("G_L² / (H_L + λ) + G_R² / (H_R + λ) − G² / (H + λ)")


def _step(scene: Scene[XGBoost]) -> XGBoostTree:
    this = gradient.step(scene)
    assert isinstance(this, XGBoostTree)
    return this


def sentence(scene: Scene[XGBoost]) -> str:
    this, name = _step(scene), gradient.name(scene)
    kept, pruned = this.learner.get_n_leaves() - 1, int(this.pruned.sum())
    if pruned:
        return scene.t(
            "sentence.pruned", tree=name, pruned=pruned, grown=kept + pruned, gamma=exact(scene["gamma"])
        )
    if not kept:
        return scene.t("sentence.leaf", tree=name, why=_why_a_leaf(scene, this, 0, this.unpruned.working(0)))
    return scene.t("sentence.splits", tree=name, count=kept, gain=_brief_gain(scene, this, 0))


def _brief_gain(scene: Scene[XGBoost], this: XGBoostTree, node: int) -> str:
    return BRIEF.apart(this.gains[node], scene["gamma"])(this.gains[node])


def _slopes(scene: Scene[XGBoost]) -> str:
    kind = "values" if not scene.classifies else "many" if scene.param("class").applies else "two"
    return scene.t(f"slopes.{kind}", **gradient.facts(scene))


def _details(scene: Scene[XGBoost], this: XGBoostTree, node: int, *, splits: bool) -> list[str]:
    sums = [f"G = {number(this.G[node], 3)}", f"H = {number(this.H[node], 3)}"]
    return [*sums, scene.t("tree.gain", gain=_brief_gain(scene, this, node))] if splits else sums


def drawn(scene: Scene[XGBoost]) -> tuple[Tree, tree_diagram.Looks]:
    this = _step(scene)
    tree = this.learner.tree_
    return tree, gradient.looks(
        scene, tree, lambda node: _details(scene, this, this.kept[node], splits=tree.kind[node] != LEAF)
    )


def _survivor(scene: Scene[XGBoost], this: XGBoostTree) -> int:
    """The chosen node; or if γ pruned it, the leaf that took its place.

    Settings number the nodes as they were grown, so that they hold in every stage and for every γ.
    """
    grown = this.unpruned.tree_
    return next(node for node in grown.lineage(rounds.chosen_node(scene, grown))[::-1] if node in this.kept)


def diagram(scene: Scene[XGBoost]) -> Picture:
    this, (tree, looks) = _step(scene), drawn(scene)
    kept = this.kept.tolist()
    chosen = kept.index(_survivor(scene, this)) if scene["node"] else None
    renumbered = scene.but(
        node=chosen, open=tuple(kept.index(node) for node in scene["open"] if node in kept)
    )
    title = scene.t("boosting.diagram", tree=gradient.name(scene))
    picture = tree_diagram.diagram(renumbered, tree, title, looks)
    for pick in picture["picks"].values():
        pick |= {
            name: write(tuple(kept[int(index)] for index in text.split(",")))
            for name, text in pick.items()
            if text
        }
    return picture


def unpruned_diagram(scene: Scene[XGBoost]) -> Picture:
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


def arithmetic(scene: Scene[XGBoost]) -> Picture:
    this = _step(scene)
    node = _survivor(scene, this)
    parts = _node_parts(scene, this, node, this.unpruned.working(node))
    return card(_title(scene, this.unpruned.tree_, node), _slopes(scene), *parts, *gradient.added(scene))


def pruning(scene: Scene[XGBoost]) -> Picture:
    t, this = scene.t, _step(scene)
    node = rounds.chosen_node(scene, this.unpruned.tree_)
    working, H = this.unpruned.working(node), this.H[node]
    shrunk = t("node.shrunk", share=percent(H / (H + scene["lambda"])))
    parts = _node_parts(scene, this, node, working)
    return card(_title(scene, this.unpruned.tree_, node), *parts, _forbidden(scene, this, working), shrunk)


def _title(scene: Scene[XGBoost], tree: Tree, node: int) -> str:
    if not node:
        return scene.t("node.root")
    above = int(tree.parents[node])
    condition = tree_diagram.Wording(scene, tree).condition(above, node - tree.first_child[above])
    return scene.t("node.title", depth=tree.depth[node], condition=condition)


def _node_parts(scene: Scene[XGBoost], this: XGBoostTree, node: int, working: Working) -> list[str | Picture]:
    """`node` is numbered in the unpruned tree."""
    t, tree, λ = scene.t, this.unpruned.tree_, scene["lambda"]
    G, H, w = this.G, this.H, tree.value[node, 0]
    if not node and H[node] < scene["min_child"]:
        show, weight = precise.apart(H[node], scene["min_child"]), t("node.light_root")
    else:
        show = BRIEF.enough(lambda r: -r(G[node]) / (r(H[node]) + λ), w)
        weight = stacked(f"w = −G / (H + λ) = {show(-G[node])} / ({show(H[node])} + {exact(λ)}) = {BRIEF(w)}")
    sums = t("node.sums", count=len(working.rows), G=show(G[node]), H=show(H[node]))
    if tree.kind[node] == LEAF:
        return [sums, formula(weight), t("leaf.because", why=_why_a_leaf(scene, this, node, working))]

    gain, gamma, nodes = this.gains[node], scene["gamma"], (*tree.children(node), node)

    def redone(r: Rounder) -> float:
        left, right, whole = (r(G[one]) ** 2 / (r(H[one]) + λ) for one in nodes)
        return float(left + right - whole)

    for_gain = BRIEF.apart(gain, gamma)
    show = BRIEF.enough(redone, gain, for_gain)
    terms = (f"{show.term(G[one])}² / ({show(H[one])} + {exact(λ)})" for one in nodes)
    left, right, whole = map(stacked, terms)
    worked = t("node.gain", worked=f"{GAIN}\n= {left} + {right} − {whole} = {for_gain(gain)}")
    verdict = "pruned" if this.pruned[node] else "kept" if gain >= gamma else "kept_for_below"
    said = t(f"node.{verdict}", gamma=exact(gamma)), t("node.paper", half=precise(for_gain.rounded(gain) / 2))
    return [sums, formula(weight), formula(worked), " ".join(said), _missing(scene, this, node, working)]


def _gains(scene: Scene[XGBoost], this: XGBoostTree, working: Working) -> tuple[Floats, Bools]:
    """Of every candidate, and which are allowed. A gain of 0 but for rounding reads 0."""
    gains = np.concatenate([options.gains for options in working.features])
    g, h = this.g[working.rows], this.h[working.rows]
    size = np.abs(g).sum() ** 2 / (h.sum() + scene["lambda"])
    allowed = np.concatenate([options.allowed for options in working.features])
    return np.where(np.abs(gains) > ROUNDING * size, gains, 0.0) * g.any(), allowed


def _why_a_leaf(scene: Scene[XGBoost], this: XGBoostTree, node: int, working: Working) -> str:
    if this.unpruned.tree_.depth[node] >= scene["depth"]:
        return scene.t("leaf.depth")
    (gains, allowed), least = _gains(scene, this, working), exact(scene["min_child"])
    if not len(gains):
        return scene.t("leaf.alike")
    if not allowed.any():
        return scene.t("leaf.too_light", least=least)
    best, floor = gains[allowed].max(), scene.model.rules_.gain_floor
    show = BRIEF.apart(best, floor)
    facts = {"gain": show(best), "floor": show(floor), "λ": exact(scene["lambda"])}
    return scene.t("leaf.light_gain" if gains.max() > floor else "leaf.no_gain", least=least, **facts)


def _forbidden(scene: Scene[XGBoost], this: XGBoostTree, working: Working) -> str:
    gains, allowed = _gains(scene, this, working)
    facts = {"least": exact(scene["min_child"]), "total": len(gains)}
    if allowed.all():
        return scene.t("node.none_forbidden", **facts)
    return scene.t(
        "node.forbidden", forbidden=int((~allowed).sum()), gain=precise(gains[~allowed].max()), **facts
    )


def _missing(scene: Scene[XGBoost], this: XGBoostTree, node: int, working: Working) -> str:
    """Where a missing value goes, and the gain that sending it the other way would have had."""
    assert working.chosen is not None
    t, (line, index) = scene.t, working.chosen
    options = working.features[line]
    facts = {"name": scene.feature_name(options.feature)}
    facts["side"] = t("diagram.no" if this.unpruned.tree_.fallback[node] else "diagram.yes")
    count = int(np.isnan(scene.model.data_.rows[working.rows, options.feature]).sum())
    if not count:
        return t("missing.default", **facts)
    other_way = (options.thresholds == options.thresholds[index]) & (
        options.missing_left != options.missing_left[index]
    )
    if not (other_way & options.allowed).any():
        return t("missing.only_way", rows=count, **facts)
    other = settled(options.gains[other_way].item(), this.gains[node])
    return t("missing.learned", rows=count, other=precise.ranking([other, this.gains[node]])(other), **facts)


def rows(scene: Scene[XGBoost]) -> Picture:
    this = _step(scene)
    slopes = {"g": rounds.bars(this.g), "h": rounds.values(this.h)}
    return gradient.rows(scene, slopes, _slopes(scene))
