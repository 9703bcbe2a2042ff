"""Each run's exchange with the tab: its report comes up, and patches go down.

assets/js/uplink.js and bridge.js are the other half.
"""

from contextlib import suppress

import streamlit as st

from core.problem import Problem
from core.work import Cancelled
from ui import session, sources
from ui.live.elements import element
from ui.mirror import Action, is_report
from ui.own import table
from ui.page import PAGES, Page
from ui.params import Number, write
from ui.scene import Scene
from ui.shared_params import FOLLOWING
from ui.text import catalogue


def hear() -> None:
    """Take the tab's report, and answer its actions."""
    state = session.current()
    state.runs += 1
    state.visitor.downloads.clear()
    report = element("uplink", "uplink", {}).get("report")
    if not is_report(report):
        return
    # What was meant for a lost session, the tab sends again once it has heard from this one.
    is_ours = report["visitor"] == state.visitor.token
    if report["sequence"] > state.mirror.sequence:
        applied = report["applied"] if is_ours else 0
        state.mirror.take(report, applied)
        state.knows_tab = True
        if state.heading and state.heading["serial"] <= applied:
            state.heading = None
        session.name_the_data(PAGES[report["page"]])
    for action in report["actions"] if is_ours else ():
        if action["sequence"] > state.done:
            state.mirror.answering = action["sequence"]
            _answer(action)
            state.done = action["sequence"]
    state.mirror.answering = state.mirror.sequence


def _answer(action: Action) -> None:
    state, page = session.current(), PAGES[action["page"]]
    query = {name: text for name, text in action["query"].items() if name in page.params}
    scene = Scene(page, {"lang": session.language()} | query, state.visitor)
    try:
        if handler := state.handlers.get(action["key"]):
            handler(scene, action["value"])
    except Problem as problem:
        session.tell(scene.t.problem(problem))
    except Cancelled:
        session.current().done = action["sequence"]  # a run that another has replaced stops short of this
        st.rerun()


def page_to_draw(routed: Page) -> Page:
    """The one that the tab has been told to turn to, until Streamlit's router has caught up."""
    state = session.current()
    if state.heading and state.heading["page"] == routed.name:
        state.heading = None
    return PAGES[state.heading["page"]] if state.heading else routed


def open_scene(page: Page) -> Scene:
    """The scene for this run, of which the tab is told."""
    state = session.current()
    scene = state.scene(page)
    if mended := _dropped(scene) | _completed(scene):
        state.mirror.store(page, mended)
        scene = state.scene(page)
    _speak(scene)
    return scene


def _completed(scene: Scene) -> dict[str, str | None]:
    """What a link left unsaid: which data of this tab's it is of, and the names of its query's categories."""
    if "data" not in scene.page.params:
        return {}
    said: dict[str, str | None] = {**sources.missing_id(scene)}
    with suppress(Problem):  # the page says what is wrong with the data
        if "q" in scene.query and scene["q"] and write(scene["q"]) != write(scene.query_cells):
            said["q"] = write(scene.query_cells)
    return said


def _dropped(scene: Scene) -> dict[str, str | None]:
    """Settings that cannot be used. Those from a link are reported, and so are numbers that someone set."""
    for name in scene.query:
        with suppress(Problem):  # it cannot be judged without the data, so it is kept
            scene[name]
    state, t = session.current(), scene.t
    linked, outgrown = [], []
    for name, text in scene.refused.items():
        if state.linked.get(name) == text:
            linked.append(f"{name}={text[:40]}")
        elif isinstance(param := scene.param(name), Number) and param.applies:
            outgrown.append(f"{t.find(f'param.{name}.label') or name} = {text[:40]}")
    for key, settings in (("site.bad_link", linked), ("site.outgrown", outgrown)):
        if settings:
            session.tell(t(key, settings=t.listing(settings)))
    state.linked = {}
    return dict.fromkeys(scene.refused)


def _speak(scene: Scene) -> None:
    state, page = session.current(), scene.page
    unlinked = sources.kept_out_of_links(scene) if "data" in page.params else ()
    news = {
        "page": page.name,
        "names": list(page.params),
        "following": sorted(FOLLOWING),
        "private": [name for name in page.params if page.is_private(name) or name in unlinked],
        "lang": scene["lang"],
        "holding": table.held_id(state.visitor),
        "main": _main_slider(scene),
        "visitor": state.visitor.token,
        "run": state.visitor.run_id,
        "runs": state.runs,  # so that every run is news, even one that changes nothing but the address
        "acknowledged": state.mirror.sequence,
        "done": state.done,
        "patches": state.mirror.patches,
        "heading": state.heading,
        "words": browser_words(scene["lang"]),
    }
    element("bridge", "bridge", news)


def browser_words(lang: str) -> dict[str, str]:
    return {key[5:]: text for key, text in catalogue(lang).items() if key.startswith("live.")}


def _main_slider(scene: Scene) -> dict[str, object] | None:
    try:
        slider = scene.param(scene.page.main) if scene.page.main else None
    except Problem:
        return None
    if not isinstance(slider, Number):
        return None
    return {
        "name": scene.page.main,
        "default": write(slider.default),
        "notches": list(map(write, slider.notches)),
    }
