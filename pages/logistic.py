"""Logistic regression."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core import LogisticRegression
from core.problem import Problem
from ui.controls import button
from ui.live.elements import live
from ui.page import Algorithm, Picture, Stage, Tab
from ui.params import Choice, Param
from ui.scene import Scene
from ui.session import choose
from ui.sidebar import data_sidebar
from ui.text import fixed
from ui.views import results
from ui.views.logistic import climb, equation, fit, sigmoid, step, threshold, why
from ui.views.logistic.settings import PARAMS
from ui.views.logistic.shown import SIGMOID
from ui.workbench import algorithm

CUTTING = ("threshold", "class", "step")
TALLIES = ["confusion", "rates"]


def two_features(scene: Scene) -> bool:
    return scene.n_features == 2


def several_classes(scene: Scene) -> bool:
    return len(scene.source.classes) > 2


def many_classes(scene: Scene) -> bool:
    """Too many for the confusion matrix to share its column."""
    return len(scene.source.classes) > 5


STAGES = {
    "why": Stage(
        [(1, ["line"]), (1, ["curve_fit"])],
        ("outlier", "copies", "outlier_y"),
        subject=SIGMOID,
        slider=lambda scene: "outlier" if scene["copies"] else "copies",
    ),
    "fit": Stage(
        [(1.2, ["sigmoid"]), (1, ["likelihood"]), (0.95, ["equation"])],
        ("step", "solver", "form"),
        variants=[
            Stage(
                [(1.5, ["boundary"]), (0.95, ["sigmoid", "likelihood"]), (0.85, ["equation"])],
                ("step", "solver", "degree"),
                two_features,
            ),
            Stage(  # the legend needs the width
                [(1.5, ["sigmoid"]), (0.8, ["likelihood"]), (1, ["equation"])],
                ("step", "solver", "form"),
                several_classes,
            ),
        ],
    ),
    "threshold": Stage(
        [(1.2, ["sigmoid"]), (1, ["roc"]), (0.95, TALLIES)],
        CUTTING,
        variants=[
            Stage(
                [(1.3, ["boundary"]), (1, ["confusion", "roc"])],
                CUTTING,
                lambda scene: two_features(scene) and several_classes(scene),
            ),
            Stage([(1.2, ["boundary"]), (0.95, ["roc"]), (1, TALLIES)], CUTTING, two_features),
            Stage([(1, ["roc", "rates"]), (2, ["confusion"])], CUTTING, many_classes),
            Stage([(1, ["roc"]), (1, TALLIES)], CUTTING, several_classes),
        ],
        slider=lambda _: "threshold",
    ),
    "paint": Stage(
        [(1, ["boundary"]), (1, ["sigmoid"])], ("step", "solver", "form"), lambda scene: scene.n_features == 1
    ),
    "slice": Stage(
        [(2, ["boundary"]), (1, ["equation"])], ("step", "l2", "degree"), lambda scene: not scene.flat
    ),
}


def estimator(scene: Scene) -> LogisticRegression:
    fit.require_classes(scene)
    by_hand = fit.two_coefficients(scene) and (scene["a0"] or scene["a1"])
    return LogisticRegression(start=(scene["a0"], scene["a1"]) if by_hand else None)


def notice(scene: Scene) -> list[str]:
    left_out = scene.model.features_.left_out
    said = [scene.t("status.left_out", count=left_out)] if left_out else []
    if scene["view"] != "threshold":
        return [*said, climb.status(scene)]
    return [
        *said,
        threshold.notice(scene),
        "" if fit.is_estimate(scene) else scene.t("threshold.no_estimate"),
    ]


def scores(scene: Scene) -> Picture:
    if scene["view"] == "why":
        return why.scores(scene)
    board = results.scores(scene, notice(scene))
    if scene["view"] != "threshold":
        board["figures"].append((scene.t("climb.measure"), fixed(scene.model.path_.log_likelihood[-1]), ""))
    return board


def stage_switch(scene: Scene) -> Param:
    """The stages keep the order of the lesson, but the page opens on the second."""
    switch = Scene(WORKBENCH, scene.query, scene.visitor).param("view")
    return replace(switch, default="fit") if switch.default == "why" else switch


def predicts_numbers(scene: Scene) -> bool:
    try:
        return not scene.classifies
    except Problem:  # the data cannot be had, and the workbench says so
        return False


def offer(scene: Scene, data: str) -> None:
    def take(seen: Scene) -> None:
        choose(seen, data=data, view=seen["view"] if seen["view"] in ("why", "threshold") else None)

    button(f"offer_{data}", scene.t(f"offer.{data}"), take)


def without_the_model(scene: Scene) -> Scene:
    """The line and its rival are fits of their own, which the model's settings and tabs are not about."""
    formulas_only = Choice(default="formulas", options=("formulas",), style="tabs")
    page = scene.page  # a lesson may have rearranged it
    assert isinstance(page, Algorithm)
    return scene.but(replace(page, more=["class"], params={**page.params, "tab": formulas_only}), tab=None)


def draw(scene: Scene) -> None:
    if predicts_numbers(scene):
        with st.sidebar:
            data_sidebar(scene)
        st.title(scene.t("title"), anchor=False)
        st.info(scene.t("problem.logistic_needs_classes"))
        with st.container(horizontal=True):
            offer(scene, "hours_pass")
            offer(scene, "moons")
        return
    WORKBENCH.draw(without_the_model(scene) if scene["view"] == "why" else scene)
    if not fit.along_x(scene):
        with st.sidebar:
            st.caption(scene.t("offer.by_hand"))
            offer(scene, "hours_pass")


WORKBENCH = algorithm(
    "logistic",
    portrait={"data": "blobs"},
    main="step",
    params=PARAMS,
    estimator=estimator,
    notice=notice,
    views={
        "scores": scores,
        "line": partial(why.view, which=0),
        "curve_fit": partial(why.view, which=1),
        "sigmoid": sigmoid.view,
        "likelihood": climb.view,
        "equation": equation.view,
        "roc": threshold.roc,
        "rates": threshold.rates,
        "terms": equation.terms_view,
        "rows": climb.rows_view,
    },
    stages=STAGES,
    reasons="terms",
    listing=step.listing,
    more=["class", "a0", "a1", "ascent_rate", "l2", "degree", "threshold", "solver", "form", "row"],
    tabs={
        "working": Tab(lambda scene: live(scene, "terms")),
        "likelihood": Tab(lambda scene: live(scene, "rows")),
    },
)
PAGE: Algorithm = replace(WORKBENCH, params={**WORKBENCH.params, "view": stage_switch}, draw=draw)
