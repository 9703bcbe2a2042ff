"""The forest's Code view, with the numbers of its newest tree and of the vote at the query point."""

import numpy as np

from core.forest import Forest, random_forest, vote
from pages.forest.votes import MEAN, vote_name
from ui.engine.digits import FOUR_DIGITS
from ui.engine.page import Listing
from ui.engine.scene import Scene


def listing(scene: Scene[Forest]) -> Listing:
    t, model, T = scene.t, scene.model, scene["trees"]
    times_drawn, tree = model.bootstrap_counts(T - 1), model.member(T - 1)
    n, distinct = len(times_drawn), int(np.count_nonzero(times_drawn))
    votes = model.votes(scene.query_row[None])[:, 0]
    numbers = {
        "(y, seed": f"n = {n}, m = {scene.n_features}",
        "for t in": f"t = 0 … {T - 1}",
        "times_drawn =": t("code.forest.drawn", distinct=distinct, left_out=n - distinct),
        "split_seed =": t(f"code.forest.per_{model.features_per}", p=model.max_features_),
        "tree =": t("code.forest.grown", leaves=tree.get_n_leaves(), depth=tree.get_depth()),
        "keep(": t("code.forest.answers", answer=vote_name(scene, votes[-1])),
        "def vote": f"T = {T}",
    }
    answer = scene.query_answer
    if scene.classifies:
        winner = int(scene.classifier.decide(answer))
        share = f"{np.count_nonzero(votes == winner)} / {T} = {FOUR_DIGITS(answer[winner])}"
        numbers["return"] = f"{vote_name(scene, winner)}: {share}"
    else:
        total = float(votes.sum())
        numbers["return"] = f"{MEAN.enough(lambda r: r(total) / T, answer)(total)} / {T} = {MEAN(answer)}"
    return Listing("forest", (random_forest, vote), numbers, t("code.forest.caption", number=T))
