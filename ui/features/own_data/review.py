"""What was made of a visitor's table, with the means to change it. It follows an upload on any page."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data.own import Prepared
from core.problem import Problem
from ui.engine import own_table, sources
from ui.engine.scene import Scene
from ui.engine.text import as_typed
from ui.features.own_data import bring, choices, preview
from ui.toolkit.controls import button, page_link
from ui.toolkit.elements import element, live

FIRST_ROWS = 4
MOST_REMARKS = 3


def above_page(scene: Scene) -> None:
    """Until it is closed; and it cannot be while the target is in question."""
    place = st.container(key="above_page")  # even when empty, so that the page below keeps its elements
    if scene.page.name == bring.DATA_PAGE or scene.query.get("data") != sources.OWN:
        return
    if scene["draw"]:  # the first stroke changes the data, and the canvas must not move then
        return
    try:
        visitor, _, _ = own = own_table.named_by(scene)
        own_table.reading(*own)
    except Problem:  # the page says so
        return
    prepared = own_table.learnable(*own)
    if asking := not prepared or prepared.advice.guessed:
        visitor.belongings[own_table.REVIEWING] = True
    if not visitor.belongings.get(own_table.REVIEWING):
        return
    with place, st.container(border=True, key="review", gap="xsmall"):
        left, right = _table_and_task(scene, prepared)
        if said := preview.worded_remarks(scene):
            more = [scene.t("own.more_remarks", count=len(said) - MOST_REMARKS)] * (len(said) > MOST_REMARKS)
            left.caption(as_typed(" ".join(said[:MOST_REMARKS] + more)))
        with right, st.container(horizontal=True, vertical_alignment="center"):
            if not asking:
                button(
                    "reviewed", scene.t("own.done"), lambda _: own_table.close_review(visitor), look="primary"
                )
            bring.way_back(scene)
            page_link(bring.DATA_PAGE, scene.t("own.more_choices"), key="to_choices")


def on_data_page(scene: Scene) -> None:
    prepared = own_table.learnable(*own_table.named_by(scene))
    with st.container(border=True, key="review", gap="xsmall"):
        _table_and_task(scene, prepared)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choices.how_to_read(scene)
            bring.way_back(scene)
        if prepared:
            choices.corrections(scene, prepared)
    with st.container(key="remarks"):
        live(scene, "remarks")


def _table_and_task(scene: Scene, prepared: Prepared | None) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Gives the two columns that it has drawn in."""
    _, _, recipe = own = own_table.named_by(scene)
    read = own_table.reading(*own).table
    left, right = st.columns(2, gap="medium")
    with left:
        title = scene.t("own.shape", name=recipe.name, rows=len(read), columns=read.shape[1])
        picture = preview.first_rows(scene, title, read, FIRST_ROWS, prepared)
        element("card", "first_rows", {"picture": picture})
        with st.container(horizontal=True):
            choices.where_to_read(scene)
    with right:
        asking = not prepared or prepared.advice.guessed
        with st.container(key="question" if asking else None, gap="xsmall"):
            choices.target(scene)
            if asking:
                st.caption(as_typed(_why_asked(scene)))
        if prepared:
            with st.container(horizontal=True):
                choices.task(scene, prepared)
                choices.left_out(scene, prepared)
    return left, right


def _why_asked(scene: Scene) -> str:
    try:
        return scene.t("own.guessed", target=own_table.prepared(*own_table.named_by(scene)).advice.target)
    except Problem as problem:
        return scene.t.problem(problem)
