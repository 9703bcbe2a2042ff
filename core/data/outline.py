"""A recipe as a link may carry it: by positions alone, with no name or value from the table.

`edition2.columns4.target3.task0.out0` classifies the last of four columns, and leaves out the first.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from core.data.own import Prepared, Recipe, Spelling, as_merges, prepare, spellings
from core.problem import Problem
from core.tables.advice import Task
from core.tables.edition import EDITION
from core.tables.read import Reading
from core.tables.text import ENCODINGS
from core.tables.values import Decimal, Kind

PIECE = re.compile(r"([a-z]{1,9})([0-9]{1,7})")
EDITED = "edited1"


def checked(text: str) -> str:
    if len(text) > 30_000 or not all(map(PIECE.fullmatch, text.split("."))):
        raise ValueError(text)
    return text


def outline(recipe: Recipe, reading: Reading, prepared: Prepared) -> str:
    names, advice = list(reading.table.columns), prepared.advice
    chosen = {
        "edition": recipe.edition,
        "columns": len(names),
        "target": names.index(advice.target),
        "task": get_args(Task).index(advice.task),
        "sheet": reading.sheets.index(recipe.sheet) if recipe.sheet in reading.sheets else None,
        "header": reading.header_row if recipe.header_row or recipe.header is not None else None,
        "encoding": recipe.encoding and ENCODINGS.index(recipe.encoding),
        "decimal": recipe.decimal and get_args(Decimal).index(recipe.decimal),
        "lone": 1 if recipe.drop_lone else None,
    }
    pieces = [f"{word}{number}" for word, number in chosen.items() if number is not None]
    pieces += [f"out{names.index(name)}" for name in prepared.left_out]
    pieces += [f"{kind}{names.index(name)}" for name, kind in recipe.kinds.items() if name in names]
    if made := spellings(recipe.merges):
        pieces += [f"merge{place}" for place, pair in enumerate(_offered(recipe, reading)) if pair in made]
    return ".".join(pieces + [EDITED] * bool(recipe.edits.get(reading.sheet or "")))


def followed(text: str, recipe: Recipe, read: Callable[[Recipe], Reading]) -> Recipe:
    """The recipe for a newly brought file. Raises a Problem if the outline is of another table."""
    found = defaultdict[str, list[int]](list)
    for word, number in PIECE.findall(text):
        found[word].append(int(number))
    try:
        [edition], [columns], [target], [task] = (
            found[word] for word in ("edition", "columns", "target", "task")
        )
        recipe = replace(recipe, edition=range(1, EDITION + 1)[edition - 1], drop_lone=bool(found["lone"]))
        for place in found["encoding"]:
            recipe = replace(recipe, encoding=ENCODINGS[place])
        for place in found["decimal"]:
            recipe = replace(recipe, decimal=get_args(Decimal)[place])
        for place in found["sheet"]:
            recipe = replace(recipe, sheet=read(recipe).sheets[place])
        for row in found["header"]:
            recipe = replace(recipe, header=bool(row), header_row=row or None)
        names = list(read(recipe).table.columns)
        if len(names) != columns:
            raise ValueError(columns)
        recipe = replace(
            recipe,
            kinds={names[column]: kind for kind in get_args(Kind) for column in found[kind]},
            target=names[target],
            task=get_args(Task)[task],
            use={name: column not in found["out"] for column, name in enumerate(names) if column != target},
        )
        if found["merge"]:
            offered = _offered(recipe, read(recipe))
            recipe = replace(recipe, merges=as_merges({offered[place] for place in found["merge"]}))
        prepare(read(recipe), recipe)
    except (ValueError, IndexError) as error:  # a Problem is a ValueError too
        raise Problem("other_table", "The link was made from another table.") from error
    return recipe


def _offered(recipe: Recipe, reading: Reading) -> list[Spelling]:
    unmerged = replace(recipe, merges={}, drop_lone=False)
    return sorted(spellings(prepare(reading, unmerged).advice.merges))
