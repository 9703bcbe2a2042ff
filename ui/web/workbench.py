"""The frame around every algorithm page: data in the sidebar, controls over the picture, tabs below."""

from dataclasses import replace

import streamlit as st

from ui.engine.figures import Picture
from ui.engine.page import Algorithm, Panel, Stage
from ui.engine.params import Flag
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting
from ui.engine.shared_params import DATA, VISITOR
from ui.engine.site import Feature
from ui.engine.sources import COLUMNS
from ui.engine.stages import opening_views, stage_choice, stage_of, tab_choice
from ui.toolkit.controls import applies, control, controls_row
from ui.toolkit.elements import draw_slot, live, side_by_side
from ui.views import boundary, canvas, code, curve, results
from ui.web.sidebar import data_sidebar

FOOTER_HEIGHT = "6.6rem"
RESULTS = {
    "curve": curve.view,
    "folds": curve.folds,
    "confusion": results.confusion,
    "predicted": results.predicted,
    "residuals": results.residuals,
}


def _extend(page: Algorithm) -> Algorithm:
    def scores(scene: Scene) -> Picture:
        own = scene.algorithm.stages[scene["view"]].scores or page.views.get("scores")
        return own(scene) if own else results.scores(scene, page.notice(scene))

    views = {name: results.of_shown(view) for name, view in RESULTS.items()} | {
        **page.views,
        "scores": scores,
    }
    views["boundary"] = canvas.paintable(views.get("boundary", boundary.view), page.equal_scales)
    stages = dict(page.stages)
    if page.listing:
        views["code"], stages["code"] = code.view, Stage([(1, ["code"])])
    return replace(
        page, views=views, stages=stages, tabs={"results": Panel(_results_tab), **page.tabs}, draw=_draw
    )


def _draw(scene: Scene) -> None:
    page = scene.algorithm
    with st.sidebar:
        data_sidebar(scene)
    if page.instead and page.instead.applies(scene):
        st.title(scene.t("title"), anchor=False)
        page.instead.draw(scene)
        return

    stage = stage_of(scene)
    with st.sidebar:
        if more := [name for name in stage.more if name not in stage.controls and applies(scene, name)]:
            st.subheader(scene.t("site.more"), anchor=False)
            for name in more:
                control(scene, name)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(scene.t("title"), anchor=False, width="content")
        with st.container(horizontal=True, gap="xsmall", width="content"):
            control(scene, "view", labelled=False)
            draw_slot(scene, "beside_title")
    with st.container(key="controls"):
        controls_row(scene, *stage.controls)
    live(scene, "scores")
    with st.container(key="stage"):
        _pictures(scene, stage)
    if not stage.only_tab:
        control(scene, "tab", labelled=False)
    with st.container(key="pane"):
        page.tabs[stage.only_tab or scene["tab"]].draw(scene)
    if page.aside and page.aside.applies(scene):
        with st.sidebar:
            page.aside.draw(scene)


def _pictures(scene: Scene, stage: Stage) -> None:
    room = f"(var(--stage) - {FOOTER_HEIGHT})" if stage.footer else "(var(--stage) + 0.5rem)"
    widths = [width for width, _ in stage.columns]
    for (_, views), column in zip(stage.columns, st.columns(widths), strict=True):
        with column:
            for view in views:
                live(scene, view, height=f"calc({room} / {len(views)} - 0.5rem)")
    if stage.footer:
        side_by_side(scene, *stage.footer, height=FOOTER_HEIGHT)


def _results_tab(scene: Scene) -> None:
    wanted = ["curve"] * scene.param(scene.page.main).applies
    wanted += ["confusion"] if scene.classifies else ["predicted", "residuals"]
    views = [view for view in wanted if view not in opening_views(scene)]
    for view, column in zip(views, st.columns(max(len(views), 1)), strict=False):
        with column:
            live(scene, view, height="22rem")
    control(scene, "cv")
    if scene["cv"]:
        live(scene, "folds")


FEATURE = Feature(
    params={
        **VISITOR,
        **DATA,
        "view": Setting(stage_choice, depends_on=(*COLUMNS, "extra", "pin")),
        "tab": Setting(tab_choice, role=Role.ASIDE),
        "cv": Setting(Flag(), role=Role.ASIDE),
    },
    extend=_extend,
)
