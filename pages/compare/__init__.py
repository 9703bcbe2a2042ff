"""All the algorithms on the same data and split."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from core.problem import Problem
from pages.compare import contest
from ui.engine.page import Algorithm, Page, View
from ui.engine.scene import Scene
from ui.engine.shared_params import DATA, STANDARDISE, VISITOR
from ui.toolkit import session
from ui.toolkit.controls import button
from ui.toolkit.elements import live
from ui.web import panel


def untune(scene: Scene) -> None:
    mirror = session.current().mirror
    mirror.forget(f"{page}.{name}" for page in scene.site.algorithms for name in mirror.homes.get(page, ()))
    session.choose(scene, tuned=None)


def open_page(page: Algorithm, scene: Scene) -> None:
    session.go_to(page.name, contest.entrant(scene, page).query)


def draw(scene: Scene) -> None:
    with suppress(Problem):  # the entries say what is wrong
        if (tuned := contest.tuning(scene, session.current().mirror.homes)) != scene["tuned"]:
            session.choose(scene, tuned=tuned or None)
            st.rerun()
    with panel.beside_panel(scene, _panel), st.container(key="content"), st.container(key="cards"):
        for page in scene.site.algorithms.values():
            with st.container(gap=None):
                title = scene.t(f"{page.name}.title")
                button(f"open_{page.name}", f"{title} →", partial(open_page, page), look="link")
                live(scene, page.name)
        live(scene, "ranking")


def _panel(scene: Scene) -> None:
    panel.title(scene)
    live(scene, "lead")
    if scene["tuned"]:
        button("untune", scene.t("reset"), untune, wide=True)
    panel.data_and_more(scene)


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
