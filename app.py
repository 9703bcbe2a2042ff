"""Boundary Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pages import compare, forest, knn, start, tree
from ui import site
from ui.live.routes import routes
from ui.page import PAGES

NAVIGATION = (
    start.PAGE,
    knn.PAGE,
    tree.PAGE,
    forest.PAGE,
    compare.PAGE,
)
PAGES.update({page.name: page for page in NAVIGATION})


def main() -> None:
    site.draw()


app = st.App(main, routes=routes(), middleware=site.middleware(), lifespan=site.lifespan)
