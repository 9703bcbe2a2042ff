"""Gradient-boosted decision trees."""

from core import GBDTClassifier, GBDTRegressor
from core.gbdt import GBDT
from pages.boosting import gradient
from pages.boosting.page import CLASS, SUBSAMPLE, booster, is_worked_example
from pages.gbdt import working
from ui.engine.counterpart import TREE_NOTES, Counterpart, call_like, options_of
from ui.engine.params import Choice
from ui.engine.scene import Scene


def start_choice(scene: Scene[GBDT]) -> Choice:
    return Choice(
        default="zero" if is_worked_example(scene) else "mean", options=("mean", "zero"), arg="init"
    )


def counterpart(scene: Scene[GBDT]) -> Counterpart:
    model = scene.estimator()
    options = options_of(model, "init") | ({"init": "zero"} if model.init == "zero" else {})
    call = call_like(model, "sklearn.ensemble", "GradientBoosting", **options)
    return Counterpart(call, ("draws",) if model.subsample < 1 else TREE_NOTES, takes_gaps=False)


PAGE = booster(
    "gbdt",
    portrait={"data": "sine", "rounds": "40"},
    example="ten_values",
    estimators=(GBDTClassifier, GBDTRegressor),
    n_rounds=50,
    rate=0.1,
    depth=lambda _: 2,
    is_random=lambda scene: scene["subsample"] < 1,
    params={"class": CLASS, "start": start_choice, "subsample": SUBSAMPLE},
    sentence=working.sentence,
    drawn=working.drawn,
    listing=working.listing,
    counterpart=counterpart,
    views={
        "learner": gradient.learner,
        "tree": working.diagram,
        "arithmetic": working.arithmetic,
        "rows": working.rows,
        "history": gradient.history,
        "leaves": working.leaves,
    },
    working=("leaves",),
)
