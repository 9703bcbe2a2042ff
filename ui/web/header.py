"""The list of pages, the language, the theme and what the features add."""

import streamlit as st

from ui.engine.scene import Scene
from ui.engine.stages import is_slide
from ui.engine.text import ASSETS
from ui.toolkit.controls import control
from ui.toolkit.elements import draw_slot, element


def draw(scene: Scene) -> None:
    slide = is_slide(scene)
    # Even when it is empty, so that the page under it keeps its elements when a lesson starts or ends.
    with st.container(key="header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if scene["projector"] or slide:
            st.html(ASSETS / "css" / "projector.css")
        if not slide:
            pages = [(name, scene.t(f"{name}.nav")) for name in scene.site.pages]
            element(
                "navigation",
                "navigation",
                {"pages": pages, "present": scene.page.name, "label": scene.t("site.pages")},
            )
            tools(scene)


def tools(scene: Scene) -> None:
    with st.container(
        key="tools", horizontal=True, vertical_alignment="center", gap="xsmall", width="content"
    ):
        control(scene, "lang", labelled=False)
        element("theme-switch", "theme", {"label": scene.t("site.theme")}, width="content")
        draw_slot(scene, "header")
