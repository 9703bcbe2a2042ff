"""All the algorithms on the same data and split."""

from functools import partial

import streamlit as st

from ui import session
from ui.controls import button
from ui.experiments import contest
from ui.live.elements import live
from ui.page import Algorithm, LateViews, Page, View, algorithms
from ui.scene import Scene
from ui.shared_params import DATA, SITE, STANDARDISE
from ui.sidebar import data_sidebar

ACROSS = 4


def views() -> dict[str, View]:
    entries: dict[str, View] = {page.name: partial(contest.entry, page.name) for page in algorithms()}
    return {"lead": contest.lead, **entries, "ranking": contest.ranking}


def untune(scene: Scene) -> None:
    mirror = session.current().mirror
    mirror.forget(f"{page.name}.{name}" for page in algorithms() for name in mirror.homes.get(page.name, ()))
    session.choose(scene, tuned=None)


def open_page(page: Algorithm, scene: Scene) -> None:
    session.go_to(page.name, contest.entrant(scene, page).query)


def draw(scene: Scene) -> None:
    with st.sidebar:
        data_sidebar(scene)
    if (tuned := contest.tuning(scene, session.current().mirror.homes)) != scene["tuned"]:
        session.choose(scene, tuned=tuned or None)
        st.rerun()

    pages = algorithms()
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


PAGE = Page(
    name="compare",
    params={**SITE, **DATA, "scale": STANDARDISE, "tuned": contest.Tuning()},
    views=LateViews(views),
    draw=draw,
)
