"""The what-ifs as parameters, and the words that say which are in force."""

from functools import partial

from core.data.disturb import numeric_columns
from ui.engine.params import Choice, Number, Param
from ui.engine.scene import Scene
from ui.engine.settings import Role, Scope, Setting, Table
from ui.engine.sources import COLUMNS
from ui.engine.text import exact

FACTORS = (0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 50, 100, 1000)


def _numeric(scene: Scene) -> list[int]:
    return scene.remember((scene.columns_key, "numeric"), lambda: numeric_columns(scene.undisturbed.features))


def _unit_of(scene: Scene) -> Param:
    columns = scene.undisturbed.features.columns
    names = {str(index): scene.named(str(columns[index])) for index in _numeric(scene)}
    options = tuple(names) or ("0",)
    return Choice(default=options[0], options=options, names=names, style="menu", applies=len(names) > 1)


_what_if = partial(Setting, scope=Scope.SHARED, role=Role.WHAT_IF)
PARAMS: Table = {
    "flip": _what_if(Number(default=0.0, low=0, high=0.5, step=0.01, limit=1)),
    "extra": _what_if(Number(default=0, low=0, high=20, limit=50)),
    "unit": _what_if(lambda scene: Number.among(FACTORS, default=1.0, applies=bool(_numeric(scene)))),
    "unit_of": Setting(_unit_of, Scope.SHARED, depends_on=COLUMNS),
    "turn": _what_if(
        lambda scene: Number(default=0, low=0, high=180, limit=360, applies=len(_numeric(scene)) > 1)
    ),
    "rare": _what_if(
        lambda scene: Number(default=0.0, low=0, high=0.95, step=0.05, limit=1, applies=scene.classifies)
    ),
}


def tags(scene: Scene) -> list[tuple[str, dict[str, str | None]]]:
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

    return [(f"{words(name)} ✕", dict.fromkeys((name, *scene.dependents(name)))) for name in scene.what_ifs]
