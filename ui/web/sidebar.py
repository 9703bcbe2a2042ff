"""The data, its split and the what-ifs."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from core.problem import Problem
from ui.engine.page import Algorithm
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.toolkit.controls import applies, button, control
from ui.toolkit.elements import draw_slot
from ui.toolkit.session import choose


def data_sidebar(scene: Scene) -> None:
    control(scene, "data")
    if about := scene.t.find(f"about.{scene['data']}"):
        st.caption(about)
    draw_slot(scene, "under_data")
    scene.source  # noqa: B018  (raises the Problem of missing data, once the way to mend it is on screen)
    _controls(scene, "n", "noise", "flip", "seed", "features")
    if not scene.flat:
        _offer_two_features(scene)
    _controls(scene, "test", "split", "all_rows", "scale")
    if scene["scale"] and not scene.param("scale").arg:
        st.caption(scene.t("site.scale_free"))
    _what_ifs(scene)


def _controls(scene: Scene, *names: str) -> None:
    """Those that the page does not place itself."""
    placed: Sequence[str] = ()
    if isinstance(scene.page, Algorithm):
        with suppress(Problem):  # these may be the way to mend it
            stage = stage_of(scene)
            placed = (*stage.more, *stage.controls)
    for name in names:
        if name not in placed:
            control(scene, name)


def _what_ifs(scene: Scene) -> None:
    names = ("extra", "unit", "unit_of", "turn", "rare")
    if not any(applies(scene, name) for name in names):
        return
    in_force = set(names) & set(scene.what_ifs)
    if in_force - st.session_state.get("what_ifs_seen", set()):
        st.session_state["what_ifs"] = True
    st.session_state["what_ifs_seen"] = in_force
    with (box := st.expander(scene.t("what_if.title"), key="what_ifs", on_change="rerun")):
        if box.open:
            _controls(scene, *names)


def _narrow(scene: Scene) -> None:
    if not (scene.flat or scene["extra"]):
        in_use = scene["features"] or range(scene.n_features)
        choose(scene, features=(in_use[int(scene["x"])], in_use[int(scene["y"])]))


def _offer_two_features(scene: Scene) -> None:
    if not (applies(scene, "x") or applies(scene, "y")):
        return
    with st.container(border=True, gap="xsmall"):
        control(scene, "x")
        control(scene, "y")
        if not scene["extra"] and applies(scene, "features"):
            button("train_on_two", scene.t("site.train_on_two"), _narrow, look="primary", wide=True)
