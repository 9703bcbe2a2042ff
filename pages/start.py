"""What is here: every algorithm, each with a picture drawn by its own model."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ui.engine.figures import Picture
from ui.engine.page import Algorithm, Page
from ui.engine.scene import Scene
from ui.engine.shared_params import VISITOR
from ui.toolkit import session
from ui.toolkit.elements import live
from ui.views import boundary

ACROSS = 4


def portrait(name: str, scene: Scene) -> Picture:
    return boundary.thumbnail(Scene(scene.site, name, scene.site.algorithms[name].portrait))


def draw(scene: Scene) -> None:
    st.title(scene.t("title"), anchor=False)
    st.markdown(scene.t("lead"))
    tools = [
        page
        for page in scene.site.pages.values()
        if not isinstance(page, Algorithm) and page is not scene.page
    ]
    cards: list[Sequence[Page]] = [*([page] for page in scene.site.algorithms.values()), tools]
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


def page(models: Sequence[Page]) -> Page:
    pictured = [one.name for one in models if isinstance(one, Algorithm) and one.portrait]
    return Page(
        name="start", params=VISITOR, views={name: partial(portrait, name) for name in pictured}, draw=draw
    )
