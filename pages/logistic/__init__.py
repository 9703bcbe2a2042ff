"""Logistic regression."""

from functools import partial

import numpy as np
import streamlit as st

from core import LogisticRegression
from pages.logistic import climb, equation, fit, row_terms, sigmoid, step, threshold, why
from pages.logistic.counterpart import counterpart
from pages.logistic.settings import PARAMS
from pages.logistic.shown import SIGMOID
from ui.engine.page import Algorithm, Measure, Panel, Stage
from ui.engine.scene import Scene
from ui.toolkit.controls import button
from ui.toolkit.elements import live, side_by_side
from ui.toolkit.session import choose
from ui.views import worded

CUTTING = ("threshold", "class", "step")
TALLIES = ["confusion", "rates"]


def two_features(scene: Scene[LogisticRegression]) -> bool:
    return scene.n_features == 2


def several_classes(scene: Scene[LogisticRegression]) -> bool:
    return len(scene.source.classes) > 2


def many_classes(scene: Scene[LogisticRegression]) -> bool:
    """Too many for the confusion matrix to share its column."""
    return len(scene.source.classes) > 5


STAGES = {
    "why": Stage(
        [(1, ["line"]), (1, ["curve_fit"])],
        ("outlier", "copies", "outlier_y"),
        lead=("line", "curve_fit"),
        # The line and its rival are fits of their own, which the model's settings and tabs are not about.
        more=("class",),
        only_tab="formulas",
        scores=why.scores,
        subject=SIGMOID,
        slider=lambda scene: "outlier" if scene["copies"] else "copies",
        can_open=False,  # it comes first, as in the lesson
    ),
    "fit": Stage(
        [(1.7, ["sigmoid"]), (1, ["likelihood", "equation"])],
        ("step", "solver", "form"),
        variants=[
            Stage(
                [(1.7, ["boundary"]), (1, ["sigmoid", "equation"])],
                ("step", "solver", "degree"),
                two_features,
            ),
        ],
    ),
    "threshold": Stage(
        [(1.7, ["sigmoid"]), (1, ["roc", *TALLIES])],
        CUTTING,
        variants=[
            Stage(
                [(1.3, ["boundary"]), (1, ["confusion", "roc"])],
                CUTTING,
                lambda scene: two_features(scene) and several_classes(scene),
            ),
            Stage([(1.7, ["boundary"]), (1, ["roc", *TALLIES])], CUTTING, two_features),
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


# For the first two, `of` is "line" or "sigmoid".
MEASURES = {
    "crossing": Measure(lambda scene, of: why.rival_named(scene, of).crossing, worded.decimals(2)),
    "height_at_outlier": Measure(
        lambda scene, of: why.rival_named(scene, of).y(np.array([scene["outlier"]]))[0], worded.decimals(2)
    ),
    "a0": Measure(lambda scene, _: scene.model.intercept_[0], worded.decimals(4)),
    "a1": Measure(lambda scene, _: scene.model.coef_[0, 0], worded.decimals(4)),
    "log_likelihood": Measure(lambda scene, _: scene.model.path_.log_likelihood[-1], worded.decimals(3)),
    "iterations": Measure(lambda scene, _: scene.model.n_iter_, worded.whole),
}


def estimator(scene: Scene[LogisticRegression]) -> LogisticRegression:
    fit.require_classes(scene)
    by_hand = fit.two_coefficients(scene) and (scene["a0"] or scene["a1"])
    return LogisticRegression(start=(scene["a0"], scene["a1"]) if by_hand else None)


def notice(scene: Scene[LogisticRegression]) -> list[str]:
    left_out = scene.model.features_.left_out
    said = [scene.t("status.left_out", count=left_out)] if left_out else []
    if scene["view"] != "threshold":
        return [*said, climb.status(scene)]
    return [
        *said,
        threshold.notice(scene),
        "" if fit.is_estimate(scene) else scene.t("threshold.no_estimate"),
    ]


def offer(scene: Scene[LogisticRegression], data: str) -> None:
    def take(seen: Scene[LogisticRegression]) -> None:
        choose(seen, data=data, view=seen["view"] if seen["view"] in ("why", "threshold") else None)

    button(f"offer_{data}", scene.t(f"offer.{data}"), take)


def offer_classes(scene: Scene[LogisticRegression]) -> None:
    st.info(scene.t("problem.logistic_needs_classes"))
    with st.container(horizontal=True):
        offer(scene, "hours_pass")
        offer(scene, "moons")


def offer_one_feature(scene: Scene[LogisticRegression]) -> None:
    st.caption(scene.t("offer.by_hand"))
    offer(scene, "hours_pass")


PAGE = Algorithm(
    name="logistic",
    portrait={"data": "blobs"},
    examples=("hours_pass",),
    main="step",
    params=PARAMS,
    estimator=estimator,
    notice=notice,
    views={
        "line": partial(why.view, which=0),
        "curve_fit": partial(why.view, which=1),
        "sigmoid": sigmoid.view,
        "likelihood": climb.view,
        "equation": equation.view,
        "roc": threshold.roc,
        "rates": threshold.rates,
        "terms": equation.terms_view,
        "rows": climb.rows_view,
        "row_terms": row_terms.view,
    },
    stages=STAGES,
    reasons="terms",
    listing=step.listing,
    counterpart=counterpart,
    measures=MEASURES,
    instead=Panel(offer_classes, lambda scene: not scene.classifies),
    aside=Panel(offer_one_feature, lambda scene: not fit.along_x(scene)),
    more=["class", "a0", "a1", "ascent_rate", "l2", "degree", "threshold", "solver", "form", "row"],
    tabs={
        "working": Panel(lambda scene: live(scene, "terms")),
        "likelihood": Panel(
            lambda scene: side_by_side(scene, "likelihood", "rows", height="24rem", place="-tab")
        ),
    },
)
