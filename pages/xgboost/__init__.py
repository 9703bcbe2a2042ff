"""XGBoost's exact greedy method."""

from core import XGBoostClassifier, XGBoostRegressor
from core.xgboost import XGBoost
from pages.boosting import gradient
from pages.boosting.page import ALL_ROUNDS, CLASS, SUBSAMPLE, booster, is_worked_example
from pages.xgboost import no_split, working
from pages.xgboost.listing import listing
from ui.engine.counterpart import TREE_NOTES, Call, Counterpart, call_like, options_of
from ui.engine.page import Stage
from ui.engine.params import Flag, Number
from ui.engine.scene import Scene

# A regression's gains are in the target's units, squared, so these span many powers of ten.
PENALTIES = (
    0,
    *(round(digit * 10.0**power, 2) for power in range(-2, 4) for digit in (1, 2, 3, 5, 7)),
    10_000,
)
UP_TO_100 = PENALTIES[: PENALTIES.index(100) + 1]


def min_child_slider(scene: Scene[XGBoost]) -> Number:
    """The library's default of 1 would forbid nearly every split of ten rows, as p(1 − p) is at most ¼."""
    default = 0.0 if is_worked_example(scene) else 1.0
    return Number.among(UP_TO_100, default=default, limit=1e9, arg="min_child_weight")


def small_target(scene: Scene[XGBoost]) -> Flag:
    """Offered only where the library's floor on gains can be in the way."""
    return Flag(arg="relative_floor", applies=not scene.classifies and bool(scene.source.target.std() < 0.1))


def counterpart(scene: Scene[XGBoost]) -> Counterpart:
    model = scene.estimator()
    options = options_of(model, "relative_floor", *["base_score"] * (model.base_score is None))
    call = call_like(model, "xgboost", "XGB", **options, tree_method="exact")
    if model.relative_floor:  # the library's floor is fixed, so the target is standardised, and γ with it
        call.options["gamma"] /= scene.model.targets_.var() or 1
        scaled = {"regressor": call, "transformer": Call("sklearn.preprocessing", "StandardScaler")}
        call = Call("sklearn.compose", "TransformedTargetRegressor", scaled)
    return Counterpart(call, ("draws",) if model.subsample < 1 else TREE_NOTES)


PAGE = booster(
    "xgboost",
    portrait={"data": "hills"},
    example="ten_values",
    estimators=(XGBoostClassifier, XGBoostRegressor),
    n_rounds=10,
    rate=0.3,
    depth=lambda _: 3,
    is_random=lambda scene: scene["subsample"] < 1,
    params={
        "class": CLASS,
        "lambda": Number.among(UP_TO_100, default=1.0, limit=1e9, arg="reg_lambda"),
        "gamma": Number.among(PENALTIES, default=0.0, limit=1e15, arg="gamma"),
        "min_child": min_child_slider,
        "small_target": small_target,
        "subsample": SUBSAMPLE,
    },
    sentence=working.sentence,
    drawn=working.drawn,
    listing=listing,
    counterpart=counterpart,
    views={
        "scores": no_split.scores,
        "learner": gradient.learner,
        "tree": working.diagram,
        "arithmetic": working.arithmetic,
        "rows": working.rows,
        "history": gradient.history,
        "unpruned": working.unpruned_diagram,
        "pruning": working.pruning,
    },
    stages={
        "pruning": Stage(
            [(3, ["unpruned"]), (2, ["pruning"])],
            ("lambda", "gamma", "min_child"),
            lead=("unpruned", "pruning"),
            subject=ALL_ROUNDS,
        )
    },
)
