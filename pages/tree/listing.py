"""The tree page's Code view, with the numbers of the chosen node, or else of the query's last split."""

from collections.abc import Iterable

from core.c45 import c45, highest_gain_ratio
from core.cart import best_split, grow_tree
from core.fast import walk
from core.id3 import id3
from core.trees.cart_model import Cart
from core.trees.single import SingleTree
from core.trees.structure import LEAF
from core.trees.working import Candidates
from pages.tree.focus import Focus, algorithm_of
from pages.tree.sums import amount, count
from ui.engine.page import Listing
from ui.engine.scene import Scene

MOST_GAINS = 4


def listing(scene: Scene[SingleTree]) -> Listing:
    tree = scene.model.tree_
    splits = [node for node in walk.path(tree, scene.query_row) if tree.kind[node] != LEAF]
    focus, name = Focus(scene.but(node=scene["node"] or tuple(splits[-1:]), trial=None)), algorithm_of(scene)
    caption = scene.t(
        "code.chosen" if scene["node"] else "code.caption" if splits else "code.no_split", node=focus.node
    )
    if name == "cart":
        return Listing(name, (grow_tree, best_split), _of_cart(focus), caption)
    if name == "id3":
        leaves = scene.t("code.leaves", count=focus.model.get_n_leaves())
        return Listing(name, (id3,), _of_multiway(focus) | {"return": leaves}, caption)
    return Listing(name, (c45, highest_gain_ratio), _of_c45(focus), caption)


def _gains(focus: Focus, features: Iterable[Candidates], *, ratios: bool = False) -> str:
    """The highest few, each after its feature's name."""
    gains = {own.feature: focus.settled(own.gain_ratio if ratios else own.gain) for own in features}
    show, best = amount.ranking(gains.values()), sorted(gains, key=lambda feature: -gains[feature])
    named = [f"{focus.name(feature)}: {show(gains[feature])}" for feature in best[:MOST_GAINS]]
    return focus.scene.t.listing(named + ["…"] * (len(best) > MOST_GAINS))


def _node(focus: Focus) -> str:
    working, measure = focus.working, focus.scene.t(f"measure.{focus.working.criterion}")
    return f"n = {count(working.own.weight[0])}, {measure} = {amount(focus.settled(working.impurity))}"


def _of_cart(focus: Focus) -> dict[str, str]:
    t, tree = focus.scene.t, focus.tree
    assert isinstance(focus.model, Cart)
    grown = int((focus.model.unpruned_.kind == LEAF).sum())
    numbers = {
        "start_at_root(": f"n = {count(tree.weight[0])}",
        "node =": _node(focus),
        "return finished_tree": t("code.leaves", count=grown),
    }
    if (left := focus.model.get_n_leaves()) < grown:
        numbers["return finished_tree"] += t("code.pruned_to", count=left)
    if children := tree.children(focus.node):
        numbers["gain ="] = _gains(focus, (own for own in focus.working.features if own.best is not None))
        numbers["best = split_with"] = focus.wording.question(focus.node)
        numbers["divide("] = "n = " + " + ".join(count(tree.weight[child]) for child in children)
    return numbers


def _of_multiway(focus: Focus) -> dict[str, str]:
    t, numbers = focus.scene.t, {"for D in": _node(focus)}
    if children := focus.tree.children(focus.node):
        numbers["scores ="] = _gains(focus, focus.working.features)
        numbers["best ="] = focus.wording.question(focus.node)
        numbers["tree.split("] = t("code.branches", count=len(children))
    return numbers


def _of_c45(focus: Focus) -> dict[str, str]:
    numbers, working = _of_multiway(focus), focus.working
    if working.chosen and focus.tree.children(focus.node):
        own = working.features[working.chosen[0]]
        gain, split_info = own.gain - own.correction, own.split(working.chosen[1]).split_info
        show = amount.enough(lambda r: r(gain) / r(split_info), own.gain_ratio)
        numbers["cost ="], numbers["gain ="] = amount(own.correction), amount(gain)
        numbers["ratio ="] = f"{show(gain)} / {show(split_info)} = {amount(own.gain_ratio)}"
        numbers["return Verdict"] = _gains(focus, working.features, ratios=True)
        if working.average_gain is not None:
            numbers["average,"] = amount(focus.settled(working.average_gain))
    return numbers
