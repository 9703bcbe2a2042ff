"""How AdaBoost's learners vote at the query point."""

import numpy as np

from core import AdaBoostClassifier
from core.adaboost import AdaBoost
from pages.boosting.rounds import bars, precise, target_cell
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, formula, table
from ui.engine.scene import Scene


def view(scene: Scene[AdaBoost]) -> Picture:
    t, model, row = scene.t, scene.model, scene.query_row
    votes, alphas = model.votes(row), model.alphas_
    head, weight = [t("boosting.round"), t("predict.vote"), "α"], bars(alphas)
    if isinstance(model, AdaBoostClassifier):
        labels, totals = (
            scene.classifier.classes_,
            model.staged_scores(row[None], [model.n_estimators])[:, 0, 0],
        )
        show = precise.ranking(totals.tolist())
        sums = [
            f"{scene.class_name(labels[index])}: Σα = {show(totals[index])}"
            for index in np.argsort(-totals, kind="stable")
            if totals[index]
        ]
        body = [
            [str(index + 1), target_cell(scene, labels[int(vote)]), weight(index)]
            for index, vote in enumerate(votes)
        ]
        return card(t("predict.weighted_vote"), formula("\n".join(sums)), t("probability"), table(head, body))
    order = np.argsort(votes, kind="stable")
    body = [
        [str(index + 1), target_cell(scene, votes[index]), weight(index), precise(total)]
        for index, total in zip(order, alphas[order].cumsum(), strict=True)
    ]
    median = target_cell(scene, model.answer(row[None])[0])
    rule = t("predict.median_rule", half=precise(alphas.sum() / 2), value=median)
    return card(t("predict.weighted_median"), rule, table([*head, "Σα"], body))
