"""The settings that a model is made from, as against those that only choose what is shown."""

from collections.abc import Iterable
from typing import Any

from ui.engine import sources
from ui.engine.params import Choice, Flag, Number, Picks, write
from ui.engine.scene import Scene
from ui.engine.settings import Role
from ui.engine.shared_params import DATA
from ui.engine.text import number


def makes_model(scene: Scene, name: str) -> bool:
    """Whether the page's own estimator takes this setting."""
    param = scene.param(name)
    return param.applies and (bool(param.arg) or scene.table[name].role is Role.MODEL)


def ingredients(scene: Scene) -> list[str]:
    """The names of all the settings that the model on screen depends on, its data and split included."""
    subject = scene.subject
    used = {*scene.what_ifs, *["unit_of"] * ("unit" in scene.what_ifs), *_holders(scene)}
    if subject.made_from:
        used.update(("view", *subject.made_from))

    def is_used(name: str) -> bool:
        if scene.table[name].role is Role.ROWS:  # a seed with no control still gives the split its default
            return name in scene.query or scene.param(name).applies
        return subject.uses_estimator and makes_model(scene, name)

    return [name for name in scene.table if name in used or is_used(name)]


def _holders(scene: Scene) -> tuple[str, ...]:
    """The settings that name and hold the visitor's own data, if that is in use."""
    return sources.SETTINGS.get(scene["data"], ())


def listed(scene: Scene) -> list[str]:
    """The ingredients that may be shown or exported."""
    return [name for name in ingredients(scene) if scene.param(name).applies and name not in _holders(scene)]


def model_settings(scene: Scene) -> list[str]:
    """The ingredients that are the model's own and that have a control."""
    return [
        name
        for name in ingredients(scene)
        if isinstance(param := scene.param(name), Number | Choice | Flag)
        and param.applies
        and (param.arg or name not in (*DATA, "view"))
    ]


def model_query(scene: Scene) -> dict[str, str]:
    """A query that gives this model again. Pages open on different data, so the data is always named."""
    values = {name: scene[name] for name in ingredients(scene) if name in scene.query}
    chosen = {name: scene.query[name] for name in values if name not in scene.refused}
    return {"data": scene["data"]} | chosen | held_main(scene)


def held_main(scene: Scene) -> dict[str, str]:
    """The main slider's value, if that is a default of the present stage alone."""
    main = scene.page.main
    return {} if scene.but(view=None, pin=None)[main] == scene[main] else {main: write(scene[main])}


def label(scene: Scene, name: str) -> str:
    return scene.t.find(f"param.{name}.label") or name


def value_text(scene: Scene, name: str, value: Any) -> str:
    param = scene.param(name)
    if isinstance(param, Number):
        return number(value, 6)
    if isinstance(param, Flag):
        return scene.t("recipe.on" if value else "recipe.off")
    if isinstance(param, Choice):
        return param.names.get(value) or scene.t(f"param.{name}.{value}")
    if isinstance(param, Picks) and param.names:
        names = [param.names[pick] for pick in value]
        return " + ".join(names) or scene.t(f"param.{name}.none", count=param.count)
    if isinstance(value, tuple):
        return f"({', '.join(map(number, value))})" if value else scene.t("recipe.default")
    return write(value)


def describe(scene: Scene, names: Iterable[str]) -> str:
    """Such as "k = 7, Weights = Equal"."""
    short = {name: scene.t.find(f"param.{name}.short") or label(scene, name) for name in names}
    return scene.t.listing([f"{short[name]} = {value_text(scene, name, scene[name])}" for name in short])


def _kind(scene: Scene) -> str:
    """The algorithm, and the stage whose own model this is, if any."""
    used = set(ingredients(scene))
    for name, stage in scene.algorithm.stages.items():
        if stage.subject.made_from and used.issuperset(stage.subject.made_from):
            return f"{scene.t('title')} ({scene.t(f'param.view.{name}')})"
    return scene.t("title")


def changes(a: Scene, b: Scene) -> list[str]:
    """What differs between two models, in words."""
    said = [] if _kind(a) == _kind(b) else [f"{_kind(a)} → {_kind(b)}"]
    staged = {*a.subject.made_from} ^ {*b.subject.made_from}  # these make only one of the two
    used = {*ingredients(a), *ingredients(b)} - {"view", *staged}
    for name in b.page.params:
        if name not in used or not (a.page is b.page or name in DATA):
            continue
        if name in (*_holders(a), *_holders(b)):
            if a["data"] == b["data"] and a[name] != b[name]:
                said.append(b.t("recipe.data_edited"))
        elif a[name] != b[name] and (a.param(name).applies or b.param(name).applies):
            before, after = value_text(a, name, a[name]), value_text(b, name, b[name])
            said.append(b.t("recipe.change", name=label(b, name), before=before, after=after))
    return list(dict.fromkeys(said))
