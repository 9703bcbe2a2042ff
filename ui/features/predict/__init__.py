"""The Predict tab: type a row, see the answer with its reasons, and download every row's prediction."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core.tables.export import to_csv
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, cell, table
from ui.engine.figures.palette import class_colour
from ui.engine.page import Algorithm, Panel
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.site import Feature
from ui.engine.text import number, percent
from ui.features.predict.predictions import predictions
from ui.toolkit.downloads import download_button
from ui.toolkit.elements import element, live
from ui.views.results import class_cell, of_shown

LIKELIEST = 8  # classes whose probabilities are shown


def _tab(scene: Scene) -> None:
    st.caption(scene.t("predict.lead"))
    _fields(scene)
    answer, why = st.columns([1, 2])
    with answer:
        live(scene, "prediction")
        label, name = scene.t("predict.download"), f"{scene.page.name}-predictions.csv"
        download_button(
            label, lambda: to_csv(predictions(scene)), name, "text/csv", key="download_predictions"
        )
    if reasons := scene.algorithm.reasons:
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
    t, answer = scene.t, scene.query_answer
    target = scene.named(scene.source.target_name)
    if not scene.classifies:
        return card(t("predict.answer", target=target, value=number(answer, 6)))
    rows = [
        [
            class_cell(scene, scene.classifier.classes_[index]),
            cell(
                percent(answer[index]),
                bar=answer[index],
                colour=class_colour(scene.classifier.classes_[index]),
            ),
        ]
        for index in np.argsort(-answer, kind="stable")[:LIKELIEST]
    ]
    winner = scene.class_name(scene.query_class)
    chances = table([target, t("predict.probability")], rows) if scene.classifier.gives_probabilities else ""
    return card(t("predict.answer", target=target, value=winner), chances)


def _extend(page: Algorithm) -> Algorithm:
    views = {**page.views, "prediction": of_shown(prediction)}
    return replace(page, views=views, tabs={**page.tabs, "predict": Panel(_tab)})


FEATURE = Feature(extend=_extend)
