"""The row whose numbers stand beside GBDT's and XGBoost's code."""

import numpy as np

from core.boosting.gradient import GradientBooster
from core.fast import walk
from pages.boosting import gradient, rounds
from pages.boosting.rounds import precise
from ui.engine.scene import Scene
from ui.engine.text import exact


class Followed:
    """One training row on its way through the round: the one with the largest residual that the tree saw."""

    def __init__(self, scene: Scene[GradientBooster]) -> None:
        self.scene, self.step = scene, gradient.step(scene)
        residuals = gradient.residuals_of(self.step)
        self.place = int(np.where(self.step.sampled, np.abs(residuals), -1).argmax())
        self.residual = float(residuals[self.place])
        self.row = scene.split.train[self.place]
        self.leaf = walk.path(self.step.learner.tree_, scene.split.rows[self.row])[-1]
        self.value = float(self.step.learner.tree_.value[self.leaf, 0])

    @property
    def caption(self) -> str:
        return self.scene.t("code.followed", tree=gradient.name(self.scene), row=self.row + 1)

    def numbers(self) -> dict[str, str]:
        """For the lines that GBDT and XGBoost have in common."""
        scene, rate, shown = self.scene, self.scene["rate"], rounds.targets(self.scene)
        before = float(rounds.cleaned(scene, self.step.scores)[self.place])
        y = float(scene.split.dataset.target[self.row])
        p = (y == gradient.favoured(scene)) - self.residual if scene.classifies else before
        numbers = {
            "for m in": f"m = 0 … {rounds.shown(scene) - 1}",
            "p, drawn =": f"p = {shown(p)}",
            "tree =": scene.t("code.leaves", count=self.step.learner.get_n_leaves()),
        }
        if scene.model.n_rounds_ < rounds.shown(scene):
            return numbers | {"return DIVERGED": scene.t("code.stops")}
        after = float(rounds.cleaned(scene, np.array(before + rate * self.value)))
        for_leaf = precise.enough(lambda r: before + rate * r(self.value), after, shown)
        for_sum = shown.enough(lambda r: r(before) + rate * for_leaf.rounded(self.value), after)
        worked = f"{for_sum(before)} + {exact(rate)} × {for_leaf.term(self.value)} = {shown(after)}"
        return numbers | {"F[k, i] +=": worked}
