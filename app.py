"""Boundary Lab. Start it with `streamlit run app.py`."""

from core.fast import workers

workers.start()  # on a first start, they compile the kernels while the rest is imported

import streamlit as st

from pages import (
    adaboost,
    compare,
    data,
    forest,
    gbdt,
    knn,
    lessons,
    logistic,
    model_file,
    start,
    tree,
    xgboost,
)
from ui import shell, site
from ui.live.routes import routes
from ui.page import PAGES
from ui.reruns import script_run

NAVIGATION = (
    start.PAGE,
    logistic.PAGE,
    knn.PAGE,
    tree.PAGE,
    forest.PAGE,
    adaboost.PAGE,
    gbdt.PAGE,
    xgboost.PAGE,
    *model_file.named_pages(),
    data.PAGE,
    compare.PAGE,
    lessons.PAGE,
)
PAGES.update({page.name: page for page in NAVIGATION})


def main() -> None:
    with script_run():
        site.draw()


app = st.App(main, routes=[*routes(), *shell.routes()], middleware=site.middleware(), lifespan=site.lifespan)
