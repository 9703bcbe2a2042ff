"""A whole tree to take away: as SVG, as Graphviz DOT, or as if-then rules."""

from functools import partial

import streamlit as st

from core.trees.structure import Tree
from ui.engine.figures.graph import dot_source
from ui.engine.scene import Scene
from ui.toolkit.downloads import download_button, offer
from ui.toolkit.elements import element
from ui.views.tree_diagram import Looks, Wording, diagram_nodes, usual_looks
from ui.views.tree_rules import rules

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
