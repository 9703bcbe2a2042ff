"""All the algorithms on the same data and split."""

from collections.abc import Iterator, Mapping
from functools import partial

import streamlit as st

from ui import session
from ui.experiments import contest
from ui.live.elements import live
from ui.page import Page, View, algorithms
from ui.scene import Scene
from ui.shared_params import DATA, SITE, STANDARDISE
from ui.sidebar import data_sidebar

ACROSS = 4


class Views(Mapping[str, View]):
    """One for each algorithm. They are listed on use, because app.py registers the pages after this loads."""

    def _all(self) -> dict[str, View]:
        entries: dict[str, View] = {page.name: partial(contest.entry, page.name) for page in algorithms()}
        return {"lead": contest.lead, **entries, "ranking": contest.ranking}

    def __getitem__(self, name: str) -> View:
        return self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


def draw(scene: Scene) -> None:
    with st.sidebar:
        data_sidebar(scene)
    visited = session.current().by_page
    if (tuned := contest.tuning(scene, visited)) != scene["tuned"]:
        session.choose(scene, tuned=tuned or None)
        st.rerun()

    pages = algorithms()
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(scene.t("title"), anchor=False, width="content")
        if tuned and st.button(scene.t("reset"), key="untune", type="tertiary"):
            visited.update({page.name: {} for page in pages})
            st.rerun()
    live(scene, "lead")
    with st.container(key="stage"):
        places = [place for _ in range(len(pages) // ACROSS + 1) for place in st.columns(ACROSS)]
    for page, place in zip(pages, places, strict=False):
        with place, st.container(gap=None):
            if st.button(f"**{scene.t(f'{page.name}.title')}** →", key=f"open_{page.name}", type="tertiary"):
                session.go_to(page.name, contest.entrant(scene, page).query)
            live(scene, page.name)
    with places[len(pages)]:
        live(scene, "ranking")


PAGE = Page(
    name="compare",
    params={**SITE, **DATA, "scale": STANDARDISE, "tuned": contest.Tuning()},
    views=Views(),
    draw=draw,
)
