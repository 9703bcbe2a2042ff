"""The controls that revise the recipe of a visitor's table, its grid among them."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal, get_args

import streamlit as st

from core.columns import is_category
from core.data.own import Prepared, Recipe, Spelling, as_merges, spellings
from core.problem import Problem
from core.tables import edits
from core.tables.advice import Task
from core.tables.text import ENCODINGS
from ui.engine import own_table
from ui.engine.page import Page
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.text import Text
from ui.toolkit import session
from ui.toolkit.controls import button, question
from ui.toolkit.elements import element

MOST_SPELLINGS = 20
MOST_PILLS, MOST_PILL_LETTERS = 14, 150  # more or longer names go in a menu
GRID_ROWS, GRID_COLUMNS = 1_000, 40
LONGEST_RECIPE = 250_000  # bytes; it travels with every request for a picture
DECIMAL_MARKS = {"auto": None, "point": ".", "comma": ","}
GRID = "state of the grid"

Changes = dict[str, Any]


def _revise(page: Page, changes: Callable[[Scene], Changes], *, typed: bool = False) -> None:
    """A revision that spoils the table raises the Problem, and is not made. What is `typed` is kept even so.

    It starts from the latest recipe, which has the revisions that the tab has yet to hear of.
    """
    scene = session.current().scene(page.name)
    visitor, upload, before = own_table.named_by(scene)
    recipe = replace(before, **changes(scene))
    if len(str(recipe).encode()) > LONGEST_RECIPE:
        raise Problem("too_many_edits", "There are too many edits to keep.")
    own_table.reading(visitor, upload, recipe)
    if not typed and own_table.learnable(visitor, upload, before):
        own_table.prepared(visitor, upload, recipe)
    session.choose(scene, recipe=recipe)


def _control(
    scene: Scene,
    name: str,
    options: Mapping[str, str],
    value: str | list[str],
    changes: Callable[[Scene, Any], Changes],
    label: str = "",
    style: Literal["menu", "buttons", "pills", "switch"] = "menu",
) -> None:
    """One that revises the recipe."""

    def answer(seen: Scene, picked: Any) -> None:
        _revise(seen.page, lambda latest: changes(latest, picked))

    label = label or scene.t(f"own.{name}")
    question(f"own-{name}", label, options, value, answer, style=style, none=scene.t("own.none"))


def _named(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def _read_again(scene: Scene, **changes: Any) -> Changes:
    """Another way to read the file, which keeps what was decided about the columns."""
    visitor, upload, before = own_table.named_by(scene)
    recipe = replace(before, **_settled(scene), **changes)
    if "sheet" not in changes:
        old, new = (
            own_table.reading(visitor, upload, replace(one, kinds={})).table for one in (before, recipe)
        )
        if old.shape[1] == new.shape[1]:
            recipe = recipe.renamed(dict(zip(old.columns, new.columns, strict=True)))
    # A name that has become a row may turn the target into text.
    return asdict(recipe if own_table.learnable(visitor, upload, recipe) else replace(recipe, task=None))


def _settled(scene: Scene) -> Changes:
    """Once the user has seen a target, no other choice may move it. A guess is still to be answered."""
    prepared = own_table.learnable(*own_table.named_by(scene))
    return {"target": prepared.advice.target} if prepared and not prepared.advice.guessed else {}


def where_to_read(scene: Scene) -> None:
    """The sheet and the header row."""

    def on_sheet(latest: Scene, sheet: str) -> Changes:
        return _read_again(latest, sheet=sheet, header=None, header_row=None)

    def under_row(latest: Scene, row: str) -> Changes:
        return _read_again(latest, header=row != "0", header_row=int(row) or None)

    t, reading = scene.t, own_table.reading(*own_table.named_by(scene))
    if len(reading.sheets) > 1:
        _control(scene, "sheet", _named(reading.sheets), reading.sheet or "", on_sheet)
    if reading.top_rows:
        rows = {str(row): t("own.header_row", row=row, value=text) for row, text in reading.top_rows.items()}
        _control(scene, "header", {"0": t("own.no_header"), **rows}, str(reading.header_row), under_row)


def how_to_read(scene: Scene) -> None:
    """The encoding, the decimal mark and the columns' kinds."""

    def retyped(latest: Scene, switch: tuple[str, bool]) -> Changes:
        name, is_text = switch
        return {
            **_settled(latest),
            "kinds": {**latest["recipe"].kinds, name: "text" if is_text else "number"},
        }

    _, upload, recipe = own = own_table.named_by(scene)
    t, reading = scene.t, own_table.reading(*own)
    if reading.encoding in ENCODINGS and not upload.raw.isascii():
        encodings = {name: t(f"own.encodings.{name}") for name in ENCODINGS}
        _control(
            scene, "encoding", encodings, reading.encoding, lambda now, name: _read_again(now, encoding=name)
        )
    marks = {name: t(f"own.decimal_{name}") for name in DECIMAL_MARKS}
    mark = next(name for name, mark in DECIMAL_MARKS.items() if mark == recipe.decimal)
    _control(scene, "decimal", marks, mark, lambda _, name: {"decimal": DECIMAL_MARKS[name]}, style="buttons")
    texts = [name for name in reading.table.columns if is_category(reading.table[name])]
    _control(scene, "texts", _named(_columns(scene)), texts, retyped)


def _columns(scene: Scene) -> list[str]:
    return list(own_table.reading(*own_table.named_by(scene)).table.columns)


def _fit_in_pills(names: list[str]) -> bool:
    return len(names) <= MOST_PILLS and len("".join(names)) <= MOST_PILL_LETTERS


