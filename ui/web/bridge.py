"""Each run's exchange with the tab: its report comes up, and patches go down.

assets/js/uplink.js and bridge.js are the other half.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from core.problem import Problem
from core.work import Cancelled
from ui.engine import own_table, sources
from ui.engine.page import Page
from ui.engine.params import Number, write
from ui.engine.scene import Scene
from ui.engine.shared_params import VISITOR
from ui.engine.stages import is_slide
from ui.engine.text import browser_words
from ui.toolkit import session
from ui.toolkit.elements import element
from ui.toolkit.mirror import Action, read_report


def hear() -> None:
    """Take the tab's report, and answer its actions."""
    state = session.current()
    state.runs += 1
    state.visitor.downloads.clear()
    report = read_report(element("uplink", "uplink", {}).get("report"), state.site)
    if report is None:
        return
    # What was meant for a lost session, the tab sends again once it has heard from this one.
    is_ours = report["visitor"] == state.visitor.token
    if report["sequence"] > state.mirror.sequence:
        applied = report["applied"] if is_ours else 0
        state.mirror.take(report, applied)
        state.knows_tab = True
        if state.heading and state.heading["serial"] <= applied:
            state.heading = None
        session.name_the_data(state.site.pages[report["page"]])
    for action in report["actions"] if is_ours else ():
        if action["sequence"] > state.done:
            state.mirror.answering = action["sequence"]
            _answer(action)
            state.done = action["sequence"]
    state.mirror.answering = state.mirror.sequence


def _answer(action: Action) -> None:
    state = session.current()
    known = state.site.pages[action["page"]].params
    scene = state.scene(
        action["page"], {name: text for name, text in action["query"].items() if name in known}
    )
    try:
        if handler := state.handlers.get(action["key"]):
            handler(scene, action["value"])
    except Problem as problem:
        session.tell(scene.t.problem(problem))
    except Cancelled:
        session.current().done = action["sequence"]  # a run that another has replaced stops short of this
        st.rerun()


def follow(page: Page, link: Mapping[str, str]) -> None:
    """Take an address's settings."""
    state = session.current()
    private = {name for name, setting in page.settings.items() if setting.private}  # no link overwrites those
    state.linked = {name: text for name, text in link.items() if name not in private}
    state.mirror.store(page, {name: link[name] for name in VISITOR if name in link})
    state.knows_tab = True
    if not any(feature.takes_link(page, link) for feature in state.site.features):
        session.replace(page.name, state.linked)


def go_back(scene: Scene, address: Any) -> None:
    """Back and Forward. An entry from before the language was switched does not switch it again."""
    match address:
        case {"page": str(page), "search": str(search)} if page in scene.site.pages:
            session.turn_to(page, replaces=True)  # a router that was offline has missed it
            follow(scene.site.pages[page], {name: text for name, text in parse_qsl(search) if name != "lang"})


def open_scene(routed: str) -> Scene:
    """The scene for this run, of which the tab is told.

    Until Streamlit's router has caught up, it is on the page that the tab has been told to turn to.
    """
    state = session.current()
    if state.heading and state.heading["page"] == routed:
        state.heading = None
    scene = state.scene(state.heading["page"] if state.heading else routed)
    if mended := _dropped(scene) | _completed(scene):
        state.mirror.store(scene.page, mended)
        scene = state.scene(scene.page.name)
    _speak(scene)
    return scene


def _completed(scene: Scene) -> dict[str, str | None]:
    """What a link left unsaid: which data of this tab's it is of, and the names of its query's categories."""
    if "data" not in scene.page.params:
        return {}
    said: dict[str, str | None] = {**sources.missing_id(scene), **scene.page.implied(scene)}
    with suppress(Problem):  # the page says what is wrong with the data
        if "q" in scene.query and scene["q"] and write(scene["q"]) != write(scene.query_cells):
            said["q"] = write(scene.query_cells)
    return said


def _dropped(scene: Scene) -> dict[str, str | None]:
    """Settings that cannot be used. Those from a link are reported, and so are numbers that someone set."""
    state, t = session.current(), scene.t
    linked, outgrown = [], []
    for name, text in scene.all_refused().items():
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
    news = {
        "page": page.name,
        "names": list(page.params),
        "following": sorted(
            {name for one in state.site.pages.values() for name in one.params if one.shares(name)}
        ),
        "private": sources.kept_out_of_links(scene),
        "slow": [name for name, setting in page.settings.items() if setting.slow],
        "lang": scene["lang"],
        "holding": own_table.held_id(state.visitor),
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


def _main_slider(scene: Scene) -> dict[str, object] | None:
    try:
        if not scene.page.main or not isinstance(slider := scene.param(scene.page.main), Number):
            return None
    except Problem:
        return None
    return {
        "name": scene.page.main,
        "default": write(slider.default),
        "notches": list(map(write, slider.notches)),
        "fetchesAhead": not is_slide(scene),  # most steps are only looked at
    }
