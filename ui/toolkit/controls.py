"""The control for each kind of parameter, and buttons.

They are our own elements, which read and change the tab's settings. Streamlit's hold a value of their own.
"""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from core.data.drawing import Unfinished
from ui.engine.params import Choice, Flag, Number, Picks, write
from ui.engine.scene import Scene
from ui.engine.shared_params import DATA
from ui.toolkit import session
from ui.toolkit.elements import element


def applies(scene: Scene, name: str) -> bool:
    """Whether a control is drawn. A link may hide it, and it may wait for a drawing's training rows."""
    try:
        return name not in scene.hidden and scene.param(name).applies
    except Unfinished:
        return False


def control(scene: Scene, name: str, *, labelled: bool = True) -> None:
    """Draw a parameter's control, if it applies. Its element has the class `st-key-<name>`."""
    if not applies(scene, name):
        return
    param, t = scene.param(name), scene.t
    if isinstance(param, Number):
        element("slider", name, slider_data(scene, name))
    elif isinstance(param, Flag):
        element("choice", name, _data(scene, name) | {"style": "switch"})
    elif isinstance(param, Picks):
        names = [(str(index), text) for index, text in enumerate(param.names)]
        none = t(f"param.{name}.none", count=param.count)
        element("picks", name, _data(scene, name) | {"options": names, "none": none})
    elif isinstance(param, Choice):
        options = {one: param.names.get(one) or t(f"param.{name}.{one}") for one in param.options}
        data = _data(scene, name) | {
            "style": param.style,
            "options": list(options.items()),
            "labelled": labelled,
        }
        usual = len(scene.stale_after(name, None))
        data["resetsFor"] = {one: more for one in options if (more := scene.stale_after(name, one)[usual:])}
        element("choice", name, data, width="stretch" if labelled or param.style == "tabs" else "content")


def menu(
    name: str, label: str, options: Mapping[str, str], default: str, also: Mapping[str, Mapping[str, str]]
) -> None:
    """For a setting whose options are known only to its page. Each applies its settings in `also` too."""
    data = {"name": name, "label": label, "options": list(options.items()), "default": default, "also": also}
    element("choice", name, data | {"style": "menu"}, width=240)


def question(
    key: str,
    label: str,
    options: Mapping[str, str],
    value: str | list[str],
    answer: session.Handler,
    *,
    style: Literal["menu", "buttons", "pills", "switch"] = "menu",
    none: str = "",
    wide: bool = False,
) -> None:
    """A control for a value that is no setting. `answer` is given the option that was picked.

    If the value is a list, it is given the option and whether that is now in it; `none` words an empty list.
    """

    def checked(scene: Scene, picked: Any) -> None:
        match picked:
            case str(option) | [str(option), bool()] if option in options and isinstance(picked, type(value)):
                answer(scene, picked)

    session.on(key, checked)
    data: dict[str, Any] = {"action": key, "name": key, "label": label, "style": style, "none": none}
    data |= {"options": list(options.items()), "value": value, "done": session.current().done}
    element(
        "choice" if isinstance(value, str) else "picks",
        key,
        data,
        width="stretch" if wide else 240 if style == "menu" else "content",
    )


def button(
    key: str,
    label: str,
    act: Callable[[Scene[Any]], None],
    *,
    look: Literal["usual", "primary", "link"] = "usual",
    wide: bool = False,
    about: str = "",
    disabled: bool = False,
) -> None:
    """`act` is given the scene that was on screen at the click, which may be newer than this run's."""
    session.on(key, lambda scene, _: act(scene))
    data = {"key": key, "label": label, "look": look, "wide": wide, "help": about, "disabled": disabled}
    element("action", key, data, width="stretch" if wide else "content")


def page_link(
    page: str, label: str, *, look: Literal["usual", "primary", "link"] = "link", key: str = ""
) -> None:
    """To another page, at the settings that the visitor has there."""
    element("page-link", key or f"to_{page}", {"page": page, "label": label, "look": look}, width="content")


def _data(scene: Scene, name: str) -> dict[str, Any]:
    param = scene.param(name)
    return {
        "page": scene.page.name,
        "name": name,
        "label": scene.t(f"param.{name}.label"),
        "help": scene.t.find(f"param.{name}.help"),
        # The language's default is the browser's.
        "default": scene[name] if name == "lang" else write(param.default),
        "resets": scene.site.dependents(scene.page, name),
    }


def slider_data(scene: Scene, name: str) -> dict[str, Any]:
    """What assets/js/slider.js is given."""
    param = scene.param(name)
    assert isinstance(param, Number)
    notches = list(map(write, param.notches))
    low, step = (0, 1) if param.stops else (param.low, param.step)
    return _data(scene, name) | {
        "low": low,
        "step": step,
        "notches": notches,
        "typed": {"low": param.least, "most": param.most, "whole": isinstance(param.step, int)},
        "also": dict(param.also),
        "plays": param.plays or name == scene.page.main,
        "holdsAxes": name in DATA and "zoom" not in scene.dependents(name),
    }
