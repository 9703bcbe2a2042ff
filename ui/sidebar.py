"""The data and its split."""

import streamlit as st

from ui.controls import control
from ui.scene import Scene
from ui.session import choose


def data_sidebar(scene: Scene) -> None:
    control(scene, "data")
    if about := scene.t.find(f"about.{scene['data']}"):
        st.caption(about)
    for name in ("n", "noise", "seed", "features"):
        control(scene, name)
    if not scene.flat:
        _offer_two_features(scene)
    for name in ("test", "split", "all_rows", "scale"):
        control(scene, name)
    if scene["scale"] and not scene.param("scale").arg:
        st.caption(scene.t("site.scale_free"))


def _offer_two_features(scene: Scene) -> None:
    def narrow() -> None:
        in_use = scene["features"] or range(scene.n_features)
        choose(scene, features=(in_use[int(scene["x"])], in_use[int(scene["y"])]))

    with st.container(border=True, gap="xsmall"):
        control(scene, "x")
        control(scene, "y")
        st.button(
            scene.t("site.train_on_two"), key="train_on_two", on_click=narrow, type="primary", width="stretch"
        )