def target(scene: Scene) -> None:
    """With nothing selected, while it is a question."""

    def changes(_: Scene, name: str) -> Changes:
        return {"target": name, "task": None, "drop_lone": False}

    names, chosen = _columns(scene), _settled(scene).get("target", "")
    label = "" if chosen else scene.t("own.which_target")
    if _fit_in_pills(names):
        _control(scene, "target", _named(names), chosen, changes, label, "pills")
    else:
        prompt = {} if chosen else {"": scene.t("own.choose")}
        _control(scene, "target", prompt | _named(names), chosen, changes, label)


def task(scene: Scene, prepared: Prepared) -> None:
    def changes(latest: Scene, task: str) -> Changes:
        return {"target": own_table.prepared(*own_table.named_by(latest)).advice.target, "task": task}

    tasks = {name: scene.t(f"own.{name}") for name in get_args(Task)}
    _control(scene, "task", tasks, prepared.advice.task, changes, style="buttons")


def left_out(scene: Scene, prepared: Prepared) -> None:
    """Every pill shows, so those that are lit are the ones in use. A menu names the others."""
    in_pills = _fit_in_pills(_columns(scene))

    def changes(latest: Scene, switch: tuple[str, bool]) -> Changes:
        name, is_picked = switch
        return {**_settled(latest), "use": {**latest["recipe"].use, name: is_picked == in_pills}}

    others = _named(name for name in _columns(scene) if name != prepared.advice.target)
    if in_pills:
        _control(scene, "used", others, list(prepared.dataset.features.columns), changes, style="pills")
    else:
        _control(scene, "unused", others, prepared.left_out, changes)


def corrections(scene: Scene, prepared: Prepared) -> None:
    def switch(name: str, is_on: bool, changes: Callable[[Scene, bool], Changes], label: str = "") -> None:
        states = _named("01")
        _control(scene, name, states, write(is_on), lambda now, on: changes(now, on == "1"), label, "switch")

    def merged(pair: Spelling, latest: Scene, is_on: bool) -> Changes:
        others = spellings(latest["recipe"].merges) - {pair}
        return {**_settled(latest), "merges": as_merges(others | {pair} if is_on else others)}

    recipe: Recipe = scene["recipe"]
    made = spellings(recipe.merges)
    for index, pair in enumerate(sorted(made | spellings(prepared.advice.merges))[:MOST_SPELLINGS]):
        label = scene.t("own.merge", column=pair[0], label=pair[1], usual=pair[2])
        switch(f"merge-{index}", pair in made, partial(merged, pair), label)
    if recipe.drop_lone or any(remark.code == "one_row_class" for remark in prepared.advice.remarks):
        switch("drop_lone", bool(recipe.drop_lone), lambda _, drop: {"drop_lone": drop})


def fits_in_grid(scene: Scene, rows: int, columns: int) -> bool:
    """If not, it says so."""
    if not (fits := rows <= GRID_ROWS and columns <= GRID_COLUMNS):
        st.caption(scene.t("own.too_large_to_edit", rows=GRID_ROWS, columns=GRID_COLUMNS))
    return fits


@dataclass
class _Grid:
    """Given other cells, Streamlit's grid starts afresh and loses its place. So it keeps those that it began
    with for as long as its own changes lead from them to the present table."""

    key: str
    page: Page
    of: object  # the file, and how it was read
    sheet: str
    start: edits.Edits
    rows: list[str]
    taken: edits.Edits  # as last put in the recipe

    def typed(self) -> edits.Edits:
        changes = st.session_state.get(self.key)
        return edits.with_changes(self.start, self.rows, changes) if changes else self.taken


def _keep_edits(page: Page, sheet: str, made: edits.Edits) -> None:
    def changes(latest: Scene) -> Changes:
        return {**_settled(latest), "edits": {**latest["recipe"].edits, sheet: made}}

    _revise(page, changes, typed=True)


def take_edits() -> None:
    """At the start of a run, on any page. A callback would be lost if another run replaced its own."""
    state: _Grid | None = st.session_state.get(GRID)
    if state and (made := state.typed()) != state.taken:
        try:
            _keep_edits(state.page, state.sheet, made)
        except Problem as problem:
            session.tell(Text(session.language()).problem(problem))
            del st.session_state[GRID]
        state.taken = made


def grid(scene: Scene) -> None:
    """Each edit goes into the recipe as it is made. Cells are text, so that the grid discards nothing."""
    _, upload, recipe = own = own_table.named_by(scene)
    reading = own_table.unedited(*own)
    if not fits_in_grid(scene, *reading.table.shape):
        return
    sheet, of = reading.sheet or "", (upload.id, recipe.choices)
    present, state = recipe.edits.get(sheet, {}), st.session_state.get(GRID)
    if not state or (state.of, state.taken) != (of, present) or state.key not in st.session_state:
        key, rows = f"own-grid-{secrets.token_hex(4)}", list(edits.as_text(reading, present).index)
        state = st.session_state[GRID] = _Grid(key, scene.page, of, sheet, present, rows, present)

    st.caption(scene.t("own.grid"))
    st.data_editor(
        edits.as_text(reading, state.start).reset_index(drop=True),
        # By position, since the grid gives some names a meaning of its own.
        column_config={str(place): name for place, name in enumerate(reading.table.columns)},
        num_rows="dynamic",
        hide_index=True,
        placeholder=scene.t("value.missing"),
        key=state.key,
    )
    element("grid-guard", "grid-guard", {})
    if present:
        with st.popover(scene.t("own.discard_edits")):
            label = scene.t("own.discard_edits_sure", count=len(present))
            button("discard_edits", label, lambda seen: _keep_edits(seen.page, sheet, {}))
