"""A whole tree to take away: as SVG, as Graphviz DOT, or as if-then rules."""

import math
from functools import partial
from typing import NamedTuple

import streamlit as st

from core.trees.structure import LEAF, SPREAD, THRESHOLD, Tree
from core.work import checkpoint
from ui.downloads import download_button, offer
from ui.figures.graph import dot_source
from ui.live.elements import element
from ui.scene import Scene
from ui.views.tree_diagram import Looks, Wording, diagram_nodes, usual_looks

MOST_IN_SVG = 6_000  # nodes; past this, Graphviz in a browser takes minutes


def downloads(scene: Scene, tree: Tree, looks: Looks | None = None, *, name: str = "tree") -> None:
    """A row of three buttons. `name` names the files, and tells apart two rows on one page."""
    t, own_looks = scene.t, looks or usual_looks(scene, tree)
    files = {"dot": ("dot", "text/vnd.graphviz", whole_dot), "rules": ("txt", "text/plain", rules)}
    with st.container(horizontal=True, vertical_alignment="center"):
        if tree.n_nodes <= MOST_IN_SVG:
            key = f"{name}-svg"
            data = {"key": key, "name": f"{name}.svg"}
            data |= {"label": t("diagram.download.svg"), "failed": t("diagram.download.failed")}
            with st.container(width="content"):
                element("tree-file", key, data)
            offer(key, partial(whole_dot, scene, tree, own_looks), f"{name}.dot", files["dot"][1])
        for kind, (suffix, mime, write) in files.items():
            label, make = t(f"diagram.download.{kind}"), partial(write, scene, tree, own_looks)
            download_button(label, make, f"{name}.{suffix}", mime, key=f"{name}-{kind}")
    if tree.n_nodes > MOST_IN_SVG:
        st.caption(t("diagram.download.too_large", count=tree.n_nodes))


def whole_dot(scene: Scene, tree: Tree, looks: Looks) -> str:
    return dot_source(diagram_nodes(Wording(scene, tree, whole=True), looks)[0], background="white")


class _Known(NamedTuple):
    """What the tests on the way to a node say about one feature."""

    conditions: dict[tuple[int, int], str]  # a tighter bound takes the place of the looser one
    may_be_missing: bool


def rules(scene: Scene, tree: Tree, looks: Looks) -> str:
    """One line per leaf, left to right, with every digit of each threshold."""
    t, wording = scene.t, Wording(scene, tree, whole=True)
    lines = [t("diagram.rule.blended")] if (tree.fallback == SPREAD).any() else []
    most_lines = len(lines) + int((tree.kind == LEAF).sum())

    def clause(feature: int, known: _Known) -> str:
        tests = t("diagram.rule.and").join(known.conditions.values())
        if known.may_be_missing:
            return t("diagram.rule.or_missing", tests=tests, name=scene.feature_name(feature))
        return tests

    waiting: list[tuple[int, dict[int, _Known]]] = [(0, {})]
    while waiting:
        checkpoint(len(lines) / most_lines)
        node, above = waiting.pop()
        if tree.kind[node] == LEAF:
            look = looks(node)
            tests = t("diagram.rule.and").join(clause(*entry) for entry in above.items())
            key = "diagram.rule.line" if tests else "diagram.rule.always"
            lines.append(t(key, tests=tests, answer=look.answer, details=t.listing(list(look.details))))
            continue
        feature = int(tree.feature[node])
        before = above.get(feature, _Known({}, wording.has_gaps(feature)))
        for branch, child in reversed(list(enumerate(tree.children(node)))):
            bound = tree.kind[node] == THRESHOLD and tree.threshold[node] < math.inf
            slot = (branch, -1 if bound else node)
            conditions = {**before.conditions, slot: wording.condition(node, branch)}
            known = _Known(conditions, before.may_be_missing and tree.fallback[node] == branch)
            waiting.append((child, {**above, feature: known}))
    return "".join(" ".join(line.splitlines()) + "\n" for line in lines)
