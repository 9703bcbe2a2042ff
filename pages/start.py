"""What is here: every algorithm, each with a picture drawn by its own model."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ui import session
from ui.live.elements import live
from ui.page import PAGES, Algorithm, LateViews, Page, Picture, algorithms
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
    return boundary.thumbnail(Scene(PAGES[name], PORTRAITS.get(name, {})))


def draw(scene: Scene) -> None:
    st.title(scene.t("title"), anchor=False)
    st.markdown(scene.t("lead"))
    tools = [page for page in PAGES.values() if not isinstance(page, Algorithm) and page is not scene.page]
    cards: list[Sequence[Page]] = [*([page] for page in algorithms()), tools]
    for first in range(0, len(cards), ACROSS):
        for pages, column in zip(cards[first : first + ACROSS], st.columns(ACROSS), strict=False):
            with column, st.container(border=True, gap="xxsmall", height="stretch"):
                for page in pages:
                    introduce(scene, page)


def introduce(scene: Scene, page: Page) -> None:
    if isinstance(page, Algorithm):
        live(scene, page.name)
    st.page_link(session.current().links[page.name], label=f"**{scene.t(f'{page.name}.title')}**")
    st.caption(scene.t(f"{page.name}.summary"))


PAGE = Page(
    name="start",
    params=SITE,
    views=LateViews(lambda: {page.name: partial(portrait, page.name) for page in algorithms()}),
    draw=draw,
)
