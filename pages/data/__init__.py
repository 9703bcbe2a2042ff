"""Bring a table, and see what any data set holds."""

from contextlib import suppress

import streamlit as st

from core.problem import Problem
from pages.data import summary
from ui.engine import sources
from ui.engine.page import Page
from ui.engine.params import Flag
from ui.engine.scene import Scene
from ui.engine.shared_params import DATA, VISITOR
from ui.engine.text import as_typed
from ui.features.own_data import bring, choices, review
from ui.toolkit.controls import control, page_link
from ui.toolkit.elements import live
from ui.web import panel


def draw(scene: Scene) -> None:
    with panel.beside_panel(scene, _panel), st.container(key="content", gap="xsmall"):
        _content(scene)


def _panel(scene: Scene) -> None:
    panel.title(scene)
    panel.data_and_more(scene)


def _content(scene: Scene) -> None:
    bring.uploader(scene, paste=True)
    if scene["data"] == sources.OWN:
        review.on_data_page(scene)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="train_with"):
        st.markdown(f"**{scene.t('train_with')}**", width="content")
        for page in scene.site.algorithms.values():
            page_link(page.name, scene.t(f"{page.name}.nav"), look="usual")
    with st.container(
        gap="xsmall"
    ):  # an edit may leave nothing to learn, and the grid below must stay to mend that
        try:
            _summaries(scene)
        except Problem as problem:
            st.warning(as_typed(scene.t.problem(problem)))
    control(scene, "edit")
    if scene["edit"] and scene["data"] == sources.OWN:
        choices.grid(scene)
        return
    with suppress(Problem):
        scene.split  # noqa: B018
        if scene["edit"] and choices.fits_in_grid(scene, *scene.source.table().shape):
            bring.copy_button(scene)
        live(scene, "preview", height="24rem")


def _summaries(scene: Scene) -> None:
    scene.split  # noqa: B018  (raises the Problem, if there is one)
    live(scene, "overview")
    left, right = st.columns([1.15, 1])
    with left:
        live(scene, "scatter", height="31rem")
    with right:
        live(scene, "balance", height="13rem")
        live(scene, "columns", height="17rem")


PAGE = Page(
    name=bring.DATA_PAGE,
    params={**VISITOR, **DATA, "edit": Flag()},
    views={
        "overview": summary.overview,
        "remarks": summary.remarks,
        "scatter": summary.scatter,
        "balance": summary.balance,
        "columns": summary.columns,
        "preview": summary.preview,
    },
    draw=draw,
)
