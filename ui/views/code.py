"""The function that really runs, from its source, beside the textbook's steps and the present numbers."""

import inspect
import re
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any

from ui.engine.figures import Picture
from ui.engine.figures.cards import card
from ui.engine.scene import Scene
from ui.views.model_code import counterpart_of, differences, model_lines

STEP = re.compile(r"\s*# (\d+)\. ")  # a comment that begins one of the textbook's steps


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


def view(scene: Scene) -> Picture:
    assert scene.algorithm.listing
    t, listing = scene.t, scene.algorithm.listing(scene)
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
        "notes": differences(scene),
    }
    title = f"{t(f'code.{listing.name}.title')} · {t.listing(list(files))} · {listing.caption}"
    return card(title, {"kind": "listing", "steps": steps}, to_copy)
