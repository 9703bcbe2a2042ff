"""Bringing a table, revising it and editing it: nothing of the visitor's is dropped on the way."""

import asyncio
import json
from dataclasses import replace

import pandas as pd
import pytest

from app import SITE
from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables import edits
from pages.data.summary import worded_remarks
from tests.core.workbooks import xlsx
from tests.ui.serving import call
from ui.engine import own_table, sources
from ui.engine.scene import Scene
from ui.engine.visitor import Visitor
from ui.features.own_data import bring, choices

ROWS = [["Id", "rooms", "price", "zone", "plot"]] + [
    [
        row + 1,
        2 + row % 3,
        100.5 + 7 * row,
        ["north", "south", "North"][row % 2 + (row == 5)],
        300 + row * row,
    ]
    for row in range(12)
]
HOUSES = "".join(",".join(map(str, row)) + "\n" for row in ROWS).encode()
BOOK = xlsx(first=[["a", "b"], [1, 2], [3, 5]], houses=[["Sales"], *ROWS])


def own(raw=HOUSES, **chosen):
    visitor, upload = Visitor(), Upload(raw)
    visitor.belongings[own_table.HELD] = upload
    recipe = Recipe(upload.id, "houses", **chosen)
    return Scene(SITE, "knn", {"data": "own", "own": upload.id, "recipe": str(recipe)}, visitor)


def read_again(scene, **changes):
    return scene.but(recipe=Recipe(**choices._read_again(scene, **changes)))


def offer(raw):
    visitor = Visitor()
    reply = asyncio.run(call("/lab/own/offer", raw, x_visitor=visitor.token, x_name="t"))
    assert (own_table.OFFERED in visitor.belongings) == (reply.status == 200)
    return reply.json()


def test_a_workbook_is_taken_only_for_a_sheet_with_something_to_learn():
    notes = [["Hand in your work"], ["by Friday"], ["at noon"], ["or before"], ["Thank you"]]
    assert "No sheet of t" in offer(xlsx(notes=notes, empty=[]))["text"]
    answer = offer(xlsx(constant=[["a", "b"], [1, 1], [1, 1]], houses=ROWS))
    assert Recipe.parse(answer["recipe"]).sheet == "houses"


def test_a_table_whose_target_cannot_be_learned_is_taken_so_that_another_can_be_chosen():
    raw = ("label,a,b\n" + "".join(f"c{row % 101},{row % 3},{row % 2}\n" for row in range(202))).encode()
    assert "recipe" in offer(raw)
    with pytest.raises(Problem, match="limit of 100"):
        own(raw).source  # noqa: B018
    assert own(raw, target="b").source.classes == ("0", "1")


def test_a_point_that_may_group_thousands_is_asked_about():
    assert offer(b"area;rent\n80;1.200\n62;950\n")["mark"] == "."


def test_the_header_can_be_switched_off_and_on_without_losing_a_choice():
    scene = own(target="price", task="regression", use={"plot": False}, kinds={"rooms": "text"})
    bare = read_again(scene, header=False, header_row=None)
    assert (bare.source.target_name, "x5" in bare.source.features) == ("x3", False)
    again = read_again(bare, header=True, header_row=1)
    pd.testing.assert_frame_equal(again.source.table(), scene.source.table())


def test_a_look_at_another_sheet_loses_no_choice_and_no_edit():
    scene = own(
        BOOK, sheet="houses", target="zone", task="classification", edits={"houses": {"3": {"2": "6,75"}}}
    )
    other = read_again(scene, sheet="first")
    assert (other.source.target_name, list(other.source.features["a"])) == ("b", [1, 3])
    back = read_again(other, sheet="houses").source
    assert (back.target_name, back.features["price"][0]) == ("zone", 6.75)


def changed(scene, **changes):
    """The scene after these changes in its grid."""
    before = scene["recipe"].edits.get("", {})
    rows = list(edits.as_text(own_table.unedited(*own_table.named_by(scene)), before).index)
    made = edits.with_changes(
        before, rows, {"edited_rows": {}, "added_rows": [], "deleted_rows": [], **changes}
    )
    return scene.but(recipe=replace(scene["recipe"], edits={"": made}))


