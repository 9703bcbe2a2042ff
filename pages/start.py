"""What is here: every algorithm, each with a picture drawn by its own model."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ui import session
from ui.live.elements import live
from ui.page import PAGES, Algorithm, LateViews, Page, Picture, View, algorithms
from ui.scene import Scene
from ui.shared_params import SITE
from ui.views import boundary

ACROSS = 4


def portrait(page: Algorithm, _: Scene) -> Picture:
    return boundary.thumbnail(Scene(page, page.portrait))


def portraits() -> dict[str, View]:
    return {page.name: partial(portrait, page) for page in algorithms() if page.portrait}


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
    if page.name in scene.page.views:
        live(scene, page.name)
    st.page_link(session.current().links[page.name], label=f"**{scene.t(f'{page.name}.title')}**")
    st.caption(scene.t(f"{page.name}.summary"))


PAGE = Page(name="start", params=SITE, views=LateViews(portraits), draw=draw)
