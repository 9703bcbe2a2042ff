"""Gradient-boosted decision trees."""

from core import GBDTClassifier, GBDTRegressor
from ui.params import Choice
from ui.scene import Scene
from ui.views.boosting import gbdt, gradient, listings
from ui.views.boosting.page import SUBSAMPLE, booster, class_choice, is_worked_example


def start_choice(scene: Scene) -> Choice:
    return Choice(
        default="zero" if is_worked_example(scene) else "mean", options=("mean", "zero"), arg="init"
    )


PAGE = booster(
    "gbdt",
    portrait={"data": "sine", "rounds": "40"},
    estimators=(GBDTClassifier, GBDTRegressor),
    n_rounds=50,
    rate=0.1,
    depth=lambda _: 2,
    is_random=lambda scene: scene["subsample"] < 1,
    params={"class": class_choice, "start": start_choice, "subsample": SUBSAMPLE},
    sentence=gbdt.sentence,
    drawn=gbdt.drawn,
    listing=listings.of_gbdt,
    views={
        "learner": gradient.learner,
        "tree": gbdt.diagram,
        "arithmetic": gbdt.arithmetic,
        "rows": gbdt.rows,
        "history": gradient.history,
        "leaves": gbdt.leaves,
    },
    working=("leaves",),
)
