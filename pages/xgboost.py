"""XGBoost's exact greedy method."""

from core import XGBoostClassifier, XGBoostRegressor
from ui.page import Stage
from ui.params import Flag, Number
from ui.scene import Scene
from ui.views.boosting import gradient, listings, no_split, xgboost
from ui.views.boosting.page import ALL_ROUNDS, SUBSAMPLE, booster, class_choice, is_worked_example

# A regression's gains are in the target's units, squared, so these span many powers of ten.
PENALTIES = (
    0,
    *(round(digit * 10.0**power, 2) for power in range(-2, 4) for digit in (1, 2, 3, 5, 7)),
    10_000,
)
UP_TO_100 = PENALTIES[: PENALTIES.index(100) + 1]


def min_child_slider(scene: Scene) -> Number:
    """The library's default of 1 would forbid nearly every split of ten rows, as p(1 − p) is at most ¼."""
    default = 0.0 if is_worked_example(scene) else 1.0
    return Number.among(UP_TO_100, default=default, limit=1e9, arg="min_child_weight")


def small_target(scene: Scene) -> Flag:
    """Offered only where the library's floor on gains can be in the way."""
    return Flag(arg="relative_floor", applies=not scene.classifies and bool(scene.source.target.std() < 0.1))


PAGE = booster(
    "xgboost",
    portrait={"data": "hills"},
    estimators=(XGBoostClassifier, XGBoostRegressor),
    n_rounds=10,
    rate=0.3,
    depth=lambda _: 3,
    is_random=lambda scene: scene["subsample"] < 1,
    params={
        "class": class_choice,
        "lambda": Number.among(UP_TO_100, default=1.0, limit=1e9, arg="reg_lambda"),
        "gamma": Number.among(PENALTIES, default=0.0, limit=1e15, arg="gamma"),
        "min_child": min_child_slider,
        "small_target": small_target,
        "subsample": SUBSAMPLE,
    },
    sentence=xgboost.sentence,
    drawn=xgboost.drawn,
    listing=listings.of_xgboost,
    views={
        "scores": no_split.scores,
        "learner": gradient.learner,
        "tree": xgboost.diagram,
        "arithmetic": xgboost.arithmetic,
        "rows": xgboost.rows,
        "history": gradient.history,
        "unpruned": xgboost.unpruned_diagram,
        "pruning": xgboost.pruning,
    },
    stages={
        "pruning": Stage(
            [(3, ["unpruned"]), (2, ["pruning"])], ("lambda", "gamma", "min_child"), subject=ALL_ROUNDS
        )
    },
)
