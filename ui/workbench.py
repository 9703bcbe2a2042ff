"""The frame around every algorithm page: data in the sidebar, controls over the picture, tabs below."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

import streamlit as st

from core.data.drawing import Unfinished
from core.model import Model
from ui.controls import applies, control, controls_row
from ui.experiments import bench
from ui.lessons import bar
from ui.live.elements import live
from ui.own import canvas, predict
from ui.page import Algorithm, Stage, Tab, Table, View
from ui.params import Choice, Flag, Param
from ui.scene import Scene
from ui.shared_params import DATA, SITE
from ui.sidebar import data_sidebar
from ui.views import boundary, code, curve, results

SHARED_VIEWS: Mapping[str, View] = {
    "curve": results.of_shown(curve.view),
    "folds": results.of_shown(curve.folds),
    "confusion": results.of_shown(results.confusion),
    "predicted": results.of_shown(results.predicted),
    "residuals": results.of_shown(results.residuals),
    "prediction": results.of_shown(predict.prediction),
    **bench.VIEWS,
}

# The names that every page has, and the one under which a link carries a classroom's code.
SETTINGS = {*SITE, *DATA, *bench.params({}), "view", "tab", "cv", *bar.PARAMS, "code"}


def algorithm(
    name: str,
    *,
    main: str,
    params: Table,
    estimator: Callable[[Scene], Model],
    notice: Callable[[Scene], list[str]],
    stages: Mapping[str, Stage],
    views: Mapping[str, View],
    more: Sequence[str] = (),
    tabs: Mapping[str, Tab] | None = None,
    reasons: str = "",
    listing: Callable[[Scene], code.Listing] | None = None,
    portrait: Mapping[str, str] | None = None,
    equal_scales: bool = False,
) -> Algorithm:
    """Declare a page. `notice` gives the sentence or two that stand beside the scores, and `reasons`
    names the view that explains the answer at the query point. `listing` gives the Code view."""
    tabs = {**(tabs or {}), "predict": Tab(partial(predict.tab, reasons=reasons))}
    views = {**views, "boundary": canvas.paintable(views.get("boundary", boundary.view), equal_scales)}
    all_tabs = {
        "results": Tab(_results_tab),
        **tabs,
        **bench.TABS,
        "formulas": Tab(_formulas_tab, lambda scene: bool(scene.t.find("formulas"))),
    }
    if listing:
        views["code"] = partial(code.view, listing)
        stages = {**stages, "code": Stage.under_opening_controls([(1, ["code"])], stages)}
    stages = bench.stages(stages)
    scores = partial(bench.scores, views.get("scores", lambda scene: results.scores(scene, notice(scene))))
    layout: Table = {"view": _one_of(stages), "tab": _one_of(all_tabs, "tabs"), "cv": Flag()}
    return Algorithm(
        name=name,
        main=main,
        params={**SITE, **DATA, **params, **bench.params(params), **layout, **bar.PARAMS},
        estimator=estimator,
        stages=stages,
        views=bar.views({**SHARED_VIEWS, **views, "scores": scores}),
        more=more,
        tabs=all_tabs,
        portrait=portrait or {},
        draw=_draw,
    )


def opening_views(scene: Scene) -> list[str]:
    """The views above the fold."""
    return ["scores", *(view for _, column in stage_of(scene).columns for view in column)]


def _one_of(
    parts: Mapping[str, Stage] | Mapping[str, Tab], style: Literal["buttons", "tabs"] = "buttons"
) -> Callable[[Scene], Param]:
    def entry(scene: Scene) -> Param:
        options = tuple(name for name, part in parts.items() if _fits(scene, part))
        return Choice(
            default=options[0], options=options, style=style, applies=len(options) > 1 or style == "tabs"
        )

    return entry


def _fits(scene: Scene, part: Stage | Tab) -> bool:
    try:
        return part.applies(scene)
    except Unfinished:  # then what matters is a picture to paint on
        return isinstance(part, Stage) and any("boundary" in views for _, views in part.columns)


def stage_of(scene: Scene) -> Stage:
    assert isinstance(scene.page, Algorithm)
    stage = scene.page.stages[scene["view"]]
    with suppress(Unfinished):
        return next((variant for variant in stage.variants if variant.applies(scene)), stage)
    return stage


def _draw(scene: Scene) -> None:
    assert isinstance(scene.page, Algorithm)
    with st.sidebar:
        data_sidebar(scene)
        stage = stage_of(scene)
        more = [name for name in bench.more(scene) if name not in stage.controls and applies(scene, name)]
        if more:
            st.subheader(scene.t("site.more"), anchor=False)
            for name in more:
                control(scene, name)

    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(scene.t("title"), anchor=False, width="content")
        with st.container(horizontal=True, gap="xsmall", width="content"):
            control(scene, "view", labelled=False)
            bench.pin_buttons(scene)
    with st.container(key="controls"):
        controls_row(scene, *stage.controls)
    live(scene, "scores")
    with st.container(key="stage"):
        if scene["view"] == bench.STAGE:
            bench.draw_stage(scene)
        else:
            _columns(scene, stage)
    control(scene, "tab", labelled=False)
    with st.container(key="pane"):
        scene.page.tabs[scene["tab"]].draw(scene)


def _columns(scene: Scene, stage: Stage) -> None:
    widths = [width for width, _ in stage.columns]
    for (_, views), column in zip(stage.columns, st.columns(widths), strict=True):
        with column:
            for view in views:
                live(scene, view, height=f"calc((var(--stage) + 0.5rem) / {len(views)} - 0.5rem)")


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


def _formulas_tab(scene: Scene) -> None:
    st.markdown(scene.t("formulas"))
