"""One run of the Streamlit script: the navigation bar, the features' places, and the page."""

import streamlit as st

from core.problem import Problem
from ui.engine.site import Site
from ui.engine.text import ASSETS, Text, as_typed
from ui.toolkit import session
from ui.toolkit.controls import control
from ui.toolkit.elements import draw_slot
from ui.web import bridge
from ui.web.reruns import script_run

ICON = ASSETS / "icon.svg"


def run(site: Site) -> None:
    session.begin(site)
    with script_run():
        _draw(site)


def _draw(site: Site) -> None:
    st.set_page_config(layout="wide", page_icon=ICON, initial_sidebar_state=280)
    state = session.current()
    for feature in site.features:
        feature.before_report()
    bridge.hear()

    # The page is known only after st.navigation, whose titles need the language; so that is read first.
    t = Text(session.language())
    state.links = {
        name: st.Page(_drawn_below, title=t(f"{name}.nav"), url_path=name, default=name == site.home)
        for name in site.pages
    }
    routed = st.navigation(list(state.links.values()), position="top").url_path or site.home
    session.on("back", bridge.go_back)
    if not state.knows_tab:
        bridge.follow(site.pages[routed], st.query_params.to_dict())
    scene = bridge.open_scene(routed)

    st.set_page_config(page_title=f"{scene.t('title')} · Boundary Lab")
    with st.sidebar:
        control(scene, "lang", labelled=False)
    draw_slot(scene, "above_page")
    try:
        scene.page.draw(scene)
    except Problem as problem:
        st.warning(as_typed(scene.t.problem(problem)))


def _drawn_below() -> None:
    """Streamlit only routes; `_draw` draws the page that it picks."""
