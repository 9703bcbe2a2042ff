"""The boosters' Code views, with the numbers of the round on show."""

import math

import numpy as np

from core.adaboost import AdaBoostRound, r2, r2_reweigh, samme, samme_reweigh
from core.fast import walk
from core.gbdt import GBDTTree, gbdt
from core.trees.criteria import children_score, leaf_weight
from core.xgboost import XGBoostTree, xgboost
from ui.digits import Rounder
from ui.scene import Scene
from ui.text import exact
from ui.views.boosting import gradient, rounds
from ui.views.boosting.rounds import precise
from ui.views.code import Listing


def of_adaboost(scene: Scene) -> Listing:
    t, number = scene.t, rounds.shown(scene)
    this: AdaBoostRound = rounds.working(scene)
    numbers = {
        "for m in": f"m = 0 … {number - 1}",
        "h =": t("code.leaves", count=this.learner.get_n_leaves()),
        "ε[m] =": f"ε = {precise(this.error)}",
    }
    if this.draws is None:
        numbers["(y, w"] = f"ν = {exact(scene['rate'])}, K = {len(scene.model.classes_)}"
        numbers["wrong ="] = t("code.missed", missed=int(this.missed.sum()), rows=len(this.missed))
    else:
        numbers["y, w"] = f"ν = {exact(scene['rate'])}"
        numbers["drawn ="] = t("code.drawn", drawn=np.count_nonzero(this.draws), rows=len(this.draws))
    if scene.model.stop_reason_:
        numbers["return last_round"] = t("code.stops")
    else:
        numbers["α[m] ="] = f"α = {precise(this.alpha)}"
        if scene.classifies:
            numbers["shrink ="] = precise(math.exp(-2 * this.alpha))
        place = int(np.lexsort((this.weights_before, this.losses))[-1])  # the heaviest of the worst
        change = f"{precise(this.weights_before[place])} → {precise(this.weights_after[place])}"
        numbers["normalise("] = t("code.weight", row=scene.split.train[place] + 1, change=change)
    caption = t("code.round", round=number)
    if scene.classifies:
        return Listing("samme", (samme, samme_reweigh), numbers, caption)
    return Listing("r2", (r2, r2_reweigh), numbers, caption)


class _Followed:
    """One training row on its way through the round: the one with the largest residual that the tree saw."""

    def __init__(self, scene: Scene) -> None:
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


def of_gbdt(scene: Scene) -> Listing:
    row = _Followed(scene)
    assert isinstance(row.step, GBDTTree)
    numbers = row.numbers() | {"r =": f"r = {precise(row.residual)}"}
    line = "newton_leaves(" if scene.classifies else "leaf ="
    numbers[line] = scene.t("code.leaf", value=precise(row.value))
    return Listing("gbdt", (gbdt,), numbers, row.caption)


def of_xgboost(scene: Scene) -> Listing:
    row, λ = _Followed(scene), scene["lambda"]
    this = row.step
    assert isinstance(this, XGBoostTree)
    numbers = row.numbers() | {"g, h =": f"g = {precise(-row.residual)}, h = {precise(this.h[row.place])}"}
    leaf = this.kept[row.leaf]
    G, H = this.G[leaf], this.H[leaf]

    def redone(r: Rounder) -> float:
        return float(-r(G) / (r(H) + λ))

    if leaf:
        parent = this.unpruned.tree_.parents[leaf]
        gain, own = this.gains[parent], this.G[parent] ** 2 / (this.H[parent] + λ)
        show = precise.enough(lambda r: r(own + gain) - r(own), gain)
        worked = f"{show(own + gain)} − {show(own)} = {precise(gain)}"
        numbers["return (G_L"] = scene.t("code.gain", gain=worked)
    if leaf or scene["min_child"] <= H:  # a lighter root gets no weight
        show = precise.enough(redone, row.value)
        numbers["return -G"] = f"{show(-G)} / ({show(H)} + {exact(λ)}) = {precise(row.value)}"
    return Listing("xgboost", (xgboost, children_score, leaf_weight), numbers, row.caption)