def test_the_grid_reads_a_number_as_a_file_would_and_keeps_what_it_cannot_read():
    scene = changed(
        own(target="zone"), edited_rows={0: {"2": "6,75", "1": "many"}, 1: {"2": "80%", "4": None}}
    )
    first, second = scene.source.features[:2].fillna(-1).to_numpy().tolist()
    assert (first, second) == ([-1, 6.75, 300], [3, 0.8, -1])
    assert "“many”, typed into “rooms”" in " ".join(worded_remarks(scene))
    shown = edits.as_text(own_table.unedited(*own_table.named_by(scene)), scene["recipe"].edits[""])
    assert shown.iloc[0].tolist() == ["1", "many", "6,75", "north", "300"]


def test_edits_build_on_each_other_and_stay_with_their_rows():
    scene = changed(own(target="zone"), deleted_rows=[0], added_rows=[{"2": "1", "3": "east"}, {"3": "west"}])
    scene = changed(
        scene, edited_rows={0: {"2": "2"}, 11: {"1": "9"}}, deleted_rows=[12], added_rows=[{"3": "up"}]
    )
    rows = own_table.reading(*own_table.named_by(scene)).table
    assert (len(rows), rows["Id"][0], rows["price"][0]) == (13, 2, 2)
    assert rows[["rooms", "price", "zone"]][-2:].fillna(0).to_numpy().tolist() == [
        [9, 1, "east"],
        [0, 0, "up"],
    ]
    bare = own_table.reading(*own_table.named_by(read_again(scene, header=False))).table
    assert (bare["x1"][1], bare["x3"][1]) == (2, 2)


@pytest.mark.parametrize(
    "wrong", [[], {"": []}, {"": {"x": None}}, {"": {"1": {"a": "b"}}}, {"": {"1": {"0": 1}}}]
)
def test_damaged_edits_are_refused(wrong):
    with pytest.raises(ValueError):
        Recipe.parse(json.dumps({"id": "a", "name": "a", "edits": wrong}))


def followed(outline, raw):
    """What a link with this outline makes of a file that is brought to it, and its note."""
    scene = own(raw)
    recipe, note = bring.as_linked(*own_table.named_by(scene), outline)
    return scene.but(recipe=recipe), note


@pytest.mark.parametrize(
    ("raw", "chosen"),
    [
        (HOUSES, {"target": "price", "use": {"Id": True, "plot": False}, "kinds": {"rooms": "text"}}),
        (HOUSES, {"target": "rooms", "task": "regression", "merges": {"zone": {"North": "north"}}}),
        (HOUSES, {"target": "x4", "header": False, "drop_lone": True, "decimal": ".", "encoding": "cp1251"}),
        (BOOK, {"sheet": "houses", "header_row": 2, "target": "zone", "edition": 1}),
    ],
    ids=["columns", "task and spellings", "reading", "sheet"],
)
def test_a_link_gives_the_same_file_the_same_model_and_holds_none_of_its_words(raw, chosen):
    scene = own(raw, **chosen)
    outline = sources.missing_id(scene)["outline"]
    assert not any(word in outline.lower() for word in ("rooms", "price", "zone", "plot", "north", "houses"))
    again, note = followed(scene.but(outline=outline)["outline"], raw)
    pd.testing.assert_frame_equal(again.source.table(), scene.source.table())
    assert (again.source.classes, note) == (scene.source.classes, "")
    assert sources.missing_id(again.but(outline=outline)) == {}


def test_a_link_says_what_it_cannot_apply():
    outline = sources.missing_id(changed(own(), deleted_rows=[0]))["outline"]
    assert followed(outline, HOUSES)[1] == "link_without_edits"
    old, note = followed(None, b"'a','b'\n1,'x'\n2,'y'\n")
    assert (old.source.classes, note) == (("'x'", "'y'"), "link_without_outline")
    for other, raw in ((outline, b"a,b\n1,x\n2,y\n"), (f"{outline}.sheet4", HOUSES), ("target1", HOUSES)):
        with pytest.raises(Problem, match="another table"):
            followed(other, raw)
