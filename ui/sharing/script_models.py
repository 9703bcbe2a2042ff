"""Each estimator's counterpart in scikit-learn or XGBoost, and the reasons why the two may differ.

A parameter passes on under its own name unless it is translated here.
"""

import math
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any

from core import C45Classifier, ID3Classifier, KNNClassifier, KNNRegressor, LogisticRegression
from core.adaboost import AdaBoost
from core.columns import UNSEEN
from core.forest import Forest
from core.gbdt import GBDT
from core.member import Member
from core.model import Classifier, Model
from core.trees.cart_model import Cart
from core.trees.partial import PartialTree
from core.xgboost import XGBoost
from ui.scene import Scene

TREE_NOTES = ("split_ties", "float32")


@dataclass(frozen=True)
class Call:
    """A constructor, as it is written in the script. Its options may be calls too."""

    module: str
    name: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Counterpart:
    call: Call
    notes: tuple[str, ...]  # worded by `script.note.<name>`
    is_tree: bool = True  # it compares values within a column, and does no arithmetic on them
    takes_gaps: bool = True
    standardize: bool = False
    degree: int = 1
    threshold: float = 0.5
    draws: tuple[int, ...] = ()  # how often it is given each training row, if not once each
    columns: tuple[int, ...] = ()  # those that it may use, if not all

    @property
    def library(self) -> str:
        return (
            "XGBoost" if self.call.options.get("regressor", self.call).module == "xgboost" else "scikit-learn"
        )


def _call(model: Model, module: str, stem: str, /, **options: Any) -> Call:
    return Call(module, stem + ("Classifier" if isinstance(model, Classifier) else "Regressor"), options)


def _options(model: Model, *translated: str) -> dict[str, Any]:
    return {name: value for name, value in model.get_params(deep=False).items() if name not in translated}


def _tree(model: Model, **options: Any) -> Call:
    return _call(model, "sklearn.tree", "DecisionTree", **options)


@singledispatch
def counterpart(model: Model, scene: Scene) -> Counterpart:
    """`model` is the scene's estimator, unfitted."""
    raise NotImplementedError(type(model).__name__)


@counterpart.register
def _(model: LogisticRegression, scene: Scene) -> Counterpart:
    fitted = scene.model
    notes: tuple[str, ...] = (
        ("separable",) if fitted.separable_ else () if fitted.converged_ else ("unconverged",)
    )
    if model.degree > 1 and not model.standardize:
        notes += ("raw_powers",)
    if not model.l2 and (scene.split.rows[:, scene.split.columns.sizes > 0] == UNSEEN).any():
        notes += ("unseen",)
    options = {"C": 1 / model.l2 if model.l2 else math.inf, "solver": "newton-cg", "tol": 1e-12}
    return Counterpart(
        Call("sklearn.linear_model", "LogisticRegression", {**options, "max_iter": 1000}),
        notes + ("rare_categories",) * bool(fitted.features_.left_out),
        is_tree=False,
        takes_gaps=False,
        standardize=model.standardize,
        degree=model.degree,
        threshold=model.threshold if len(fitted.classes_) == 2 else 0.5,
    )


@counterpart.register
def _(model: KNNClassifier | KNNRegressor, scene: Scene) -> Counterpart:
    options = _options(model, "standardize", "p") | {"n_neighbors": scene.model.k_}
    options |= {"metric": "chebyshev"} if model.p == math.inf else {"p": model.p}
    call = _call(model, "sklearn.neighbors", "KNeighbors", **options)
    return Counterpart(
        call, ("neighbour_ties",), is_tree=False, takes_gaps=False, standardize=model.standardize
    )


@counterpart.register
def _(model: Cart, scene: Scene) -> Counterpart:
    return Counterpart(_tree(model, **_options(model), random_state=0), TREE_NOTES)


@counterpart.register
def _(model: ID3Classifier | C45Classifier, scene: Scene) -> Counterpart:
    call = _tree(model, criterion="entropy", max_depth=model.max_depth, random_state=0)
    return Counterpart(call, ("no_id3" if isinstance(model, ID3Classifier) else "no_c45",))


@counterpart.register
def _(model: PartialTree, scene: Scene) -> Counterpart:
    whole = counterpart(model.estimator.set_params(max_depth=model.max_depth), scene)
    return Counterpart(whole.call, ("partial", *whole.notes))


@counterpart.register
def _(model: Forest, scene: Scene) -> Counterpart:
    options = _options(model, "features_per") | {"max_features": scene.model.max_features_}
    notes = ("draws", *["hard_vote"] * isinstance(model, Classifier))
    if model.features_per == "split":
        return Counterpart(_call(model, "sklearn.ensemble", "RandomForest", **options), notes)
    tree = _tree(model, **{name: options.pop(name) for name in ("max_depth", "min_samples_leaf")})
    call = _call(model, "sklearn.ensemble", "Bagging", estimator=tree, **options)
    return Counterpart(call, (*notes, "per_tree"))


@counterpart.register
def _(model: Member, scene: Scene) -> Counterpart:
    forest, index = scene.model.forest_, scene.model.index_
    columns = tuple(forest.member_features(index).tolist())
    draws_features = forest.max_features_ < len(columns)
    options = {
        "max_depth": forest.max_depth,
        **({"max_features": forest.max_features_} if draws_features else {}),
    }
    return Counterpart(
        _tree(model, **options, random_state=0),
        ("feature_draws",) if draws_features else TREE_NOTES,
        draws=tuple(forest.bootstrap_counts(index).tolist()),
        columns=columns if len(columns) < scene.n_features else (),
    )


@counterpart.register
def _(model: AdaBoost, scene: Scene) -> Counterpart:
    options = {"estimator": _tree(model, max_depth=model.max_depth), "random_state": 0}
    call = _call(model, "sklearn.ensemble", "AdaBoost", **options | _options(model, "max_depth"))
    return Counterpart(call, TREE_NOTES if isinstance(model, Classifier) else ("draws",), takes_gaps=False)


@counterpart.register
def _(model: GBDT, scene: Scene) -> Counterpart:
    options = _options(model, "init") | ({"init": "zero"} if model.init == "zero" else {})
    call = _call(model, "sklearn.ensemble", "GradientBoosting", **options)
    return Counterpart(call, ("draws",) if model.subsample < 1 else TREE_NOTES, takes_gaps=False)


@counterpart.register
def _(model: XGBoost, scene: Scene) -> Counterpart:
    options = _options(model, "relative_floor", *["base_score"] * (model.base_score is None))
    call = _call(model, "xgboost", "XGB", **options, tree_method="exact")
    if model.relative_floor:  # the library's floor is fixed, so the target is standardised, and γ with it
        call.options["gamma"] /= scene.model.targets_.var() or 1
        scaled = {"regressor": call, "transformer": Call("sklearn.preprocessing", "StandardScaler")}
        call = Call("sklearn.compose", "TransformedTargetRegressor", scaled)
    return Counterpart(call, ("draws",) if model.subsample < 1 else TREE_NOTES)
