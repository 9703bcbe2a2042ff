"""Following links, moving between steps, and laying a step out on its page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from core.problem import Problem
from ui import session, sources
from ui.lessons import bar, course
from ui.lessons.course import Challenge, Station
from ui.live.elements import element
from ui.page import PAGES, Algorithm, Page
from ui.scene import Scene
from ui.shared_params import SITE

BAR = "lesson-bar"


def start(station: Station, *, redirects: bool = False) -> None:
    """Uploads and drawings are private settings, which `replace` leaves alone."""
    session.current().mirror.forget(bar.PARAMS)
    session.replace(PAGES[station.page], {**station.address, **station.query})
    session.turn_to(PAGES[station.page], replaces=redirects)


def follow(page: Page, link: Mapping[str, str]) -> None:
    """Take an address's settings. A short link names only its step, which brings the rest."""
    state, station = session.current(), course.station_named(link)
    holders = {holder for _, holder in sources.SETTINGS.values()}  # a link may not overwrite own data
    state.linked = {name: text for name, text in link.items() if name not in holders}
    state.mirror.store(page, {name: link[name] for name in SITE if name in link})
    state.knows_tab = True
    if station and not ("data" in link and station.page == page.name):
        start(station, redirects=True)
        return
    if station:
        state.mirror.forget(bar.PARAMS)
    session.replace(page, state.linked)


def go_back(_: Scene, address: Any) -> None:
    """Back and Forward. An entry from before the language was switched does not switch it again."""
    match address:
        case {"page": str(page), "search": str(search)} if page in PAGES:
            session.turn_to(PAGES[page], replaces=True)  # a router that was offline has missed it
            follow(PAGES[page], {name: text for name, text in parse_qsl(search) if name != "lang"})


def _sequence(of_challenges: bool) -> Sequence[Station]:
    return list(course.challenges().values()) if of_challenges else course.steps()


def _move(seen: Scene, by: Any) -> None:
    """Quick presses count on from the last one, whose step the tab may not have shown yet."""
    state = session.current()
    station = course.station_of(state.scene(PAGES[state.heading["page"]] if state.heading else seen.page))
    if not station or by not in (-1, 0, 1):
        return
    stations = _sequence(isinstance(station, Challenge))
    place = max(stations.index(station) + int(by), 0)
    if place < len(stations):
        start(stations[place])
    else:
        state.mirror.forget(bar.PARAMS)
        session.turn_to(PAGES["lessons"])


def draw_bar(scene: Scene) -> None:
    station = course.station_of(scene)
    # Always one container, so that the page under it keeps its place when a lesson starts or ends.
    with st.container(key="lesson" if station else "no-lesson"):
        if station:
            session.on(BAR, _move)
            element("lesson", BAR, _bar_data(scene, station))


def _bar_data(scene: Scene, station: Station) -> dict[str, object]:
    t, lang, is_challenge = scene.t, scene["lang"], isinstance(station, Challenge)
    stations = _sequence(is_challenge)
    place = stations.index(station)
    siblings = stations if is_challenge else course.lessons()[station.address["lesson"]].steps
    if place == len(stations) - 1:
        onward = t("lessons.finish")
    elif is_challenge or station is siblings[-1]:
        onward = t("lessons.next_is", title=stations[place + 1].title[lang])
    else:
        onward = t("lessons.next")
    return {
        "page": scene.page.name,
        "title": station.title[lang],
        "count": f"{siblings.index(station) + 1}/{len(siblings)}",
        "ends": station is siblings[-1],
        "place": place,
        "challenges": is_challenge,
        "projected": scene["projector"] and not is_challenge,
        "words": {"next": onward, **{name: t(f"lessons.{name}") for name in ("back", "restore", "leave")}},
    }


def arranged(scene: Scene) -> Scene:
    """The scene on a page whose stage has the step's own views and controls, while that stage is chosen.

    A link may hide controls, but not those that the step needs.
    """
    station, page = course.station_of(scene), scene.page
    if station and scene["hide"]:
        needed = (*station.free, *station.controls)
        scene = scene.but(hide=tuple(name for name in scene["hide"] if name not in needed))
    if not station or not isinstance(page, Algorithm) or not (station.views or station.controls):
        return scene
    try:
        name, home = scene["view"], station.scene()
        if (name, scene.columns_key) != (home["view"], home.columns_key):
            return scene
    except Problem:
        return scene
    stage = page.stages[name]
    stage = next((variant for variant in stage.variants if variant.applies(scene)), stage)
    columns = [(1.0, [view]) for view in station.views] or stage.columns
    own = replace(
        page.stages[name], columns=columns, controls=station.controls or stage.controls, variants=()
    )
    more = list(dict.fromkeys([*stage.controls, *page.more]))
    return scene.but(replace(page, stages={**page.stages, name: own}, more=more))
