"""The frame of every algorithm page: the picture, with its controls and scores in a panel beside it."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core.problem import Problem
from ui.engine.figures import Picture
from ui.engine.figures.cards import card
from ui.engine.page import Algorithm, Panel, Stage
from ui.engine.params import Flag
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting
from ui.engine.shared_params import DATA, VISITOR
from ui.engine.site import Feature
from ui.engine.sources import COLUMNS
from ui.engine.stages import opening_views, stage_choice, stage_of, tab_choice
from ui.engine.text import as_typed
from ui.toolkit.controls import button, control
from ui.toolkit.elements import draw_slot, element, live, reveal
from ui.toolkit.session import choose
from ui.views import boundary, canvas, code, curve, results
from ui.web import header, panel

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
        "remarks": _remarks,
    }
    views["boundary"] = canvas.paintable(views.get("boundary", boundary.view), page.equal_scales)
    stages = dict(page.stages)
    if page.listing:
        views["code"], stages["code"] = code.view, Stage([(1, ["code"])])
    return replace(
        page, views=views, stages=stages, tabs={"results": Panel(_results_tab), **page.tabs}, draw=_draw
    )


def _remarks(scene: Scene) -> Picture:
    said = [
        results.generalisation(scene.shown) * scene.param(scene.page.main).applies,
        *scene.algorithm.remarks(scene),
    ]
    return card("", " ".join(filter(None, said)))


def _draw(scene: Scene) -> None:
    page = scene.algorithm
    with panel.beside_panel(scene, _panel):
        try:
            scene.source  # noqa: B018
            if page.instead and page.instead.applies(scene):
                with st.container(key="instead"):
                    page.instead.draw(scene)
            else:
                _stage(scene, stage_of(scene))
        except Problem as problem:
            with st.container(key="instead"):
                st.warning(as_typed(scene.t.problem(problem)))


def _panel(scene: Scene) -> None:
    page, stage = scene.algorithm, None
    with suppress(Problem):  # then there is only the data to choose
        scene.source  # noqa: B018
        stage = None if page.instead and page.instead.applies(scene) else stage_of(scene)
    draw_slot(scene, "above_controls")
    if not (stage and stage.is_slide):
        panel.title(scene)
    if stage:
        with suppress(Problem), st.container(key="controls", gap="xsmall"):
            for name in stage.controls:
                control(scene, name)
        if stage.has_scores:
            live(scene, "scores")
    if not stage:
        panel.data_and_more(scene)
    elif stage.is_slide:
        header.tools(scene)
    else:
        panel.data_and_more(scene, _more, (*stage.controls, *stage.more))


def _more(scene: Scene) -> None:
    stage, aside = stage_of(scene), scene.algorithm.aside
    control(scene, "tab", labelled=False)
    draw_slot(scene, "more_tools")
    panel.section(scene, "site.model", (name for name in stage.more if name not in stage.controls))
    if aside and aside.applies(scene):
        aside.draw(scene)


def _stage(scene: Scene, stage: Stage) -> None:
    with st.container(key="views", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if not stage.is_slide:
            control(scene, "view", labelled=False)
            draw_slot(scene, "beside_views")
    element("stage", "stage", {"page": scene.page.name, **stage.layout})
    if (tab := scene["tab"]) and not stage.is_slide:
        with st.container(key="pane"):
            reveal("pane", tab)
            with st.container(horizontal=True, horizontal_alignment="distribute"):
                st.subheader(scene.t(f"param.tab.{tab}"), anchor=False, width="content")
                button("close_tab", scene.t("site.close"), lambda seen: choose(seen, tab=None, cv=None))
            scene.algorithm.tabs[tab].draw(scene)


def _results_tab(scene: Scene) -> None:
    live(scene, "remarks")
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
