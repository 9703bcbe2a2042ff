"""When XGBoost cannot make even its first split: the settings that would let it."""

from itertools import combinations
from typing import Any

from core.xgboost import XGBoost
from pages.boosting import gradient, page
from pages.xgboost import working
from ui.engine.figures import Picture
from ui.engine.scene import Scene
from ui.views import results

RELEASES = {"gamma": "0", "min_child": "0", "small_target": "1", "lambda": "0"}


def _splits(scene: Scene[XGBoost], output: int) -> bool:
    """Whether the first round's tree for the class on show would."""
    first: Any = scene.split.fit(scene.estimator(1))
    return bool(first.working(0)[output].learner.get_n_leaves() > 1)


def mend(scene: Scene[XGBoost]) -> dict[str, str | None]:
    """The fewest of `RELEASES` that give a split, found by trying them. Empty if none is needed, or helps."""
    output = gradient.output(scene)

    def compute() -> dict[str, str | None]:
        held = [
            name for name, off in RELEASES.items() if scene.param(name).applies and scene[name] != int(off)
        ]
        trials = (
            {name: RELEASES[name] for name in names}
            for count in range(len(held) + 1)
            for names in combinations(held, count)
        )
        return dict(next((trial for trial in trials if _splits(scene.but(**trial), output)), {}))

    return scene.remember((scene.fit_key, "mend", output), compute)


def scores(scene: Scene[XGBoost]) -> Picture:
    changes = mend(scene) if gradient.step(scene).learner.get_n_leaves() == 1 else {}
    if not changes:
        return results.scores(scene, page.notice(scene, working.sentence))
    tiny = scene.t("mend.tiny") if "small_target" in changes else ""
    board = results.scores(scene, [working.sentence(scene), tiny])
    board["tags"].append((scene.t.listing([scene.t(f"mend.{name}") for name in changes]), changes))
    return board
