"""The column beside a page's picture: its title, its data, and all that waits under More."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress

import streamlit as st

from core.problem import Problem
from ui.engine import what_ifs
from ui.engine.page import Draw
from ui.engine.scene import Scene
from ui.toolkit.controls import applies, button, control
from ui.toolkit.elements import draw_slot, reveal
from ui.toolkit.session import choose


@contextmanager
def beside_panel(scene: Scene, draw: Draw) -> Iterator[None]:
    """`draw` fills the panel, and the block the rest of the page."""
    with st.container(key="workbench", gap=None):
        with st.container(key="panel", gap="small"):
            draw(scene)
        yield


def title(scene: Scene) -> None:
    with st.container(key="title"):
        st.title(scene.t("title"), anchor=False)


def data_and_more(scene: Scene, first: Draw = lambda _: None, placed: Container[str] = ()) -> None:
    """`first` draws the page's own part of More. The controls in `placed` are drawn elsewhere."""
    with st.container(key="choice_of_data", gap="xsmall"):
        control(scene, "data")
        draw_slot(scene, "under_data")
        with suppress(Problem):  # the page says what is wrong, and More may be the way to mend it
            if not scene.flat:
                _offer_two_features(scene)
    with (more := st.expander(scene.t("site.more"), key="more", on_change="rerun")):
        if more.open:
            reveal("more")
            with suppress(Problem):
                first(scene)
            _data_settings(scene, placed)


def section(scene: Scene, heading: str, names: Iterable[str]) -> None:
    if shown := [name for name in names if _can_be_drawn(scene, name)]:
        st.subheader(scene.t(heading), anchor=False)
        for name in shown:
            control(scene, name)


def _can_be_drawn(scene: Scene, name: str) -> bool:
    with suppress(Problem):
        return applies(scene, name)
    return False


def _data_settings(scene: Scene, placed: Container[str]) -> None:
    names = ("n", "noise", "seed", "features", "test", "split", "all_rows", "scale")
    section(scene, "site.rows", (name for name in names if name not in placed))
    if scene["scale"] and not scene.param("scale").arg:
        st.caption(scene.t("site.scale_free"))
    if about := scene.t.find(f"about.{scene['data']}"):
        st.caption(about)
    draw_slot(scene, "more_data")
    section(scene, "what_if.title", (name for name in what_ifs.PARAMS if name not in placed))


def _narrow(scene: Scene) -> None:
    if not (scene.flat or scene["extra"]):
        in_use = scene["features"] or range(scene.n_features)
        choose(scene, features=(in_use[int(scene["x"])], in_use[int(scene["y"])]))


def _offer_two_features(scene: Scene) -> None:
    if not (applies(scene, "x") or applies(scene, "y")):
        return
    with st.container(key="two_features", horizontal=True, gap="xsmall"):
        control(scene, "x")
        control(scene, "y")
    if not scene["extra"] and applies(scene, "features"):
        button("train_on_two", scene.t("site.train_on_two"), _narrow, wide=True)
