"""The data page's controls for a visitor's table, and its grid."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.columns import is_category
from core.data.own import Prepared, Recipe, Upload, from_grid
from core.problem import Problem
from core.tables.read import Reading
from core.tables.text import ENCODINGS
from ui import session, sources
from ui.own import bring, table
from ui.scene import Scene
from ui.text import plain

MOST_SPELLINGS = 20
GRID_ROWS, GRID_COLUMNS = 1_000, 40

Changes = dict[str, Any]


def _widget(
    scene: Scene,
    draw: Callable[..., Any],
    name: str,
    value: Any,
    changes: Callable[[Any], Changes],
    label: str = "",
    **options: Any,
) -> None:
    """A widget that revises the recipe. A revision that cannot be used says why, and is not made."""

    def revise() -> None:
        visitor, upload, before = table.named_by(scene)
        recipe = replace(before, **changes(st.session_state[key]))
        try:
            table.prepared(visitor, upload, recipe)
        except Problem as problem:
            st.toast(plain(scene.t.problem(problem)), duration="long")
        else:
            session.choose(scene, recipe=recipe)

    key = f"own-{name}"
    st.session_state[key] = value
    draw(label or scene.t(f"own.{name}"), key=key, on_change=revise, **options)


def controls(scene: Scene) -> None:
    own = table.named_by(scene)
    reading = table.reading(*own)
    _how_to_read(scene, reading, *own[1:])
    prepared = table.prepared(*own)
    _what_to_learn(scene, reading.table, prepared, own[2])
    _corrections(scene, prepared, own[2])


def _how_to_read(scene: Scene, reading: Reading, upload: Upload, recipe: Recipe) -> None:
    afresh: Changes = {"kinds": {}, "target": None, "task": None, "use": {}, "merges": {}}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if len(reading.sheets) > 1:
            _widget(
                scene,
                st.selectbox,
                "sheet",
                reading.sheet,
                lambda sheet: {**afresh, "header": None, "sheet": sheet},
                options=reading.sheets,
                width=220,
            )
        if reading.encoding in ENCODINGS and not upload.raw.isascii():
            _widget(
                scene,
                st.selectbox,
                "encoding",
                reading.encoding,
                lambda encoding: {**afresh, "encoding": encoding},
                options=ENCODINGS,
                format_func=lambda encoding: scene.t(f"own.encodings.{encoding}"),
                width=270,
            )
        marks = {"auto": None, "point": ".", "comma": ","}
        mark = next(name for name, mark in marks.items() if mark == recipe.decimal)
        _widget(
            scene,
            st.segmented_control,
            "decimal",
            mark,
            lambda name: {"decimal": marks[name]},
            options=list(marks),
            format_func=lambda name: scene.t(f"own.decimal_{name}"),
            required=True,
        )
        _widget(scene, st.toggle, "header", reading.header, lambda header: {**afresh, "header": header})


def _what_to_learn(scene: Scene, read: pd.DataFrame, prepared: Prepared, recipe: Recipe) -> None:
    advice, names = prepared.advice, list(map(str, read.columns))
    others = [name for name in names if name != advice.target]
    texts = [name for name in names if is_category(read[name])]
    # Once the user has seen a target, no other choice may move it.
    settled: Changes = {"target": advice.target}

    def used(chosen: Sequence[str]) -> Changes:
        return {**settled, "use": {name: name in chosen for name in set(chosen) ^ set(advice.features)}}

    def retyped(chosen: Sequence[str]) -> Changes:
        kinds = {name: "text" if name in chosen else "number" for name in set(chosen) ^ set(texts)}
        return {**settled, "kinds": {**recipe.kinds, **kinds}}

    def left_out(chosen: Sequence[str]) -> Changes:
        return used([name for name in others if name not in chosen])

    target, task, out, kinds = st.columns([1, 1.1, 1.3, 1.3])
    chips: dict[str, Any] = {"placeholder": scene.t("own.none"), "wrap": True}
    with target:
        _widget(
            scene,
            st.selectbox,
            "target",
            advice.target,
            lambda name: {"target": name, "task": None, "drop_lone": False},
            options=names,
        )
    with task:
        _widget(
            scene,
            st.selectbox,
            "task",
            advice.task,
            lambda task: {**settled, "task": task},
            options=("classification", "regression"),
            format_func=lambda task: scene.t(f"own.{task}"),
        )
    with out:
        unused = [name for name in others if name not in prepared.dataset.features]
        _widget(scene, st.multiselect, "unused", unused, left_out, options=others, **chips)
    with kinds:
        _widget(scene, st.multiselect, "texts", texts, retyped, options=names, **chips)


def _corrections(scene: Scene, prepared: Prepared, recipe: Recipe) -> None:
    def pairs(merges: Any) -> set[tuple[str, str, str]]:
        return {(column, *pair) for column, found in merges.items() for pair in found.items()}

    def merge_switch(index: int, pair: tuple[str, str, str]) -> None:
        def switched(_: bool) -> Changes:
            merges: dict[str, dict[str, str]] = {}
            for column, label, usual in sorted(made ^ {pair}):
                merges.setdefault(column, {})[label] = usual
            return {"target": prepared.advice.target, "merges": merges}

        label = plain(scene.t("own.merge", column=pair[0], label=pair[1], usual=pair[2]))
        _widget(scene, st.toggle, f"merge-{index}", pair in made, switched, label)

    made = pairs(recipe.merges)
    for index, pair in enumerate(sorted(made | pairs(prepared.advice.merges))[:MOST_SPELLINGS]):
        merge_switch(index, pair)
    if recipe.drop_lone or any(remark.code == "one_row_class" for remark in prepared.advice.remarks):
        _widget(scene, st.toggle, "drop_lone", recipe.drop_lone, lambda drop: {"drop_lone": drop})


def grid(scene: Scene) -> None:
    """Edits the visitor's table, or a copy of any other, which then becomes theirs."""
    data, before = scene.source, None
    if scene["data"] == sources.OWN:
        own = table.named_by(scene)
        shown, before = table.reading(*own).table, own[2]
    else:
        shown = data.table()
    if len(shown) > GRID_ROWS or shown.shape[1] > GRID_COLUMNS:
        st.caption(scene.t("own.too_large_to_edit", rows=GRID_ROWS, columns=GRID_COLUMNS))
        return
    # By position, since the grid gives some names a meaning of its own; and as floats, to take any number.
    names = {str(index): str(name) for index, name in enumerate(shown.columns)}
    cells = pd.DataFrame(
        {at: shown[name].astype("str" if is_category(shown[name]) else float) for at, name in names.items()}
    )
    with st.form("grid", border=False):
        edited = st.data_editor(
            cells,
            column_config=names,
            num_rows="dynamic",
            hide_index=True,
            placeholder=scene.t("value.missing"),
        )
        applied = st.form_submit_button(scene.t("own.apply" if before else "own.apply_copy"), type="primary")
    if not applied:
        return
    name = before.name if before else scene.t(f"param.data.{scene['data']}")
    task: Any = "classification" if data.classes else "regression"
    upload, recipe = from_grid(edited.rename(columns=names), name, data.target_name, task)
    recipe = replace(recipe, use={name: name in data.features for name in names.values()})
    if before:
        recipe = replace(recipe, merges=before.merges, drop_lone=before.drop_lone)
    table.check_room(len(upload.raw))
    table.prepared(session.current().visitor, upload, recipe)
    bring.adopt(scene, upload, recipe)
    st.rerun()
