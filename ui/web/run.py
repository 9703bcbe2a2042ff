"""One run of the Streamlit script: the header, the features' places, and the page."""

import streamlit as st

from core.problem import Problem
from ui.engine.site import Site
from ui.engine.text import ASSETS, as_typed
from ui.toolkit import session
from ui.toolkit.elements import draw_slot
from ui.web import bridge, header
from ui.web.reruns import script_run

ICON = ASSETS / "icon.svg"


def run(site: Site) -> None:
    session.begin(site)
    with script_run():
        _draw(site)


def _draw(site: Site) -> None:
    st.set_page_config(layout="wide", page_icon=ICON)
    state = session.current()
    for feature in site.features:
        feature.before_report()
    bridge.hear()

    pages = [
        st.Page(_drawn_below, title=name, url_path=name, default=name == site.home) for name in site.pages
    ]
    routed = st.navigation(pages, position="hidden").url_path or site.home
    session.on("back", bridge.go_back)
    if not state.knows_tab:
        bridge.follow(site.pages[routed], st.query_params.to_dict())
    scene = bridge.open_scene(routed)

    st.set_page_config(page_title=f"{scene.t('title')} · Boundary Lab")
    header.draw(scene)
    draw_slot(scene, "above_page")
    try:
        scene.page.draw(scene)
    except Problem as problem:
        st.warning(as_typed(scene.t.problem(problem)))


def _drawn_below() -> None:
    """Streamlit only routes; `_draw` draws the page that it picks."""
