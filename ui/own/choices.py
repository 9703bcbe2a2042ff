"""The controls that revise the recipe of a visitor's table, its grid among them."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from core.columns import is_category
from core.data.own import Prepared, Recipe, Spelling, as_merges, spellings
from core.problem import Problem
from core.tables import edits
from core.tables.advice import Task
from core.tables.text import ENCODINGS
from ui import session
from ui.own import table
from ui.scene import Scene
from ui.text import plain

MOST_SPELLINGS = 20
MOST_PILLS, MOST_PILL_LETTERS = 14, 150  # more or longer names go in a menu
GRID_ROWS, GRID_COLUMNS = 1_000, 40
LONGEST_RECIPE = 250_000  # bytes; it travels with every request for a picture
GRID_START = "start of the grid"

Changes = dict[str, Any]


def _widget(
    scene: Scene,
    draw: Callable[..., Any],
    name: str,
    value: Any,
    changes: Callable[[Any], Changes],
    label: str = "",
    *,
    typed: bool = False,
    **options: Any,
) -> None:
    """A widget that revises the recipe. A revision that spoils the table says why, and is not made.

    What is `typed` is kept even so. A `value` of `...` is for a widget that cannot be given one.
    """

    def revise() -> None:
        visitor, upload, before = table.named_by(scene)
        try:
            recipe = replace(before, **changes(st.session_state[key]))
            if len(str(recipe).encode()) > LONGEST_RECIPE:
                raise Problem("too_many_edits", "There are too many edits to keep.")
            table.reading(visitor, upload, recipe)
            if not typed and table.learnable(visitor, upload, before):
                table.prepared(visitor, upload, recipe)
        except Problem as problem:
            st.toast(plain(scene.t.problem(problem)), duration="long")
        else:
            session.choose(scene, recipe=recipe)

    key = f"own-{name}"
    if value is not ...:
        st.session_state[key] = value
    draw(label or scene.t(f"own.{name}"), key=key, on_change=revise, **options)


def _read_again(scene: Scene, **changes: Any) -> Changes:
    """Another way to read the file, which keeps what was decided about the columns."""
    visitor, upload, before = own = table.named_by(scene)
    prepared = table.learnable(*own)
    recipe = replace(before, **_settled(prepared), **changes)
    if "sheet" not in changes:
        old, new = (table.reading(visitor, upload, replace(one, kinds={})).table for one in (before, recipe))
        if old.shape[1] == new.shape[1]:
            recipe = recipe.renamed(dict(zip(old.columns, new.columns, strict=True)))
    # A name that has become a row may turn the target into text.
    return asdict(recipe if table.learnable(visitor, upload, recipe) else replace(recipe, task=None))


def _settled(prepared: Prepared | None) -> Changes:
    """Once the user has seen a target, no other choice may move it. A guess is still to be answered."""
    return {"target": prepared.advice.target} if prepared and not prepared.advice.guessed else {}


def where_to_read(scene: Scene) -> None:
    """The sheet and the header row."""
    t, reading = scene.t, table.reading(*table.named_by(scene))
    if len(reading.sheets) > 1:
        _widget(
            scene,
            st.selectbox,
            "sheet",
            reading.sheet,
            lambda sheet: _read_again(scene, sheet=sheet, header=None, header_row=None),
            options=reading.sheets,
            width=160,
        )
    if reading.top_rows:
        rows = {row: t("own.header_row", row=row, value=cells) for row, cells in reading.top_rows.items()}
        rows = {0: t("own.no_header"), **rows}
        _widget(
            scene,
            st.selectbox,
            "header",
            reading.header_row,
            lambda row: _read_again(scene, header=bool(row), header_row=row or None),
            options=list(rows),
            format_func=rows.__getitem__,
            filter_mode=None,
            width=260,
        )


def how_to_read(scene: Scene, prepared: Prepared | None) -> None:
    """The encoding, the decimal mark and the columns' kinds."""
    _, upload, recipe = own = table.named_by(scene)
    reading = table.reading(*own)
    if reading.encoding in ENCODINGS and not upload.raw.isascii():
        _widget(
            scene,
            st.selectbox,
            "encoding",
            reading.encoding,
            lambda encoding: _read_again(scene, encoding=encoding),
            options=ENCODINGS,
            format_func=lambda encoding: scene.t(f"own.encodings.{encoding}"),
            width=260,
        )
    marks = {"auto": None, "point": ".", "comma": ","}
    _widget(
        scene,
        st.segmented_control,
        "decimal",
        next(name for name, mark in marks.items() if mark == recipe.decimal),
        lambda name: {"decimal": marks[name]},
        options=list(marks),
        format_func=lambda name: scene.t(f"own.decimal_{name}"),
        required=True,
    )
    names = list(reading.table.columns)
    texts = [name for name in names if is_category(reading.table[name])]

    def retyped(chosen: Sequence[str]) -> Changes:
        kinds = {name: "text" if name in chosen else "number" for name in set(chosen) ^ set(texts)}
        return {**_settled(prepared), "kinds": {**recipe.kinds, **kinds}}

    _widget(scene, _menu_of_several(scene), "texts", texts, retyped, options=names)


def _menu_of_several(scene: Scene) -> Callable[..., Any]:
    return partial(st.multiselect, placeholder=scene.t("own.none"), wrap=True)


