"""Boundary Lab. Start it with `streamlit run app.py`."""

from core.fast import workers

workers.start()  # on a first start, they compile the kernels while the rest is imported

from functools import partial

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
from ui.engine.site import Site
from ui.features import experiments, formulas, own_data, predict, sharing
from ui.features import lessons as teaching
from ui.web import server, workbench
from ui.web.run import run

FEATURES = [each.FEATURE for each in (workbench, predict, experiments, formulas, sharing, teaching, own_data)]
MODELS = (
    logistic.PAGE,
    knn.PAGE,
    tree.PAGE,
    forest.PAGE,
    adaboost.PAGE,
    gbdt.PAGE,
    xgboost.PAGE,
    *model_file.named_pages(FEATURES),
)
SITE = Site([start.page(MODELS), *MODELS, data.PAGE, compare.page(MODELS), lessons.PAGE], FEATURES)


def main() -> None:
    run(SITE)


app = st.App(
    main,
    routes=server.routes(SITE),
    middleware=server.middleware(SITE),
    lifespan=partial(server.lifespan, SITE),
)
