"""Trees as Graphviz DOT. The browser lays them out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import graphviz

from ui.page import Picture


@dataclass(frozen=True)
class Node:
    id: str
    lines: Sequence[str]
    colour: str  # #rrggbb
    strength: float  # how deeply it is tinted, from 0 to 1
    parent: str = ""
    edge: str = ""  # the label on the way in
    shape: str = (
        "rounded"  # a Graphviz style: "rounded" for a question, "solid" for a leaf, "dashed" for a fold
    )


def _label(lines: Sequence[str]) -> str:
    """Graphviz reads backslashes and entities even inside quotes, and <...> as markup."""
    printable = ("".join(letter if letter.isprintable() else " " for letter in line) for line in lines)
    return str(graphviz.nohtml("\\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in printable)))


def dot_source(nodes: Iterable[Node]) -> str:
    font = {"fontname": "Helvetica", "fontsize": "13"}
    dot = graphviz.Digraph(
        graph_attr={"bgcolor": "transparent", "nodesep": "0.09", "ranksep": "0.22", "ordering": "out"},
        node_attr={
            **font,
            "shape": "box",
            "margin": "0.07,0.05",
            "width": "0.4",
            "height": "0.3",
            "color": "#8c8c8c",
        },
        edge_attr={**font, "fontsize": "12", "arrowhead": "none", "color": "#8c8c8c"},
    )
    for node in nodes:
        fill = f"{node.colour}{round(255 * (0.06 + 0.5 * node.strength)):02x}"
        dot.node(node.id, _label(node.lines), id=node.id, fillcolor=fill, style=f"filled,{node.shape}")
        if node.parent:
            dot.edge(
                node.parent, node.id, _label([f" {node.edge}"]) if node.edge else None, id=f"to-{node.id}"
            )
    return str(dot.source)


def graph(
    title: str,
    nodes: Iterable[Node],
    *,
    lit: Sequence[str] = (),
    chosen: str = "",
    picks: Mapping[str, Mapping[str, str | None]],
) -> Picture:
    """`lit` nodes are lit with the edges into them. A click on a node applies its entry in `picks`."""
    lights = [*lit, *(f"to-{node}" for node in lit)]
    return {
        "kind": "graph",
        "title": title,
        "dot": dot_source(nodes),
        "lit": lights,
        "chosen": chosen,
        "picks": picks,
    }
