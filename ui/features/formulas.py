"""The Formulas tab, on the pages whose text has any."""

from dataclasses import replace

import streamlit as st

from ui.engine.page import Panel
from ui.engine.scene import Scene
from ui.engine.site import Feature


def _draw(scene: Scene) -> None:
    st.markdown(scene.t("formulas"))


TAB = Panel(_draw, lambda scene: bool(scene.t.find("formulas")))
FEATURE = Feature(extend=lambda page: replace(page, tabs={**page.tabs, "formulas": TAB}))
