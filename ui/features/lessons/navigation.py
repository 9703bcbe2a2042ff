"""Following short links, moving between steps, and laying a step out on its page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from core.problem import Problem
from ui.engine.page import Page, Stage
from ui.engine.scene import Scene
from ui.features.lessons import bar, course
from ui.features.lessons.course import Challenge, Station, Step
from ui.features.lessons.picks import CHOOSING_THE_STAGE
from ui.toolkit import session
from ui.toolkit.elements import element

BAR = "lesson-bar"


def start(station: Station, *, redirects: bool = False) -> None:
    """Uploads and drawings are private settings, which `replace` leaves alone."""
    session.current().mirror.forget(bar.PARAMS)
    session.replace(station.page, {**station.address, **station.query})
    session.turn_to(station.page, replaces=redirects)


def takes_link(page: Page, link: Mapping[str, str]) -> bool:
    """A short link names only its step, which brings the rest. So does one that would hide the picture."""
    if not (station := course.station_named(link)):
        return False
    if "data" in link and station.page == page.name and _fits(station, link):
        session.current().mirror.forget(bar.PARAMS)
        return False
    start(station, redirects=True)
    return True


def _fits(station: Station, link: Mapping[str, str]) -> bool:
    """A link made before its lesson was rewritten may hold other data, another stage or other axes."""
    invited = {*station.free, *(station.controls or ())}
    if not isinstance(station, Step) or invited & CHOOSING_THE_STAGE:
        return True
    scene = session.current().scene(station.page, link)
    home, axes = station.scene(scene.site), ({"x", "y"} & station.set.keys()) - invited
    try:
        return _is_home(scene, station) and all(scene[name] == home[name] for name in axes)
    except Problem:
        return False


def _is_home(scene: Scene, station: Station) -> bool:
    home = station.scene(scene.site)
    return bool((scene["view"], scene.columns_key) == (home["view"], home.columns_key))


def _sequence(of_challenges: bool) -> Sequence[Station]:
    return list(course.challenges().values()) if of_challenges else course.steps()


def _move(seen: Scene, by: Any) -> None:
    """Quick presses count on from the last one, whose step the tab may not have shown yet."""
    state = session.current()
    station = course.station_of(state.scene(state.heading["page"] if state.heading else seen.page.name))
    if not station or by not in (-1, 0, 1):
        return
    stations = _sequence(isinstance(station, Challenge))
    place = max(stations.index(station) + int(by), 0)
    if place < len(stations):
        start(stations[place])
    else:
        state.mirror.forget(bar.PARAMS)
        session.turn_to("lessons")


def draw_bar(scene: Scene) -> None:
    if station := course.station_of(scene):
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
        "source": station.source.get(lang, "") if isinstance(station, Step) else "",
        "words": {"next": onward, **{name: t(f"lessons.{name}") for name in ("back", "restore", "leave")}},
    }


def needed_controls(scene: Scene) -> Sequence[str]:
    station = course.station_of(scene)
    return (*station.free, *(station.controls or ())) if station else ()


def arrange(scene: Scene, stage: Stage) -> Stage:
    """A station's own views and controls apply while its own stage is chosen."""
    if not (station := course.station_of(scene)):
        return stage
    if _is_home(scene, station):
        columns = [
            (width, [view])
            for view, width in zip(station.views, chain(station.widths, repeat(1.0)), strict=False)
        ]
        stage = replace(
            stage,
            columns=columns or stage.columns,
            controls=stage.controls if station.controls is None else station.controls,
            more=list(dict.fromkeys([*stage.controls, *stage.more])),
        )
    return _as_slide(stage, station) if isinstance(station, Step) else stage


def _as_slide(stage: Stage, step: Step) -> Stage:
    columns = [(width, shown) for width, views in stage.columns if (shown := list(filter(step.shows, views)))]
    return replace(
        stage,
        columns=columns or stage.columns,
        is_slide=True,
        has_scores=step.shows("scores"),
        has_query=step.has_query,
    )
