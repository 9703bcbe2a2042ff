"""Moving between steps, and laying a step out on its page."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.problem import Problem
from ui import session
from ui.lessons import bar, course
from ui.lessons.course import Challenge, Station
from ui.live.elements import element
from ui.page import PAGES, Algorithm, Page
from ui.scene import Scene
from ui.shared_params import SITE

BAR = "lesson-bar"
WISH = "lesson-wish"  # the move that the bar has asked for
GRANTED = "lesson-granted"  # the ticket of the last one made


def _enter(station: Station) -> None:
    """Uploads and drawings are private settings, which `replace` leaves alone."""
    state = session.current()
    for page in PAGES.values():
        state.store(page, dict.fromkeys(bar.PARAMS))
    state.replace(PAGES[station.page], {**station.address, **station.query})


def start(station: Station) -> None:
    _enter(station)
    st.switch_page(session.current().links[station.page])


def _sequence(of_challenges: bool) -> Sequence[Station]:
    return list(course.challenges().values()) if of_challenges else course.steps()


def follow(page: Page) -> None:
    """Before the scene opens: make the move that the bar asked for, or that a short link names."""
    state = session.current()
    station: Station | None = None
    if wish := st.session_state.pop(WISH, None):
        st.session_state[GRANTED] = wish["ticket"]
        stations = _sequence(wish["challenges"])
        if wish["place"] >= len(stations):
            state.store(page, dict.fromkeys(bar.PARAMS))
            st.switch_page(state.links["lessons"])
        station = stations[max(wish["place"], 0)]
    elif state.page != page.name:
        link = st.query_params.to_dict()
        station = course.station_named(link)
        if not station or ("data" in link and station.page == page.name):  # it has its own settings
            return
        state.store(page, {name: link[name] for name in SITE if name in link})
        state.page = page.name  # so the link has been read
    if station and station.page != page.name:
        start(station)
    elif station:
        _enter(station)


def draw_bar(scene: Scene) -> None:
    station = course.station_of(scene)
    # Always one container, so that the page under it keeps its place when a lesson starts or ends.
    with st.container(key="lesson" if station else "no-lesson"):
        if station:
            element("lesson", BAR, _bar_data(scene, station), on_wish_change=_take_wish)


def _take_wish() -> None:
    match st.session_state[BAR].get("wish"):
        case {"ticket": str() | int() | float(), "challenges": bool(), "place": int()} as wish:
            st.session_state[WISH] = wish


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
        "granted": st.session_state.get(GRANTED),
        "words": {"next": onward, **{name: t(f"lessons.{name}") for name in ("back", "restore", "leave")}},
    }


def arranged(scene: Scene) -> Scene:
    """The scene on a page whose stage has the step's own views and controls, while that stage is chosen."""
    station, page = course.station_of(scene), scene.page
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
