"""The Predict tab: type a row, see the answer with its reasons, and download every row's prediction."""

import math
from typing import Any

import numpy as np
import streamlit as st

from core.problem import Problem
from core.scoring import predictions_of
from core.tables.export import to_csv
from core.tables.values import typed_number
from ui.downloads import download_button
from ui.figures.cards import card, cell, table
from ui.figures.palette import class_colour
from ui.live.elements import live
from ui.own.predictions import predictions
from ui.page import Picture
from ui.scene import Scene
from ui.session import choose
from ui.text import number, percent, plain
from ui.views.results import class_cell

ACROSS = 4
FIELDS_AT_ONCE = 32
LIKELIEST = 8  # classes whose probabilities are shown


def tab(scene: Scene, reasons: str) -> None:
    """`reasons` names the page's view that explains its answer at the query point."""
    st.caption(scene.t("predict.lead"))
    _fields(scene)
    answer, why = st.columns([1, 2])
    with answer:
        live(scene, "prediction")
        label, name = scene.t("predict.download"), f"{scene.page.name}-predictions.csv"
        download_button(
            label, lambda: to_csv(predictions(scene)), name, "text/csv", key="download_predictions"
        )
    if reasons:
        with why:
            live(scene, reasons, height="26rem", place="-predict")


def _fields(scene: Scene) -> None:
    row, count, first = scene.query_row, scene.n_features, 0
    if count > FIELDS_AT_ONCE:
        first = st.selectbox(
            scene.t("param.features.label"),
            range(0, count, FIELDS_AT_ONCE),
            format_func=lambda start: f"{start + 1}–{min(start + FIELDS_AT_ONCE, count)}",
            width=200,
        )

    def typed(feature: int) -> None:
        value, changed = st.session_state[f"field-{feature}"], row.tolist()
        try:
            changed[feature] = typed_number("" if value is None else str(value))
        except Problem as problem:
            st.toast(plain(scene.t.problem(problem)), duration="long")
        else:
            choose(scene, q=tuple(changed))

    columns = st.columns(ACROSS)
    for feature in range(first, min(first + FIELDS_AT_ONCE, count)):
        label, key, value = plain(scene.feature_name(feature)), f"field-{feature}", float(row[feature])
        names = list(map(scene.named, scene.split.columns.categories[feature]))
        common: dict[str, Any] = {"key": key, "on_change": typed, "args": (feature,)}
        common["placeholder"] = scene.value_name(feature, value)
        with columns[feature % ACROSS]:
            if names:
                st.session_state[key] = int(value) if value in range(len(names)) else None
                st.selectbox(label, range(len(names)), None, names.__getitem__, **common)
            else:  # a number field would drop the comma from 1,75
                st.session_state[key] = "" if math.isnan(value) else f"{value:.15g}"
                st.text_input(label, autocomplete="off", **common)


def prediction(scene: Scene) -> Picture:
    t, model = scene.t, scene.model
    answer = model.answer(scene.query_row[None])[0]
    target = scene.named(scene.source.target_name)
    if not scene.classifies:
        return card(t("predict.answer", target=target, value=number(answer, 6)))
    rows = [
        [
            class_cell(scene, model.classes_[index]),
            cell(percent(answer[index]), bar=answer[index], colour=class_colour(model.classes_[index])),
        ]
        for index in np.argsort(-answer, kind="stable")[:LIKELIEST]
    ]
    winner = scene.class_name(int(predictions_of(model, answer)))
    return card(
        t("predict.answer", target=target, value=winner), table([target, t("predict.probability")], rows)
    )