def _fit_in_pills(scene: Scene) -> bool:
    names = table.reading(*table.named_by(scene)).table.columns
    return len(names) <= MOST_PILLS and len("".join(names)) <= MOST_PILL_LETTERS


def target(scene: Scene, prepared: Prepared | None) -> None:
    """With nothing selected, while it is a question."""
    chosen = _settled(prepared).get("target")
    pills = partial(st.pills, format_func=plain, required=True, wrap=True)
    _widget(
        scene,
        pills
        if _fit_in_pills(scene)
        else partial(st.selectbox, index=None, placeholder=scene.t("own.choose")),
        "target",
        chosen,
        lambda name: {"target": name, "task": None, "drop_lone": False} if name else {},
        "" if chosen else f"**{scene.t('own.which_target')}**",
        options=list(table.reading(*table.named_by(scene)).table.columns),
    )


def task(scene: Scene, prepared: Prepared) -> None:
    _widget(
        scene,
        st.segmented_control,
        "task",
        prepared.advice.task,
        lambda task: {"target": prepared.advice.target, "task": task},
        options=get_args(Task),
        format_func=lambda task: scene.t(f"own.{task}"),
        required=True,
    )


def left_out(scene: Scene, prepared: Prepared) -> None:
    own, unused = table.named_by(scene), list(prepared.left_out.columns)

    def changes(chosen: Sequence[str]) -> Changes:
        switched = {name: name not in chosen for name in set(chosen) ^ set(unused)}
        return {**_settled(prepared), "use": {**own[2].use, **switched}}

    others = [name for name in table.reading(*own).table.columns if name != prepared.advice.target]
    if not _fit_in_pills(scene):
        _widget(scene, _menu_of_several(scene), "unused", unused, changes, options=others)
        return
    # Every pill shows, so those that are lit are the ones in use.
    _widget(
        scene,
        partial(st.pills, selection_mode="multi", format_func=plain, wrap=True),
        "used",
        list(prepared.dataset.features),
        lambda used: changes([name for name in others if name not in used]),
        options=others,
    )


def corrections(scene: Scene, prepared: Prepared) -> None:
    recipe: Recipe = scene["recipe"]
    made = spellings(recipe.merges)

    def merge_switch(index: int, pair: Spelling) -> None:
        changes = {**_settled(prepared), "merges": as_merges(made ^ {pair})}
        label = plain(scene.t("own.merge", column=pair[0], label=pair[1], usual=pair[2]))
        _widget(scene, st.toggle, f"merge-{index}", pair in made, lambda _: changes, label)

    for index, pair in enumerate(sorted(made | spellings(prepared.advice.merges))[:MOST_SPELLINGS]):
        merge_switch(index, pair)
    if recipe.drop_lone or any(remark.code == "one_row_class" for remark in prepared.advice.remarks):
        _widget(scene, st.toggle, "drop_lone", recipe.drop_lone, lambda drop: {"drop_lone": drop})


def fits_in_grid(scene: Scene, rows: int, columns: int) -> bool:
    """If not, it says so."""
    if not (fits := rows <= GRID_ROWS and columns <= GRID_COLUMNS):
        st.caption(scene.t("own.too_large_to_edit", rows=GRID_ROWS, columns=GRID_COLUMNS))
    return fits


def grid(scene: Scene) -> None:
    """Each edit goes into the recipe as it is made. Cells are text, so that the grid discards nothing."""
    _, upload, recipe = own = table.named_by(scene)
    reading = table.unedited(*own)
    if not fits_in_grid(scene, *reading.table.shape):
        return
    sheet = reading.sheet or ""
    present, settled = recipe.edits.get(sheet, {}), _settled(table.learnable(*own))

    # Given other cells, Streamlit's grid starts afresh and loses its place. So it keeps those that it began
    # with for as long as its own changes lead from them to the present table.
    count, of, start, rows = st.session_state.get(GRID_START, (0, None, {}, []))
    changes, now = st.session_state.get(f"own-grid-{count}"), (upload.id, recipe.choices)
    if of != now or present != (edits.with_changes(start, rows, changes) if changes else start):
        count, start = count + 1, present
    cells = edits.as_text(reading, start)
    rows = list(cells.index)
    st.session_state[GRID_START] = count, now, start, rows

    def editor(label: str, **options: Any) -> None:
        st.caption(label)
        # By position, since the grid gives some names a meaning of its own.
        names = {str(at): name for at, name in enumerate(reading.table.columns)}
        missing = scene.t("value.missing")
        shown = cells.reset_index(drop=True)
        st.data_editor(
            shown, column_config=names, num_rows="dynamic", hide_index=True, placeholder=missing, **options
        )

    def button(label: str, key: str, on_change: Callable[[], None]) -> None:
        with st.popover(label):
            st.button(scene.t("own.discard_edits_sure", count=len(present)), key=key, on_click=on_change)

    def with_edits(made: edits.Edits) -> Changes:
        return {**settled, "edits": {**recipe.edits, sheet: made}}

    def typed(changes: Any) -> Changes:
        return with_edits(edits.with_changes(start, rows, changes))

    _widget(scene, editor, f"grid-{count}", ..., typed, scene.t("own.grid"), typed=True)
    if present:
        _widget(scene, button, "discard_edits", ..., lambda _: with_edits({}))
