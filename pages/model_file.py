"""A page for each file that `--model` names. docs/own-model.md describes them."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from core.model_file import ModelFile, slider_notches
from core.problem import Problem
from core.refitted import Refitted, RefittedClassifier, RefittedRegressor
from ui.engine import text
from ui.engine.figures import Picture
from ui.engine.figures.cards import card
from ui.engine.page import Algorithm, Page, Stage
from ui.engine.params import Choice, Number, Param
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting
from ui.engine.shared_params import STANDARDISE, VISITOR, data_choice
from ui.engine.site import Feature
from ui.toolkit.mirror import SHARED
from ui.web.paths import FOLDERS

MOST_BUTTONS, MOST_LETTERS = 4, 24  # more or longer values go in a menu
NO_SLIDER = "only_fit"  # the main setting of a grid that has no numbers


@dataclass(frozen=True, kw_only=True)
class Listed(Choice):
    """One of a grid's values of any kind, by its text."""

    values: Mapping[str, Any]

    def to_arg(self, value: str) -> Any:
        return self.values[value]


def named_pages(features: Sequence[Feature]) -> list[Page]:
    """Only the command line names these, never an upload or a link."""
    paths = dict.fromkeys(filter(None, os.environ.get("BOUNDARY_LAB_MODELS", "").split(os.pathsep)))
    return [page_of(Path(path), features) for path in paths]


def page_of(path: Path, features: Sequence[Feature]) -> Page:
    """A file that cannot be used gets a page that says why."""
    name = path.stem
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
        raise SystemExit(f"Rename {path.name}: its page's address can hold only letters, digits, - and _.")
    if name in (SHARED, *FOLDERS) or text.has_section(name):
        raise SystemExit(f"Rename {path.name}, say to my_{path.name}: the name “{name}” is taken.")
    text.add(name, lambda t: {"title": name, "nav": name, "summary": t("model_file.summary", file=path.name)})
    try:
        return _workbench(name, ModelFile.run(path), features)
    except Problem as problem:
        return Page(name=name, params=VISITOR, draw=partial(_explain, problem))


def _explain(problem: Problem, scene: Scene) -> None:
    st.title(scene.t("title"), anchor=False)
    st.warning(text.as_typed(scene.t.problem(problem)))
    st.caption(scene.t("model_file.restart"))


def _text(value: Any) -> str:
    """A function goes by its name, since its own text holds an address that changes at each start."""
    return str(getattr(value, "__name__", value))


def _param(values: Sequence[Any], own: Any) -> Param:
    """It opens on the estimator's own value, if that is among them."""
    if notches := slider_notches(values):
        is_whole = all(type(notch) is int for notch in notches)
        stops = tuple(sorted(notches if is_whole else map(float, notches)))
        usual = [notch for notch, value in zip(notches, values, strict=True) if value == own]
        default = stops[stops.index(usual[0]) if usual else (len(stops) - 1) // 2]
        return Number(default=default, low=stops[0], high=stops[-1], step=1 if is_whole else 1.0, stops=stops)
    by_text = {_text(value): value for value in values}
    few = len(by_text) <= MOST_BUTTONS and len("".join(by_text)) <= MOST_LETTERS
    return Listed(
        default=_text(own) if _text(own) in by_text else next(iter(by_text)),
        options=tuple(by_text),
        names={option: option for option in by_text},
        style="buttons" if few else "menu",
        values=by_text,
    )


def _workbench(name: str, file: ModelFile, features: Sequence[Feature]) -> Page:
    params = {key: _param(values, file.parameters[key]) for key, values in file.grid.items()}
    taken = {
        NO_SLIDER,
        "code",
        *(name for feature in features for name in feature.params),
    }  # a link may hold a classroom's code
    for key in params:
        if key in taken or not key.isidentifier() or not key.isascii():
            message = f"The app has its own setting {key}."
            raise Problem("model_taken_name", message, file=file.path.name, name=key)
    words = {f"param.{key}.{kind}": key for key in (*params, NO_SLIDER) for kind in ("label", "short")}
    text.add(name, lambda _: words | {f"param.{key}.help": "" for key in params})
    main = next((key for key, param in params.items() if isinstance(param, Number)), "")
    others = [key for key in params if key != main]
    controls = [key for key in (main, *others) if key][:3]

    def estimator(scene: Scene) -> Refitted:
        classifies = scene.classifies if file.classifies is None else file.classifies
        settings = tuple((key, params[key].to_arg(scene[key])) for key in others)
        return (RefittedClassifier if classifies else RefittedRegressor)(file, main, settings=settings)

    def source(scene: Scene) -> Picture:
        return card(file.path.name, {"kind": "snippet", "label": "", "text": file.source})

    def stage(picture: str, applies: Callable[[Scene], bool]) -> Stage:
        beside = [(1.0, ["curve"])] if main else []
        return Stage([(2.0, [picture]), *beside], controls, applies)

    slider = params[main] if main else Number(default=0, low=0, high=0, applies=False)
    return Algorithm(
        name=name,
        main=main or NO_SLIDER,
        params={
            "data": data_choice("sine" if file.classifies is False else "moons"),
            "scale": STANDARDISE,
            **{key: Setting(param, role=Role.MODEL) for key, param in params.items()},
            main or NO_SLIDER: replace(slider, arg="value"),
        },
        estimator=estimator,
        notice=lambda scene: [scene.t("summary")],
        views={"code": source},
        stages={
            "boundary": stage("boundary", lambda scene: scene.flat),
            "predicted": stage("predicted", lambda scene: not scene.classifies),
            "slice": stage("boundary", lambda scene: not scene.flat),
            "code": Stage([(1, ["code"])], controls),
        },
        more=[*others, "row"],
    )
