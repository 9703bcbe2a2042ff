"""The Share button in the header, and what it opens."""

from functools import partial

import streamlit as st

from core.problem import Problem
from core.tables.limits import MEGABYTE
from core.work import Cancelled
from ui.engine import log, own_table
from ui.engine.page import Algorithm
from ui.engine.scene import Scene
from ui.engine.shared_params import VISITOR
from ui.engine.stages import is_slide
from ui.engine.text import as_typed
from ui.features.sharing import link, offline, opening, saving, script
from ui.features.sharing.routes import OFFERED
from ui.toolkit import hosting, session
from ui.toolkit.controls import button, question
from ui.toolkit.downloads import download_button
from ui.toolkit.elements import element
from ui.views import model_code
from ui.views.model_code import counterpart_of

POPOVER, HIDDEN = "share", "hidden in links"


def header_buttons(scene: Scene) -> None:
    with (popover := st.popover(scene.t("share.button"), key=POPOVER, on_change="rerun")):
        if popover.open:
            _contents(scene)
    if scene["projector"] and not is_slide(scene):
        button("leave_projector", scene.t("share.leave_projector"), partial(_project, None))


def _project(on: bool | None, scene: Scene) -> None:
    session.choose(scene, projector=on)
    st.session_state[POPOVER] = False


def _contents(scene: Scene) -> None:
    tabs = {"link_tab": _link, "export_tab": _exports, "file_tab": _files}
    with st.container(key="sharing"):
        panes = st.tabs([scene.t(f"share.{name}") for name in tabs], key="share_tab", on_change="rerun")
        for pane, draw in zip(panes, tabs.values(), strict=True):
            if pane.open:
                with pane:
                    draw(scene)


def _hide(_: Scene, switch: tuple[str, bool]) -> None:
    name, is_hidden = switch
    others = [other for other in st.session_state[HIDDEN] if other != name]
    st.session_state[HIDDEN] = [*others, name] if is_hidden else others


def _link(scene: Scene) -> None:
    t, place = scene.t, st.container()
    hidden = st.session_state.setdefault(HIDDEN, [name for name in scene["hide"] if name in scene.hidden])
    labels = {name: name for name in hidden} | link.hideable(scene)
    question("hide_in_link", t("share.hide"), labels, hidden, _hide, none=t("share.hide_none"), wide=True)
    with place:
        address = link.link(scene, st.context.url or "", hidden)
        words = {name: t(f"share.{name}") for name in ("link", "qr")}
        element("link", "link", {"address": address, "qr": (code := link.qr_code(address)), "words": words})
        notes = ["in_classroom" if hosting.code() else "in_public" if hosting.is_public() else "local_only"]
        notes += ["qr_too_long"] * (not code) + ["without_own_data"] * link.shows_own_data(scene)
        st.caption(" ".join(t(f"share.{note}") for note in notes))
    if not scene["projector"]:
        button("projector", t("share.projector"), partial(_project, True), wide=True)
        st.caption(t("share.projector_help"))


def _download(scene: Scene, kind: str, make: partial[str] | partial[bytes], suffix: str, mime: str) -> None:
    label, name = scene.t(f"share.{kind}"), f"boundary-lab-{scene.page.name}.{suffix}"
    download_button(label, make, name, mime, key=f"download_{kind}", wide=True)


def _has_model(scene: Scene) -> bool:
    """If not, it says why."""
    if not isinstance(scene.page, Algorithm):
        st.caption(scene.t("share.algorithms_only"))
        return False
    try:
        scene.shown.model  # noqa: B018
    except Problem as problem:
        st.caption(as_typed(scene.t.problem(problem)))
        return False
    except Cancelled:  # the page under the menu is still to be drawn
        st.caption(scene.t("live.cancelled"))
        return False
    return True


def _exports(scene: Scene) -> None:
    t = scene.t
    if _has_model(scene):
        if link.shows_own_data(scene):
            st.warning(t("share.holds_own_data"))
        _download(scene, "page", partial(offline.offline_page, scene), "html", "text/html")
        if scene.param(slider := offline.slider_of(scene)).applies:
            st.caption(t("share.page_about", slider=t(f"param.{slider}.label")))
        if scene.algorithm.counterpart:
            _script(scene)
    st.caption(t("share.figures"))


def _script(scene: Scene) -> None:
    t = scene.t
    _download(scene, "script", partial(script.script, scene), "py", "text/x-python")
    about = t("share.script_about", library=counterpart_of(scene).library)
    if notes := model_code.differences(scene):
        about += f" {t('script.differences')}" + "".join(f"\n- {as_typed(note)}" for note in notes)
    st.caption(about)


def _files(scene: Scene) -> None:
    t = scene.t
    if _has_model(scene):
        if link.shows_own_data(scene) or any(run["fingerprint"] for run in log.runs(scene.visitor)):
            st.warning(t("share.saves_own_data"))
        _download(scene, "save", partial(saving.save, scene), "json", "application/json")
        st.caption(t("share.save_about"))
    data = {
        "label": t("share.open"),
        "largest": opening.MOST_MEGABYTES * MEGABYTE,
        "tooLarge": t.problem(opening.too_large()),
    }
    session.on("open_experiment", _take_up)
    element("open", "open_experiment", data)
    st.caption(t("share.open_about"))


def _take_up(_: Scene, __: object) -> None:
    st.session_state[POPOVER] = False
    state = session.current()
    experiment: opening.Experiment | None = state.visitor.belongings.get(OFFERED)
    if experiment is None:
        return
    before = state.scene(experiment.page)["recipe"]
    kept = (*VISITOR, "recipe", "drawn")  # own data stays in the tab, unless the file brings its own
    state.mirror.forget({name for home in state.mirror.homes.values() for name in home if name not in kept})
    state.mirror.store(state.site.pages[experiment.page], experiment.query)
    session.turn_to(experiment.page)
    log.replace_runs(state.visitor, experiment.runs)
    if experiment.upload:
        own_table.hold(state.visitor, experiment.upload, before)
    state.visitor.belongings.pop(OFFERED, None)
