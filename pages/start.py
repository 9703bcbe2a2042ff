"""What is here: every algorithm, each with a picture drawn by its own model."""

from functools import partial

import streamlit as st

from ui import session
from ui.live.elements import live
from ui.page import PAGES, Algorithm, Page, Picture
from ui.scene import Scene
from ui.shared_params import SITE
from ui.views import boundary

# Data that shows each algorithm's character.
PORTRAITS = {
    "logistic": {"data": "blobs"},
    "knn": {"data": "spirals", "k": "3"},
    "tree": {"data": "moons", "depth": "4"},
    "forest": {"data": "moons"},
    "adaboost": {"data": "circles"},
    "gbdt": {"data": "sine", "rounds": "40"},
    "xgboost": {"data": "hills"},
}
ACROSS = 4


def portrait(name: str, _: Scene) -> Picture:
    return boundary.thumbnail(Scene(PAGES[name], PORTRAITS[name]))


def draw(scene: Scene) -> None:
    st.title(scene.t("title"), anchor=False)
    st.markdown(scene.t("lead"))
    pages = [page for page in PAGES.values() if page is not scene.page]
    for first in range(0, len(pages), ACROSS):
        for page, column in zip(pages[first : first + ACROSS], st.columns(ACROSS), strict=False):
            with column, st.container(border=True, gap="xxsmall", height="stretch"):
                if isinstance(page, Algorithm):
                    live(scene, page.name)
                st.page_link(session.current().links[page.name], label=f"**{scene.t(f'{page.name}.title')}**")
                st.caption(scene.t(f"{page.name}.summary"))


PAGE = Page(name="start", params=SITE, views={name: partial(portrait, name) for name in PORTRAITS}, draw=draw)
