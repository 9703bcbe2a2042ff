"""Which stage a scene is on, and how that is laid out."""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from core.data.drawing import Unfinished
from core.problem import Problem
from ui.engine.ingredients import makes_model
from ui.engine.page import Algorithm, Panel, Stage
from ui.engine.params import Choice
from ui.engine.scene import Scene


def stage_choice(scene: Scene) -> Choice:
    stages = scene.algorithm.stages
    options = _applying(scene, stages)
    default = next(name for name in options if stages[name].can_open)
    return Choice(default=default, options=options, applies=len(options) > 1)


@dataclass(frozen=True, kw_only=True)
class _TabChoice(Choice):
    elsewhere: Container[str]  # a link may name these too, though they are not about this stage

    def parse(self, text: str) -> str:
        return "" if text in self.elsewhere and text not in self.options else super().parse(text)


def tab_choice(scene: Scene) -> Choice:
    """None is open at first, unless a link asks for the cross-validation, which Results holds."""
    tabs, only = _applying(scene, scene.algorithm.tabs), scene.algorithm.stages[scene["view"]].only_tab
    default = "results" if scene["cv"] and not only else ""
    return _TabChoice(default=default, options=(only,) if only else tabs, style="tabs", elsewhere=tabs)


def _applying(scene: Scene, options: Mapping[str, Stage | Panel]) -> tuple[str, ...]:
    def applies(option: Stage | Panel) -> bool:
        try:
            return option.applies(scene)
        except Unfinished:  # then what matters is a picture to paint on
            return isinstance(option, Stage) and any("boundary" in views for _, views in option.columns)

    return tuple(name for name, option in options.items() if applies(option))


_stages: WeakKeyDictionary[Scene, Stage] = WeakKeyDictionary()


def stage_of(scene: Scene) -> Stage:
    """As it is drawn: with its variant's columns and its page's controls, and as the features arrange it."""
    if scene in _stages:
        return _stages[scene]
    stage = _variant(scene)
    stage = replace(
        stage, controls=stage.controls or _opening_controls(scene), more=stage.more or scene.algorithm.more
    )
    for feature in scene.site.features:
        stage = feature.arrange(scene, stage)
    _stages[scene] = stage
    return stage


def is_slide(scene: Scene) -> bool:
    with suppress(Problem):
        return isinstance(scene.page, Algorithm) and stage_of(scene).is_slide
    return False


def _variant(scene: Scene) -> Stage:
    stage = scene.algorithm.stages[scene["view"]]
    with suppress(Unfinished):
        for variant in stage.variants:
            if variant.applies(scene):
                return replace(stage, columns=variant.columns, controls=variant.controls)
    return stage


def _opening_controls(scene: Scene) -> list[str]:
    controls = list(_variant(scene.but(pin=None, view=None)).controls)
    with suppress(Unfinished):
        return [name for name in controls if makes_model(scene, name)]
    return controls


def opening_views(scene: Scene) -> list[str]:
    """The views above the fold."""
    stage = stage_of(scene)
    return [
        *["scores"] * stage.has_scores,
        *(view for _, column in stage.columns for view in column),
        *stage.footer,
    ]
