"""What a step or a challenge says at the present settings, and what it keeps out of sight."""

import re
import string
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from core.problem import Problem
from ui.engine.figures import Picture
from ui.engine.figures.cards import message, scoreboard
from ui.engine.figures.plot import legend_of
from ui.engine.page import Algorithm, View
from ui.engine.params import Choice, Number, Param
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting, Table
from ui.engine.site import Site
from ui.engine.text import NO_VALUE
from ui.engine.typeset import typeset
from ui.features.lessons.course import Challenge, Fact, Goal, Step, challenges, lessons, station_of
from ui.features.lessons.measures import compared, measure_of
from ui.features.lessons.picks import staying
from ui.features.lessons.views import VIEWS
from ui.views.plane import PlaneView


def _slide(scene: Scene) -> Param:
    count = len(lessons()[scene["lesson"]].steps) if scene["lesson"] else 1
    return Number(default=1, low=1, high=count, applies=False)


_naming_a_station = partial(Setting, role=Role.ASIDE, saved=False)
PARAMS: Table = {
    "lesson": _naming_a_station(Choice(default="", options=tuple(lessons()), applies=False)),
    "slide": _naming_a_station(_slide),
    "challenge": _naming_a_station(Choice(default="", options=tuple(challenges()), applies=False)),
}


def extend(page: Algorithm) -> Algorithm:
    """A step may veil any of a page's views."""
    views = {**page.views, **VIEWS}
    veiled: dict[str, View] = {name: partial(_on_slide, name, view) for name, view in views.items()}
    return replace(page, views=veiled | {"lesson": _words})


def _on_slide(name: str, view: View, scene: Scene) -> Picture:
    if not isinstance(step := station_of(scene), Step):
        return view(scene)
    if not step.shows(name):
        return message(scene.t("lessons.veiled"))
    picture = staying(view(scene))
    if name == "scores":  # the step's own words are the only commentary
        return scoreboard(
            [figure for figure in picture["figures"] if figure[1] != NO_VALUE], [], picture["tags"]
        )
    if f"{name}:data" in (step.show or ()):
        picture = _data_only(scene, picture)
    return picture | {"canvas": None} if "canvas" in picture else picture


def _data_only(scene: Scene, picture: Picture) -> Picture:
    if picture["kind"] != "plot":
        return message(scene.t("lessons.veiled"))
    kept = [mark for mark in picture["marks"] if mark["kind"] in ("points", "handle")]
    legend = PlaneView(scene).legend(kept)
    figure = {**picture["figure"], "data": [trace for trace in legend if "type" in trace]}
    return {**picture, "title": "", "figure": figure, "legend": legend_of(legend), "marks": kept}


def _words(scene: Scene) -> Picture:
    station = station_of(scene)
    if isinstance(station, Challenge):
        return _challenge(scene, station)
    return _step(scene, station) if isinstance(station, Step) else message("")


def _picture(say: str, *, before: str = "", ask: str = "", state: str = "") -> Picture:
    return {"kind": "lesson", "before": before, "say": say, "ask": ask, "state": state}


# Lessons


def value_of(site: Site, fact: Fact) -> Any:
    scene = fact.scene(site)
    return scene.remember(("fact", repr(fact)), lambda: measure_of(scene, fact.measure).read(scene, fact.of))


def filled(site: Site, template: str, facts: Mapping[str, Fact], lang: str) -> str:
    def worded(fact: Fact) -> str:
        scene = fact.scene(site, lang)
        return measure_of(scene, fact.measure).word(scene, value_of(site, fact))

    names = {name for _, name, _, _ in string.Formatter().parse(template) if name}
    return typeset(template).format_map({name: worded(facts[name]) for name in names})


def _unbroken(text: str) -> str:
    """The panel is narrow, and no line should end inside "k = 3" or "1 / distance"."""
    return re.sub(" ([=/]) ", "\u00a0\\1\u00a0", text)


def _has_strayed(scene: Scene, step: Step) -> bool:
    home = step.scene(scene.site)
    names = {*scene.query, *home.query} - {*step.free}
    try:
        return any(scene[name] != home[name] for name in names if scene.table[name].role is not Role.ASIDE)
    except Problem:
        return True


def _step(scene: Scene, step: Step) -> Picture:
    """Its facts are those of its own settings. Once others are on screen, it says so first."""
    lang = scene["lang"]
    say, ask = (
        _unbroken(filled(scene.site, words.get(lang, ""), step.facts, lang)) for words in (step.say, step.ask)
    )
    if _has_strayed(scene, step):
        return _picture(say, before=scene.t("lessons.strayed"), ask=ask, state="strayed")
    return _picture(say, ask=ask)


# Challenges


def _is_fair(scene: Scene, challenge: Challenge) -> bool:
    """Whether the model on screen is the challenge's, on its rows, with only the free settings changed."""
    main = scene.page.main
    try:
        allowed = challenge.scene(scene.site).but(**{name: scene[name] for name in challenge.free})
        return bool(scene.shown.fit_key == allowed.fit_key and scene[main] == allowed[main])
    except Problem:
        return False


def _progress(scene: Scene, goal: Goal) -> tuple[bool, str]:
    t, measure = scene.t, measure_of(scene, goal.measure)
    value = measure.read(scene, goal.of)
    met = value >= goal.at_least - 1e-12 if goal.at_least is not None else value <= goal.at_most
    if goal.measure == "setting":
        name = t(f"param.{goal.of}.label")
    else:
        name = t(f"goal.{goal.measure}", of=scene.named(goal.of))
    sign, bound = ("≤", goal.at_most) if goal.at_least is None else ("≥", goal.at_least)
    assert bound is not None
    now, wanted = compared(measure, scene, value, bound)
    facts = {"name": name, "sign": sign, "bound": wanted, "now": now}
    return bool(met), f"{'✓' if met else '✗'} {t('goal.line', **facts)}"


def _challenge(scene: Scene, challenge: Challenge) -> Picture:
    t, lang = scene.t, scene["lang"]
    if not _is_fair(scene, challenge):
        names = t.listing([t(f"param.{name}.label") for name in challenge.free])
        return _picture(challenge.say[lang], ask=t("lessons.unfair", names=names), state="unfair")
    met, lines = zip(*(_progress(scene, goal) for goal in challenge.goals), strict=True)
    progress = "\n".join(lines)
    if all(met):
        return _picture(challenge.moral[lang], before=t("lessons.solved"), ask=progress, state="solved")
    return _picture(challenge.say[lang], ask=progress, state="unsolved")
