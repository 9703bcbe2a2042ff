"""Bring a table, and see what any data set holds."""

from contextlib import suppress

import streamlit as st

from core.problem import Problem
from ui import session, sources
from ui.controls import control
from ui.live.elements import live
from ui.own import bring, choices
from ui.page import Page, algorithms
from ui.params import Flag
from ui.scene import Scene
from ui.shared_params import DATA, SITE
from ui.sidebar import data_sidebar
from ui.views import data_summary


def draw(scene: Scene) -> None:
    with st.sidebar, suppress(Problem):  # the page itself says what is wrong, below the way to mend it
        data_sidebar(scene)
    st.title(scene.t("title"), anchor=False)
    bring.uploader(scene, paste=True)
    if scene["data"] == sources.OWN:
        choices.controls(scene)
        with st.container(key="remarks"):
            live(scene, "remarks")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="train_with"):
        st.markdown(f"**{scene.t('train_with')}**", width="content")
        for page in algorithms():
            st.page_link(session.current().links[page.name], label=f":primary[{scene.t(f'{page.name}.nav')}]")
    scene.split  # noqa: B018  (raises the Problem, if there is one)
    live(scene, "overview")
    left, right = st.columns([1.15, 1])
    with left:
        live(scene, "scatter", height="31rem")
    with right:
        live(scene, "balance", height="13rem")
        live(scene, "columns", height="17rem")
    control(scene, "edit")
    if scene["edit"]:
        choices.grid(scene)
    else:
        live(scene, "preview", height="24rem")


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
