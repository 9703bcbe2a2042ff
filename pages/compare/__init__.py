"""All the algorithms on the same data and split."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from pages.compare import contest
from ui.engine.page import Algorithm, Page, View
from ui.engine.scene import Scene
from ui.engine.shared_params import DATA, STANDARDISE, VISITOR
from ui.toolkit import session
from ui.toolkit.controls import button
from ui.toolkit.elements import live
from ui.web.sidebar import data_sidebar

ACROSS = 4


def untune(scene: Scene) -> None:
    mirror = session.current().mirror
    mirror.forget(f"{page}.{name}" for page in scene.site.algorithms for name in mirror.homes.get(page, ()))
    session.choose(scene, tuned=None)


def open_page(page: Algorithm, scene: Scene) -> None:
    session.go_to(page.name, contest.entrant(scene, page).query)


def draw(scene: Scene) -> None:
    with st.sidebar:
        data_sidebar(scene)
    if (tuned := contest.tuning(scene, session.current().mirror.homes)) != scene["tuned"]:
        session.choose(scene, tuned=tuned or None)
        st.rerun()

    pages = scene.site.algorithms.values()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(scene.t("title"), anchor=False, width="content")
        if tuned:
            button("untune", scene.t("reset"), untune, look="link")
    live(scene, "lead")
    with st.container(key="stage"):
        places = [place for _ in range(len(pages) // ACROSS + 1) for place in st.columns(ACROSS)]
    for page, place in zip(pages, places, strict=False):
        with place, st.container(gap=None):
            title = scene.t(f"{page.name}.title")
            button(f"open_{page.name}", f"{title} →", partial(open_page, page), look="link")
            live(scene, page.name)
    with places[len(pages)]:
        live(scene, "ranking")


def page(models: Sequence[Page]) -> Page:
    entries: dict[str, View] = {
        one.name: partial(contest.entry, one.name) for one in models if isinstance(one, Algorithm)
    }
    return Page(
        name="compare",
        params={
            **VISITOR,
            **DATA,
            "scale": STANDARDISE,
            "tuned": lambda scene: contest.Tuning(site=scene.site),
        },
        views={"lead": contest.lead, **entries, "ranking": contest.ranking},
        draw=draw,
    )
