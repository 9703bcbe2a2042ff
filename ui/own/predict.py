"""The Predict tab: type a row, see the answer with its reasons, and download every row's prediction."""

import numpy as np
import streamlit as st

from core.scoring import predictions_of
from core.tables.export import to_csv
from ui.downloads import download_button
from ui.figures.cards import card, cell, table
from ui.figures.palette import class_colour
from ui.live.elements import element, live
from ui.own.predictions import predictions
from ui.page import Picture
from ui.params import write
from ui.scene import Scene
from ui.text import number, percent
from ui.views.results import class_cell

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
    """What assets/js/fields.js edits the setting `q` with."""
    categories = scene.split.columns.categories
    fields = [
        {
            "label": scene.feature_name(feature),
            "options": list(zip(scene.category_cells[feature], map(scene.named, names), strict=True)),
        }
        for feature, names in enumerate(categories)
    ]
    words = {"missing": scene.t("value.missing"), "unseen": scene.t("value.unseen")}
    row = write(scene.query_cells)
    element("fields", "fields", {"data": scene["data"], "fields": fields, "row": row, "words": words})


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
    chances = table([target, t("predict.probability")], rows) if model.gives_probabilities else ""
    return card(t("predict.answer", target=target, value=winner), chances)
