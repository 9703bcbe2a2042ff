"""The bootstrap with cards: a small table's rows, what each tree drew of them, the trees and their vote."""

import numpy as np

from core.fast import walk
from core.forest import Forest
from ui.engine.figures import Picture
from ui.engine.figures.graph import Node, graph
from ui.engine.figures.palette import TIE, class_colour, class_shape
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.views.tree_diagram import Wording, diagram_nodes, usual_looks

MOST_CARDS = 20
MOST_TREES = 5  # the rest only vote
LONGEST_VALUE = 4  # letters that fit on a card
EXAMPLE = {
    "data": "ten_signs",
    "view": "bootstrap",
    "trees": "3",
    "depth": "2",
    "q": "4",
    "model_seed": "172",
}


def applies(scene: Scene[Forest]) -> bool:
    return scene.classifies and len(scene.split.train) <= MOST_CARDS


def _class(scene: Scene[Forest], label: int) -> Picture:
    return {"name": scene.class_name(label), "colour": class_colour(label), "shape": class_shape(label)}


def _values(scene: Scene[Forest]) -> list[str]:
    """A lone feature stands for the rows' numbers, so that a student can check the trees' tests."""
    if scene.n_features != 1:
        return []
    texts = [scene.value_name(0, scene.split.rows[row, 0]) for row in scene.split.train]
    return texts if max(map(len, texts)) <= LONGEST_VALUE and not scene.split.columns.sizes[0] else []


def drawn(scene: Scene[Forest]) -> Picture:
    t, split, values = scene.t, scene.split, _values(scene)
    labels, numbers = split.dataset.target[split.train], values or [str(row + 1) for row in split.train]
    heading = t("cards.rows_by", feature=scene.feature_name(0)) if values else t("cards.rows")

    def hand(index: int) -> Picture:
        times = scene.model.bootstrap_counts(index)
        listed = t.listing(list(map(str, np.repeat(numbers, times))))
        spoken = t("cards.spoken", number=index + 1, drawn=listed)
        return {"name": t("cards.tree", number=index + 1), "times": times.tolist(), "spoken": spoken}

    hidden = scene["trees"] - MOST_TREES
    return {
        "kind": "bagging",
        "title": t("cards.drawn", count=len(labels)),
        "words": {"rows": heading, "left_out": t("cards.left_out"), "tally": t("cards.tally")},
        "classes": [_class(scene, label) for label in scene.classifier.classes_],
        "cards": [
            {"number": number, **_class(scene, label)} for number, label in zip(numbers, labels, strict=True)
        ],
        "hands": [hand(index) for index in range(min(scene["trees"], MOST_TREES))],
        "more": t("cards.more", count=hidden) if hidden > 0 else "",
    }


def _small_tree(scene: Scene[Forest], index: int, *, lit: bool) -> Picture:
    """Only the tests and the answers."""
    tree = scene.model.member(index).tree_

    def plain(node: Node) -> Node:
        colour, strength = (node.colour, 0.7) if node.shape == "solid" else (TIE, 0)
        return Node(node.id, node.lines[:1], colour, strength, node.parent, node.edge, node.shape)

    nodes, _ = diagram_nodes(Wording(scene, tree), usual_looks(scene, tree))
    path = [f"n{node}" for node in walk.path(tree, scene.query_row)] if lit else []
    return graph("", list(map(plain, nodes)), lit=path, picks={})


def with_trees(scene: Scene[Forest], *, lit: bool = False) -> Picture:
    picture = drawn(scene)
    for index, hand in enumerate(picture["hands"]):
        hand["tree"] = _small_tree(scene, index, lit=lit)
    return picture | {"title": scene.t("cards.trees")}


def with_vote(scene: Scene[Forest]) -> Picture:
    t, picture = scene.t, with_trees(scene, lit=stage_of(scene).has_query)
    votes, classes = scene.model.votes(scene.query_row[None])[:, 0], picture["classes"]
    for hand, vote in zip(picture["hands"], votes, strict=False):
        hand["vote"] = classes[vote]
    counts = np.bincount(votes, minlength=len(classes))
    winner = classes[int(scene.classifier.decide(scene.query_answer))]
    if np.count_nonzero(counts == counts.max()) > 1:
        winner = winner | {"name": t("cards.tie", name=winner["name"])}
    tally = [each | {"votes": int(count)} for each, count in zip(classes, counts, strict=True) if count]
    title = t("cards.vote")
    if scene.n_features == 1:
        title = t(
            "cards.vote_at", query=f"{scene.feature_name(0)} = {scene.value_name(0, scene.query_row[0])}"
        )
    return picture | {"title": title, "tally": tally, "winner": winner}
