"""The log of pinned runs: its tab, and the copy that the browser keeps."""

import math
from functools import partial

import streamlit as st

from core.problem import Problem
from ui.engine import log
from ui.engine.ingredients import describe
from ui.engine.pin import pin_of
from ui.engine.scene import Scene
from ui.engine.text import fixed, percent
from ui.toolkit import session
from ui.toolkit.controls import button
from ui.toolkit.downloads import download_button
from ui.toolkit.elements import element

KEEPER = "log-keeper"


def keep_log(scene: Scene) -> None:
    """The log is no setting: it would travel with every frame, and make shared frames private."""
    visitor = session.current().visitor

    def take_back() -> None:
        match st.session_state[KEEPER].get("returned"):
            case {"runs": runs}:
                log.take_back(scene.site, visitor, runs)

    # The token makes each new session news to the tab.
    data = {"runs": visitor.belongings.get(log.RUNS), "visitor": visitor.token}
    element("runs", KEEPER, data, on_returned_change=take_back)


def draw(scene: Scene) -> None:
    t, runs = scene.t, log.runs(scene.visitor)
    if not runs:
        st.caption(t("log.empty"))
        return
    make = partial(log.as_csv, runs)
    download_button(t("log.download"), make, "pinned-runs.csv", "text/csv", key="download_runs")
    for number, run in reversed(list(enumerate(runs, 1))):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.text(f"{number}. {summary(scene, run)}", width="stretch")
            button(f"open_run_{number}", t("log.open"), partial(_open, run))
            is_pinned = pin_of(run)["pin"] == scene["pin"]
            button(f"pin_run_{number}", t("pin.pin"), partial(_pin_again, run), disabled=is_pinned)


def summary(scene: Scene, run: log.Run) -> str:
    t, show = scene.t, percent if run["measure"] == "accuracy" else fixed
    train, test = (show(math.nan if score is None else score) for score in (run["train"], run["test"]))
    scores = t("log.scores", measure=t(f"score.{run['measure']}"), train=train, test=test)
    try:
        model = log.rebuild(run, scene)
        settings = describe(model, [name for name in run["settings"] if name in model.page.params])
    except Problem:  # without its data, the settings have only their names in links
        settings = "  ".join(f"{name}={text}" for name, text in run["settings"].items() if text)
    return f"{t(run['page'] + '.title')} · {scores}\n{settings}"


def _open(run: log.Run, scene: Scene) -> None:
    log.rebuild(run, scene)  # raises the Problem, if its data has gone
    session.go_to(run["page"], run["query"])


def _pin_again(run: log.Run, scene: Scene) -> None:
    session.choose(scene, **pin_of(run))
