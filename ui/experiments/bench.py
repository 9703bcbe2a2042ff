"""What the experiments add to every algorithm page: settings, views, a stage, tabs and the pin button."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from core.problem import Problem
from ui import session
from ui.controls import button, menu
from ui.downloads import download_button
from ui.experiments import heat_map, learning, log, verdict, versus
from ui.experiments.pin import Pin, pin_of, read_origin
from ui.experiments.recipe import describe, held_main, label, model_settings
from ui.experiments.request import Requests
from ui.live.elements import element, live, side_by_side
from ui.own import canvas
from ui.page import Algorithm, Picture, Stage, Tab, Table, View
from ui.params import Choice, Document
from ui.scene import Scene
from ui.shared_params import DATA
from ui.text import fixed, percent

STAGE = "versus"
PICTURES = ("versus_a", "versus_b", "versus_difference")
WORDS = ("versus_flips", "versus_luck")
WORDS_HEIGHT = "6.6rem"
KEEPER = "log-keeper"

VIEWS: Mapping[str, View] = {
    "versus_a": versus.picture_of_a,
    "versus_b": canvas.paintable(versus.picture_of_b),
    "versus_difference": versus.difference,
    "versus_flips": verdict.flipped,
    "versus_luck": verdict.luck,
    "heat_map": heat_map.view,
    "learning_curve": learning.view,
}


def params(own: Table) -> Table:
    axis = Choice(default="", options=tuple(own))
    return {
        "pin": Pin(resets=("view",)),
        "pinned": Document(read=read_origin),
        "asked": Requests(),
        **dict.fromkeys(heat_map.AXES, axis),
    }


def stages(own: Mapping[str, Stage]) -> dict[str, Stage]:
    """While a model is pinned, a page opens on A beside B, under the controls that it would open with."""
    columns = [(1.0, [view]) for view in (*PICTURES, *WORDS)]
    beside = replace(Stage.under_opening_controls(columns, own), applies=lambda scene: bool(scene["pin"]))
    return {STAGE: beside, **own}


def scores(usual: View, scene: Scene) -> Picture:
    return verdict.scores(scene) if scene["view"] == STAGE else usual(scene)


def more(scene: Scene) -> list[str]:
    """Beside A, the sidebar also holds the model's controls that only other stages have."""
    assert isinstance(scene.page, Algorithm)
    others = [name for name in model_settings(scene) if name not in DATA] if scene["view"] == STAGE else []
    return list(dict.fromkeys([*others, *scene.page.more]))


def draw_stage(scene: Scene) -> None:
    side_by_side(scene, *PICTURES, height=f"calc(var(--stage) - {WORDS_HEIGHT} - 0.5rem)")
    side_by_side(scene, *WORDS, height=WORDS_HEIGHT)


def pin_buttons(scene: Scene) -> None:
    t = scene.t
    button("pin", t("pin.again" if scene["pin"] else "pin.pin"), _pin, about=t("pin.help"))
    if scene["pin"]:
        button("unpin", t("pin.unpin"), lambda seen: session.choose(seen, pin=None, pinned=None))


def _pin(scene: Scene) -> None:
    session.choose(scene, **pin_of(log.record(scene)) | held_main(scene))


def _sweep_tab(scene: Scene) -> None:
    options = {name: label(scene, name) for name in heat_map.sweepable(scene)}
    chosen = dict(zip(heat_map.AXES, heat_map.axes(scene), strict=True))
    with st.container(horizontal=True):
        for axis, other in (heat_map.AXES, heat_map.AXES[::-1]):
            # Choosing the other axis's setting swaps the two.
            also = {name: {other: chosen[axis if name == chosen[other] else other]} for name in options}
            menu(axis, scene.t(f"sweep.{axis}"), options, chosen[axis], also)
    live(scene, "heat_map")


def keep_log() -> None:
    """The log is no setting: it would travel with every frame, and make shared frames private."""
    visitor = session.current().visitor

    def take_back() -> None:
        match st.session_state[KEEPER].get("returned"):
            case {"runs": runs}:
                log.take_back(visitor, runs)

    # The token makes each new session news to the tab.
    data = {"runs": visitor.belongings.get(log.RUNS), "visitor": visitor.token}
    element("runs", KEEPER, data, on_returned_change=take_back)


def _log_tab(scene: Scene) -> None:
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


TABS: Mapping[str, Tab] = {
    "sweep": Tab(_sweep_tab),
    "learning": Tab(lambda scene: live(scene, "learning_curve", height="22rem")),
    "runs": Tab(_log_tab),
}
