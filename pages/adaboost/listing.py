"""The Code view, with the numbers of the round on show."""

import math

import numpy as np

from core.adaboost import AdaBoost, AdaBoostRound, r2, r2_reweigh, samme, samme_reweigh
from pages.boosting import rounds
from pages.boosting.rounds import precise
from ui.engine.page import Listing
from ui.engine.scene import Scene
from ui.engine.text import exact


def listing(scene: Scene[AdaBoost]) -> Listing:
    t, number = scene.t, rounds.shown(scene)
    this: AdaBoostRound = rounds.working(scene)
    numbers = {
        "for m in": f"m = 0 … {number - 1}",
        "h =": t("code.leaves", count=this.learner.get_n_leaves()),
        "ε[m] =": f"ε = {precise(this.error)}",
    }
    if this.draws is None:
        numbers["(y, w"] = f"ν = {exact(scene['rate'])}, K = {len(scene.classifier.classes_)}"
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
