"""The function that really runs, from its source, beside the textbook's steps and the present numbers."""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ui.figures.cards import card
from ui.page import Picture
from ui.scene import Scene
from ui.sharing.script import counterpart_of, model_lines

STEP = re.compile(r"\s*# (\d+)\. ")  # a comment that begins one of the textbook's steps


@dataclass(frozen=True)
class Listing:
    name: str  # `code.<name>.title` names it, and `code.<name>.<number>` words each step
    functions: Sequence[Callable[..., Any]]
    numbers: Mapping[str, str]  # for the first line that begins with each key, such as "ε ="
    caption: str  # what the numbers are of


@cache
def steps_of(function: Callable[..., Any]) -> list[tuple[str, list[str]]]:
    """Each step's number and its lines. The lines before the first step have no number."""
    source = textwrap.dedent(inspect.getsource(function))
    source = source[source.index("def ") :]  # a decorator says how it is compiled, not what it does
    short = f"def {function.__name__}({', '.join(inspect.signature(function).parameters)}):"
    source = re.sub(r"def .*?\) -> .*?:$", short, source, count=1, flags=re.DOTALL | re.MULTILINE)
    steps: list[tuple[str, list[str]]] = [("", [])]
    for line in re.sub(r'\n +""".*?"""', "", source, count=1, flags=re.DOTALL).splitlines():
        if step := STEP.match(line):
            steps.append((step[1], []))
        elif line.strip():
            steps[-1][1].append(line)
    return steps


def view(listing_of: Callable[[Scene], Listing], scene: Scene) -> Picture:
    t, listing = scene.t, listing_of(scene)
    waiting = dict(listing.numbers)

    def numbers_on(line: str) -> str:
        return next((waiting.pop(start) for start in waiting if line.lstrip().startswith(start)), "")

    steps = [
        {
            "words": f"{number}. {t(f'code.{listing.name}.{number}')}" if number else "",
            "lines": [(line, numbers_on(line)) for line in lines],
        }
        for function in listing.functions
        for number, lines in steps_of(function)
    ]
    assert not waiting, f"No line begins with {list(waiting)}"
    files = dict.fromkeys(f"{function.__module__.replace('.', '/')}.py" for function in listing.functions)
    to_copy = {
        "kind": "snippet",
        "label": t("code.library", library=counterpart_of(scene).library),
        "text": model_lines(scene),
    }
    title = f"{t(f'code.{listing.name}.title')} · {t.listing(list(files))} · {listing.caption}"
    return card(title, {"kind": "listing", "steps": steps}, to_copy)
