"""AdaBoost: SAMME for classes, and AdaBoost.R2 for values."""

from core import AdaBoostClassifier, AdaBoostRegressor
from core.adaboost import AdaBoost
from core.model import Classifier
from pages.adaboost import votes, working
from pages.adaboost.listing import listing
from pages.boosting.page import booster
from ui.engine.counterpart import TREE_NOTES, Counterpart, call_like, options_of, tree_like
from ui.engine.page import Measure
from ui.engine.scene import Scene
from ui.views import worded


def counterpart(scene: Scene[AdaBoost]) -> Counterpart:
    model = scene.estimator()
    options = {"estimator": tree_like(model, max_depth=model.max_depth), "random_state": 0}
    call = call_like(model, "sklearn.ensemble", "AdaBoost", **options | options_of(model, "max_depth"))
    return Counterpart(call, TREE_NOTES if isinstance(model, Classifier) else ("draws",), takes_gaps=False)


def weight_of_missed(scene: Scene[AdaBoost], _: str) -> float:
    last = scene.model.working(scene["rounds"] - 1)
    return float(last.weights_after[last.missed].sum())


PAGE = booster(
    "adaboost",
    portrait={"data": "circles"},
    example="ten_signs",
    estimators=(AdaBoostClassifier, AdaBoostRegressor),
    n_rounds=50,
    rate=1.0,
    depth=lambda scene: 1 if scene.classifies else 3,
    is_random=lambda scene: not scene.classifies,
    params={},
    sentence=working.sentence,
    drawn=working.drawn,
    listing=listing,
    counterpart=counterpart,
    measures={"weight_of_missed": Measure(weight_of_missed, worded.share)},
    views={
        "learner": working.learner,
        "reweighted": working.reweighted,
        "tree": working.diagram,
        "arithmetic": working.arithmetic,
        "rows": working.rows,
        "history": working.history,
        "votes": votes.view,
        "candidates": working.candidates,
    },
    reasons="votes",
    working=("candidates",),
)
