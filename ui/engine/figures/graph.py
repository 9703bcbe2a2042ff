"""Trees: as a picture that the browser lays out with Graphviz, and as DOT that stands alone."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

import graphviz

from ui.engine.figures import Picture
from ui.engine.figures.palette import hex_of

FONT_SIZE = 13  # points
MOST_MARKERS = 100  # whole ones, in all of a tree's piles
MOST_COUNTS = 4  # under a bar; beyond that, the lightest classes share the last
LONGEST_KEY = 100  # letters; more classes than fit are named only by each node's tooltip


@dataclass(frozen=True)
class Part:
    """One class's rows in a node; or all its rows, without a name, where there are no classes."""

    weight: float
    colour: str
    shape: str = "circle"
    name: str = ""
    text: str = ""  # the weight, as printed


@dataclass(frozen=True)
class Node:
    id: str
    lines: Sequence[str]
    colour: str
    strength: float  # how deeply it is tinted, from 0 to 1
    parent: str = ""
    edge: str = ""  # the label on the way in
    shape: str = "rounded"  # Graphviz's "rounded" for a question, "solid" for a leaf, "dashed" for a fold
    parts: Sequence[Part] = ()  # on screen, classes are a bar in the place of the second line
    rest: str = ""  # the weight of the classes that have no count of their own, as printed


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


def marker_weight(total: float, *, least: float) -> float:
    """What one marker stands for: 1, 2 or 5 times a power of ten. It holds still while a tree grows."""
    needed = max(total / MOST_MARKERS * (1 - 1e-9), least)
    power = 10.0 ** math.floor(math.log10(needed))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= needed)


def uncounted(weights: Sequence[float]) -> list[int]:
    """The classes for whose counts a bar has no room."""
    present = sorted((index for index, weight in enumerate(weights) if weight), key=lambda i: -weights[i])
    return present[MOST_COUNTS - 1 :] if len(present) > MOST_COUNTS else []


def weight_of(node: Node) -> float:
    return sum(part.weight for part in node.parts)


def _on_screen(node: Node, total: float, per_marker: float | None) -> Picture:
    parts = [part for part in node.parts if part.weight]
    classes = [part for part in parts if part.name]
    lines = [node.lines[0], *node.lines[2:]] if classes else list(node.lines)
    hidden = uncounted([part.weight for part in classes])
    counts = [
        {"segment": index, "text": part.text, "colour": part.colour, "shape": part.shape}
        for index, part in enumerate(classes)
        if index not in hidden
    ]
    tint = (0.04 + 0.12 * node.strength) * (node.shape == "solid") if classes else 0.06 + 0.4 * node.strength
    return {
        "id": node.id,
        "parent": node.parent,
        "edge": node.edge,
        "shape": node.shape,
        "lines": lines,
        "name": "; ".join([*lines, *(f"{part.name}: {part.text}" for part in classes)]),
        "colour": node.colour,
        "tint": round(tint, 2),
        "share": round(weight_of(node) / total, 6) if total else 0,
        "bar": [
            {"colour": part.colour, "share": round(part.weight / weight_of(node), 4)} for part in classes
        ],
        "counts": [*counts, *[{"text": f"… {node.rest}"}] * bool(hidden)],
        "pile": [
            {"colour": part.colour, "shape": part.shape, "markers": round(part.weight / per_marker, 4)}
            for part in parts
            if per_marker
        ],
    }


def graph(
    title: str,
    nodes: Sequence[Node],
    *,
    lit: Sequence[str] = (),
    chosen: str = "",
    picks: Mapping[str, Mapping[str, str | None]],
    per_marker: float | None = None,
    note: str = "",
) -> Picture:
    """Parents come before their children. `lit` nodes are lit with the edges into them, and a click on a node
    applies its entry in `picks`. Rows pile up where a branch ends, `per_marker` to a marker, as `note` says.
    """
    total, parents = weight_of(nodes[0]), {node.parent for node in nodes}
    classes = [{"name": p.name, "colour": p.colour, "shape": p.shape} for p in nodes[0].parts if p.name]
    fits = sum(len(each["name"]) + 4 for each in classes) <= LONGEST_KEY
    return {
        "kind": "graph",
        "title": title,
        "nodes": [_on_screen(node, total, None if node.id in parents else per_marker) for node in nodes],
        "key": {"classes": classes if fits else [], "note": note},
        "lit": list(lit),
        "chosen": chosen,
        "picks": picks,
    }
