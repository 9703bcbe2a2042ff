"""The what-ifs as parameters, and the words that say which are in force."""

from dataclasses import replace
from typing import TYPE_CHECKING

from core.data.disturb import Disturbance, numeric_columns
from ui.page import Table
from ui.params import Choice, Number, Param
from ui.text import exact

if TYPE_CHECKING:
    from ui.scene import Scene

AMOUNTS = ("flip", "extra", "unit", "turn", "rare")
FACTORS = (0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 1000)


def _numeric(scene: "Scene") -> list[int]:
    return scene.remember((scene.columns_key, "numeric"), lambda: numeric_columns(scene.undisturbed.features))


def _unit_of(scene: "Scene") -> Param:
    columns = scene.undisturbed.features.columns
    names = {str(index): scene.named(str(columns[index])) for index in _numeric(scene)}
    options = tuple(names) or ("0",)
    return Choice(
        default=options[0],
        options=options,
        names=names,
        style="menu",
        applies=len(names) > 1,
        resets=("zoom", "q"),
    )


PARAMS: Table = {
    "flip": Number(default=0.0, low=0, high=0.5, step=0.01, limit=1),
    "extra": Number(default=0, low=0, high=20, limit=50, resets=("q", "x", "y", "view", "node", "open")),
    "unit": lambda scene: Number.among(
        FACTORS, default=1.0, applies=bool(_numeric(scene)), resets=("zoom", "q")
    ),
    "unit_of": _unit_of,
    "turn": lambda scene: Number(default=0, low=0, high=180, limit=360, applies=len(_numeric(scene)) > 1),
    "rare": lambda scene: Number(
        default=0.0, low=0, high=0.95, step=0.05, limit=1, applies=scene.classifies, resets=("row",)
    ),
}


def in_force(scene: "Scene") -> list[str]:
    return [
        name
        for name in AMOUNTS
        if name in scene.query and scene.param(name).applies and scene[name] != scene.param(name).default
    ]


def disturbance(scene: "Scene") -> Disturbance:
    amounts = {name: scene[name] for name in in_force(scene)}
    if not amounts:
        return Disturbance()
    return replace(Disturbance(**amounts), unit_of=int(scene["unit_of"]), seed=scene["seed"])


def tags(scene: "Scene") -> list[tuple[str, dict[str, str | None]]]:
    """A few words for each what-if in force, with the settings that undo it."""

    def words(name: str) -> str:
        amount = scene[name]
        if name == "unit":
            return scene.t("what_if.unit", column=scene.feature_name(int(scene["unit_of"])), by=exact(amount))
        if name == "rare":
            return scene.t("what_if.rare", share=amount, name=scene.class_name(len(scene.source.classes) - 1))
        if name == "flip":
            return scene.t("what_if.flip" if scene.classifies else "what_if.scramble", share=amount)
        return scene.t(f"what_if.{name}", count=amount)

    return [
        (f"{words(name)} ✕", dict.fromkeys((name, *scene.param(name).resets))) for name in in_force(scene)
    ]
