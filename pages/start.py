"""What is here: every algorithm, each with a picture drawn by its own model."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from ui.engine.figures import Picture
from ui.engine.page import Algorithm, Page
from ui.engine.scene import Scene
from ui.engine.shared_params import VISITOR
from ui.toolkit.controls import page_link
from ui.toolkit.elements import live
from ui.views import boundary


def portrait(name: str, scene: Scene) -> Picture:
    tile = boundary.thumbnail(Scene(scene.site, name, scene.site.algorithms[name].portrait))
    return tile | {"opens": name, "heading": scene.t(f"{name}.title"), "caption": scene.t(f"{name}.summary")}


def draw(scene: Scene) -> None:
    with st.container(key="welcome", gap="xsmall"):
        st.title(scene.t("title"), anchor=False)
        st.markdown(scene.t("lead"))
        page_link("lessons", scene.t("begin"), look="primary")
    with st.container(key="cards"):
        for name in scene.page.views:
            live(scene, name)
        with st.container(key="others", gap="xxsmall"):
            for name in scene.site.pages:
                if name not in (*scene.page.views, scene.page.name, "lessons"):
                    page_link(name, f"{scene.t(f'{name}.title')} →")
                    st.caption(scene.t(f"{name}.summary"))


def page(models: Sequence[Page]) -> Page:
    pictured = [one.name for one in models if isinstance(one, Algorithm) and one.portrait]
    return Page(
        name="start", params=VISITOR, views={name: partial(portrait, name) for name in pictured}, draw=draw
    )
