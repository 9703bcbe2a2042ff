"""The widget for each kind of parameter."""

from typing import Any

import streamlit as st

from core.data.drawing import Unfinished
from ui.live.elements import element
from ui.params import Choice, Flag, Number, Picks, write
from ui.scene import Scene
from ui.session import choose
from ui.shared_params import DATA

SHOWN, RENEWALS = "values in widgets", "renewals of widgets"
MOST_RENEWALS = 32  # then keys repeat; no browser lags so far behind


def applies(scene: Scene, name: str) -> bool:
    """Whether a control is drawn. A link may hide it, and it may wait for a drawing's training rows."""
    try:
        return name not in scene["hide"] and scene.param(name).applies
    except Unfinished:
        return False


def _renew_if_changed(name: str, value: object) -> None:
    """Replace a widget when anything but the widget has changed its value.

    Until our reply arrives, the browser sends the old value with each rerun, and Streamlit would take that
    for the visitor's choice.
    """
    shown, renewals = (st.session_state.setdefault(part, {}) for part in (SHOWN, RENEWALS))
    if shown.get(name, value) != value:
        renewals[name] = (renewals.get(name, 0) + 1) % MOST_RENEWALS
    shown[name] = value


def _key(name: str) -> str:
    """A widget's keys differ in trailing spaces, which the class `st-key-<name>` leaves out."""
    return name + " " * int(st.session_state[RENEWALS].get(name, 0))


def control(scene: Scene, name: str, *, labelled: bool = True) -> None:
    """Draw a parameter's widget, if it applies. Its element has the class `st-key-<name>`."""
    if not applies(scene, name):
        return
    param = scene.param(name)
    if isinstance(param, Number):
        element("slider", name, slider_data(scene, name))
        return

    value = scene[name]
    _renew_if_changed(name, value)
    key = _key(name)

    def changed() -> None:
        if key != _key(name):
            return
        st.session_state[SHOWN].pop(name, None)
        value = st.session_state[key]
        choose(scene, **{name: (tuple(value) or None) if isinstance(value, list) else value})

    label, help_text = scene.t(f"param.{name}.label"), scene.t.find(f"param.{name}.help")
    st.session_state[key] = list(value) if isinstance(value, tuple) else value
    common: dict[str, Any] = {"key": key, "help": help_text, "on_change": changed}
    common["label_visibility"] = "visible" if labelled else "collapsed"
    if isinstance(param, Flag):
        st.toggle(label, **common)
    elif isinstance(param, Picks):
        everything = scene.t(f"param.{name}.none", count=param.count)
        st.multiselect(
            label, range(param.count), format_func=param.names.__getitem__, placeholder=everything, **common
        )
    elif isinstance(param, Choice):
        names = {
            option: param.names.get(option) or scene.t(f"param.{name}.{option}") for option in param.options
        }
        if param.style == "menu":
            st.selectbox(label, param.options, format_func=names.__getitem__, **common)
        else:
            st.segmented_control(label, param.options, format_func=names.__getitem__, required=True, **common)


def controls_row(scene: Scene, *names: str) -> None:
    shown = [name for name in names if applies(scene, name)]
    if shown:
        widths = [1.5 if name == scene.page.main else 1.0 for name in shown]
        for name, column in zip(
            shown, st.columns(widths, gap="medium", vertical_alignment="top"), strict=True
        ):
            with column:
                control(scene, name)


def slider_data(scene: Scene, name: str) -> dict[str, Any]:
    """What assets/js/slider.js is given."""
    param = scene.param(name)
    assert isinstance(param, Number)
    notches = list(map(write, param.notches))
    low, step = (0, 1) if param.stops else (param.low, param.step)
    return {
        "page": scene.page.name,
        "name": name,
        "label": scene.t(f"param.{name}.label"),
        "help": scene.t.find(f"param.{name}.help"),
        "low": low,
        "step": step,
        "notches": notches,
        "typed": {"low": param.low, "most": param.most, "whole": isinstance(param.step, int)},
        "default": write(param.default),
        "resets": param.resets,
        "also": dict(param.also),
        "plays": param.plays or name == scene.page.main,
        "holdsAxes": name in DATA and "zoom" not in param.resets,
    }
