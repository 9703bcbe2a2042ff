"""What a forest's trees say together: their votes, the features that they lean on, the out-of-bag score."""

import numpy as np

from core.forest import Forest
from ui.engine.digits import Style
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, card, cell, formula, table
from ui.engine.figures.palette import class_colour
from ui.engine.scene import Scene
from ui.engine.text import fixed, number, percent
from ui.engine.typeset import stacked
from ui.views.results import class_cell

MOST_TERMS = 5
MOST_FEATURES = 30
MEAN = Style(digits=3)


def vote_name(scene: Scene[Forest], vote: float) -> str:
    return scene.class_name(scene.classifier.classes_[int(vote)]) if scene.classifies else number(vote)


def outcome(scene: Scene[Forest]) -> str:
    """The forest's answer at the query point."""
    answer, count = scene.query_answer, scene["trees"]
    if not scene.classifies:
        return scene.t("votes.mean", count=count, value=MEAN.among(scene.split.dataset.target)(answer))
    winner = int(scene.classifier.decide(answer))
    tied = np.count_nonzero(answer == answer[winner]) > 1
    facts = {"votes": round(answer[winner] * count), "count": count, "name": vote_name(scene, winner)}
    return scene.t("votes.tie" if tied else "votes.winner", **facts)


def view(scene: Scene[Forest]) -> Picture:
    t, votes = scene.t, scene.model.votes(scene.query_row[None])[:, 0]
    if not scene.classifies:
        mean, shown = scene.query_answer, MEAN.among(scene.split.dataset.target)
        show = shown
        if len(votes) <= MOST_TERMS:
            show = show.enough(lambda r: sum(map(r, votes)) / len(votes), mean, shown)
        terms = " + ".join([*map(show, votes[:MOST_TERMS]), *["…"] * (len(votes) > MOST_TERMS)])
        reach = t("votes.range", low=shown(votes.min()), high=shown(votes.max()))
        worked = formula(stacked(f"({terms.replace('+ −', '− ')}) / {len(votes)} = {shown(mean)}"))
        return card(t("votes.title"), outcome(scene), worked, reach)
    labels, tally = scene.classifier.classes_, np.bincount(votes, minlength=len(scene.classifier.classes_))
    body = [
        [
            class_cell(scene, labels[index]),
            str(tally[index]),
            cell(percent(share), colour=class_colour(labels[index]), bar=share),
        ]
        for index in np.argsort(-tally, kind="stable")
        if (share := tally[index] / len(votes)) or len(labels) <= 3
    ]
    return card(t("votes.title"), outcome(scene), table(["", t("votes.votes"), t("votes.share")], body))


def importance(scene: Scene[Forest]) -> Picture:
    t, shares = scene.t, scene.model.feature_importances_
    body: list[list[Cell]] = [
        [
            scene.feature_name(feature),
            cell(percent(shares[feature]), bar=shares[feature] / (shares.max() or 1)),
        ]
        for feature in np.argsort(-shares, kind="stable")[:MOST_FEATURES].tolist()
    ]
    cut = t("importance.largest", shown=len(body), count=len(shares)) if len(body) < len(shares) else ""
    return card(t("importance.title"), table([t("importance.feature"), t("importance.share")], body), cut)


def out_of_bag(scene: Scene[Forest]) -> str:
    bag, total = scene.model.out_of_bag(), len(scene.split.train)
    if bag.score is None:
        return scene.t("bag.none")
    score = percent(bag.score) if scene.classifies else f"R² = {fixed(bag.score)}"
    return scene.t(
        "bag.all" if len(bag.rows) == total else "bag.some", score=score, rows=len(bag.rows), total=total
    )
