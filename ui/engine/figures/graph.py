"""Trees as Graphviz DOT. The browser lays them out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

import graphviz

from ui.engine.figures import Picture
from ui.engine.figures.palette import hex_of

FONT_SIZE = 13  # points


@dataclass(frozen=True)
class Node:
    id: str
    lines: Sequence[str]
    colour: str  # #rrggbb
    strength: float  # how deeply it is tinted, from 0 to 1
    parent: str = ""
    edge: str = ""  # the label on the way in
    shape: str = "rounded"  # Graphviz's "rounded" for a question, "solid" for a leaf, "dashed" for a fold


def _label(lines: Sequence[str]) -> str:
    """Graphviz reads backslashes and entities even inside quotes, and <...> as markup."""
    printable = ("".join(letter if letter.isprintable() else " " for letter in line) for line in lines)
    escaped = (graphviz.escape(line.replace("&", "&amp;")) for line in printable)
    label: str = graphviz.nohtml("\\n".join(escaped))  # a subclass of str, which str() would undo
    return label


def _least_width(lines: Sequence[str]) -> str | None:
    """In inches. Without fonts, Graphviz takes a Chinese character for narrower than its full square."""
    if all(line.isascii() for line in lines):
        return None
    ems = [sum(1.0 if east_asian_width(letter) in "WF" else 0.46 for letter in line) for line in lines]
    return f"{(max(ems) + 1) * FONT_SIZE / 72:.2f}"


def dot_source(nodes: Sequence[Node], background: str = "transparent") -> str:
    pen = {"fontname": "Helvetica", "fontsize": str(FONT_SIZE), "color": "#8c8c8c"}
    dot = graphviz.Digraph(
        graph_attr={"bgcolor": background, "nodesep": "0.08", "ranksep": "0.16", "ordering": "out"},
        node_attr={**pen, "shape": "box", "margin": "0.07,0.05", "width": "0.4", "height": "0.3"},
        edge_attr={**pen, "fontsize": str(FONT_SIZE - 2), "arrowhead": "none"},
    )
    branches = Counter(node.parent for node in nodes)
    for node in nodes:
        fill = f"{hex_of(node.colour)}{round(255 * (0.06 + 0.5 * node.strength)):02x}"
        style, width = f"filled,{node.shape}", _least_width(node.lines)
        dot.node(node.id, _label(node.lines), id=node.id, fillcolor=fill, style=style, width=width)
        if node.edge and branches[node.parent] > 2:
            _signed_edge(dot, node)
        elif node.parent:
            label = _label([f" {node.edge} "]) if node.edge else None
            dot.edge(node.parent, node.id, label, id=f"to-{node.id}")
    return str(dot.source)


def _signed_edge(dot: graphviz.Digraph, node: Node) -> None:
    """The label lies on the edge, straight above its node. Graphviz would set it beside, over the next."""
    sign, looks = (
        f"sign-{node.id}",
        {"class": "sign", "height": "0", "width": _least_width([node.edge]) or "0"},
    )
    dot.node(
        sign, _label([node.edge]), shape="plaintext", fontsize=str(FONT_SIZE - 2), margin="0.03,0.01", **looks
    )
    dot.edge(node.parent, sign, id=f"via-{node.id}", headport="n")
    dot.edge(sign, node.id, id=f"to-{node.id}", weight="100")


def graph(
    title: str,
    nodes: Sequence[Node],
    *,
    lit: Sequence[str] = (),
    chosen: str = "",
    picks: Mapping[str, Mapping[str, str | None]],
) -> Picture:
    """`lit` nodes are lit with the edges into them. A click on a node applies its entry in `picks`."""
    lights = [*lit, *(f"{edge}-{node}" for edge in ("to", "via") for node in lit)]
    return {
        "kind": "graph",
        "title": title,
        "dot": dot_source(nodes),
        "lit": lights,
        "chosen": chosen,
        "picks": picks,
    }
