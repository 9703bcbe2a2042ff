"""AdaBoost: SAMME for classes, and AdaBoost.R2 for values."""

from core import AdaBoostClassifier, AdaBoostRegressor
from ui.views.boosting import adaboost, listings, votes
from ui.views.boosting.page import booster

PAGE = booster(
    "adaboost",
    portrait={"data": "circles"},
    estimators=(AdaBoostClassifier, AdaBoostRegressor),
    n_rounds=50,
    rate=1.0,
    depth=lambda scene: 1 if scene.classifies else 3,
    is_random=lambda scene: not scene.classifies,
    params={},
    sentence=adaboost.sentence,
    drawn=adaboost.drawn,
    listing=listings.of_adaboost,
    views={
        "learner": adaboost.learner,
        "tree": adaboost.diagram,
        "arithmetic": adaboost.arithmetic,
        "rows": adaboost.rows,
        "history": adaboost.history,
        "votes": votes.view,
        "candidates": adaboost.candidates,
    },
    reasons="votes",
    working=("candidates",),
)
