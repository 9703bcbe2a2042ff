"""What-if experiments, for any algorithm page: A beside B, heat maps, learning curves and the log."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from core.data.drawing import Unfinished
from ui.engine import log
from ui.engine.ingredients import held_main, label, model_settings
from ui.engine.page import Algorithm, Panel, Stage, View
from ui.engine.params import Choice, Document
from ui.engine.pin import Pin, pin_of, read_origin
from ui.engine.scene import Scene
from ui.engine.settings import Role, Scope, Setting
from ui.engine.shared_params import DATA
from ui.engine.site import Feature
from ui.features.experiments import heat_map, learning, log_tab, verdict, versus
from ui.features.experiments.request import Requests
from ui.toolkit import session
from ui.toolkit.controls import button, menu
from ui.toolkit.elements import live, reveal
from ui.views import canvas

STAGE = "versus"
VIEWS: Mapping[str, View] = {
    "versus_a": versus.picture_of_a,
    "versus_b": canvas.paintable(versus.picture_of_b),
    "versus_difference": versus.difference,
    "versus_flips": verdict.flipped,
    "versus_luck": verdict.luck,
    "heat_map": heat_map.view,
    "learning_curve": learning.view,
}


BESIDE_A = Stage(
    [(1, ["versus_a"]), (1, ["versus_b"]), (1, ["versus_difference"])],
    applies=lambda scene: bool(scene["pin"]),
    footer=("versus_flips", "versus_luck"),
    lead=("versus_a", "versus_b"),
    scores=verdict.scores,
)


def _extend(page: Algorithm) -> Algorithm:
    """While a model is pinned, a page opens on A beside B."""
    tabs = {
        "sweep": Panel(_sweep_tab),
        "learning": Panel(lambda scene: live(scene, "learning_curve", height="22rem")),
        "runs": Panel(log_tab.draw),
    }
    return replace(
        page,
        views={**page.views, **VIEWS},
        stages={STAGE: BESIDE_A, **page.stages},
        tabs={**page.tabs, **tabs},
    )


def _arrange(scene: Scene, stage: Stage) -> Stage:
    """Beside A, More also holds the model's controls that only other stages have."""
    others: list[str] = []
    with suppress(Unfinished):
        others = (
            [name for name in model_settings(scene) if name not in DATA] if scene["view"] == STAGE else []
        )
    return replace(stage, more=list(dict.fromkeys([*others, *stage.more])))


def _pin_button(scene: Scene) -> None:
    if not scene["pin"]:
        button("pin", scene.t("pin.pin"), _pin, about=scene.t("pin.help"), wide=True)


def _while_pinned(scene: Scene) -> None:
    if scene["pin"]:
        reveal("views")
        button("pin", scene.t("pin.again"), _pin, about=scene.t("pin.help"))
        button("unpin", scene.t("pin.unpin"), lambda seen: session.choose(seen, pin=None, pinned=None))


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


FEATURE = Feature(
    params={
        "pin": Setting(lambda scene: Pin(site=scene.site), Scope.SHARED, saved=False),
        "pinned": Setting(
            lambda scene: Document(read=partial(read_origin, scene.site)),
            Scope.SHARED,
            Role.ASIDE,
            private=True,
            saved=False,
        ),
        # It is private, so that no link starts long work.
        "asked": Setting(Requests(), role=Role.ASIDE, private=True, saved=False, slow=True),
        **dict.fromkeys(heat_map.AXES, lambda scene: Choice(default="", options=tuple(scene.table))),
    },
    extend=_extend,
    arrange=_arrange,
    slots={"above_page": log_tab.keep_log, "more_tools": _pin_button, "beside_views": _while_pinned},
)
