"""Bring a table, and see what any data set holds."""

from contextlib import suppress

import streamlit as st

from core.problem import Problem
from ui import session, sources
from ui.controls import control
from ui.live.elements import live
from ui.own import bring, choices, review
from ui.page import Page, algorithms
from ui.params import Flag
from ui.scene import Scene
from ui.shared_params import DATA, SITE
from ui.sidebar import data_sidebar
from ui.text import plain
from ui.views import data_summary


def draw(scene: Scene) -> None:
    with st.sidebar, suppress(Problem):  # the page itself says what is wrong, below the way to mend it
        data_sidebar(scene)
    st.title(scene.t("title"), anchor=False)
    bring.uploader(scene, paste=True)
    if scene["data"] == sources.OWN:
        review.on_data_page(scene)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="train_with"):
        st.markdown(f"**{scene.t('train_with')}**", width="content")
        for page in algorithms():
            st.page_link(session.current().links[page.name], label=f":primary[{scene.t(f'{page.name}.nav')}]")
    with st.container(
        gap="xsmall"
    ):  # an edit may leave nothing to learn, and the grid below must stay to mend that
        try:
            _summaries(scene)
        except Problem as problem:
            st.warning(plain(scene.t.problem(problem)))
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
    params={**SITE, **DATA, "edit": Flag()},
    views={
        "overview": data_summary.overview,
        "remarks": data_summary.remarks,
        "scatter": data_summary.scatter,
        "balance": data_summary.balance,
        "columns": data_summary.columns,
        "preview": data_summary.preview,
    },
    draw=draw,
)
