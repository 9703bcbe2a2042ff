"""What was made of a visitor's table, with the means to change it. It follows an upload on any page."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data.own import Prepared
from core.problem import Problem
from ui import sources
from ui.controls import button
from ui.live.elements import element, live
from ui.own import bring, choices, table
from ui.scene import Scene
from ui.text import plain
from ui.views import data_summary

FIRST_ROWS = 4
MOST_REMARKS = 3


def above_page(scene: Scene) -> None:
    """Until it is closed; and it cannot be while the target is in question."""
    place = st.container()  # even when empty, so that the page below keeps its elements
    if scene.page.name == bring.DATA_PAGE or scene.query.get("data") != sources.OWN:
        return
    if scene["draw"]:  # the first stroke changes the data, and the canvas must not move then
        return
    try:
        visitor, _, _ = own = table.named_by(scene)
        table.reading(*own)
    except Problem:  # the page says so
        return
    prepared = table.learnable(*own)
    if asking := not prepared or prepared.advice.guessed:
        visitor.belongings[bring.REVIEWING] = True
    if not visitor.belongings.get(bring.REVIEWING):
        return
    with place, st.container(border=True, key="review", gap="xsmall"):
        left, right = _table_and_task(scene, prepared)
        if said := data_summary.worded_remarks(scene):
            more = [scene.t("own.more_remarks", count=len(said) - MOST_REMARKS)] * (len(said) > MOST_REMARKS)
            left.caption(plain(" ".join(said[:MOST_REMARKS] + more)))
        with right, st.container(horizontal=True, vertical_alignment="center"):
            if not asking:
                button("reviewed", scene.t("own.done"), lambda _: bring.close_review(visitor), look="primary")
            bring.way_back(scene)
            bring.link_to_data_page(scene, "own.more_choices")


def on_data_page(scene: Scene) -> None:
    prepared = table.learnable(*table.named_by(scene))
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
    _, _, recipe = own = table.named_by(scene)
    read = table.reading(*own).table
    left, right = st.columns(2, gap="medium")
    with left:
        title = scene.t("own.shape", name=recipe.name, rows=len(read), columns=read.shape[1])
        picture = data_summary.first_rows(scene, title, read, FIRST_ROWS, prepared)
        element("card", "first_rows", {"picture": picture})
        with st.container(horizontal=True):
            choices.where_to_read(scene)
    with right:
        asking = not prepared or prepared.advice.guessed
        with st.container(key="question" if asking else None, gap="xsmall"):
            choices.target(scene)
            if asking:
                st.caption(plain(_why_asked(scene)))
        if prepared:
            with st.container(horizontal=True):
                choices.task(scene, prepared)
                choices.left_out(scene, prepared)
    return left, right


def _why_asked(scene: Scene) -> str:
    try:
        return scene.t("own.guessed", target=table.prepared(*table.named_by(scene)).advice.target)
    except Problem as problem:
        return scene.t.problem(problem)
