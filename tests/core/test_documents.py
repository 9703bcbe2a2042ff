"""Recipes and drawings as text."""

import json
from dataclasses import replace

import pytest

from core.data.drawing import Drawing
from core.data.own import Recipe

RECIPE = Recipe("a", "a")
DRAWING = replace(Drawing.blank(2, 2), points=[[1, None, 0, 0.5]])
LONE = "\ud800"


@pytest.mark.parametrize(
    "document",
    [
        DRAWING,
        replace(DRAWING, target=LONE, columns=[LONE, "x"]),
        replace(RECIPE, drop_lone=None),
        replace(RECIPE, name=LONE, merges={LONE: {LONE: LONE}}, edits={LONE: {"+1": {"0": LONE}, "2": None}}),
    ],
)
def test_a_document_is_written_back_as_it_came(document):
    assert str(type(document).parse(str(document))) == str(document)


def test_a_recipe_without_an_edition_is_of_the_first():
    assert Recipe.parse('{"id": "a", "name": "a"}').edition == 1


@pytest.mark.parametrize(
    ("document", "changes"),
    [
        (RECIPE, {"unknown": 1}),
        (RECIPE, {LONE: 1}),
        (RECIPE, {"task": LONE}),
        (RECIPE, {"edition": 0}),
        (RECIPE, {"header_row": True}),
        (RECIPE, {"encoding": "other"}),
        (RECIPE, {"edits": {"": {"1\n": None}}}),
        (DRAWING, {"unknown": 1}),
        (DRAWING, {"span": [0]}),
        (DRAWING, {"test": 10**400}),
        (DRAWING, {"points": [[10**400, 0, 0, 0]]}),
    ],
)
def test_a_damaged_document_is_refused(document, changes):
    with pytest.raises(ValueError):
        type(document).parse(json.dumps(json.loads(str(document)) | changes))
