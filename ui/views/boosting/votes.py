"""How AdaBoost's learners vote at the query point."""

import numpy as np

from ui.figures.cards import card, formula, table
from ui.page import Picture
from ui.scene import Scene
from ui.views.boosting.rounds import bars, precise, target_cell


def view(scene: Scene) -> Picture:
    t, model, row = scene.t, scene.model, scene.query_row
    votes, alphas = model.votes(row), model.alphas_
    head, weight = [t("boosting.round"), t("predict.vote"), "α"], bars(alphas)
    if scene.classifies:
        labels, totals = model.classes_, model.staged_scores(row[None], [model.n_estimators])[:, 0, 0]
        show = precise.ranking(totals.tolist())
        sums = [
            f"{scene.class_name(labels[index])}: Σα = {show(totals[index])}"
            for index in np.argsort(-totals, kind="stable")
            if totals[index]
        ]
        body = [
            [str(at + 1), target_cell(scene, labels[int(vote)]), weight(at)] for at, vote in enumerate(votes)
        ]
        return card(t("predict.weighted_vote"), formula("\n".join(sums)), t("probability"), table(head, body))
    order = np.argsort(votes, kind="stable")
    body = [
        [str(at + 1), target_cell(scene, votes[at]), weight(at), precise(total)]
        for at, total in zip(order, alphas[order].cumsum(), strict=True)
    ]
    median = target_cell(scene, model.answer(row[None])[0])
    rule = t("predict.median_rule", half=precise(alphas.sum() / 2), value=median)
    return card(t("predict.weighted_median"), rule, table([*head, "Σα"], body))
