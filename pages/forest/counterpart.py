"""The forest or the tree on screen, in scikit-learn."""

from core.forest import Forest
from core.model import Classifier
from pages.forest.shown import OneTree, forest_of
from ui.engine.counterpart import TREE_NOTES, Counterpart, call_like, options_of, tree_like
from ui.engine.scene import Scene


def counterpart(scene: Scene[Forest]) -> Counterpart:
    return _of_member(shown) if isinstance(shown := scene.shown, OneTree) else _of_forest(forest_of(scene))


def _of_forest(scene: Scene[Forest]) -> Counterpart:
    model = scene.estimator()
    options = options_of(model, "features_per") | {"max_features": scene.model.max_features_}
    notes = ("draws", *["hard_vote"] * isinstance(model, Classifier))
    if model.features_per == "split":
        return Counterpart(call_like(model, "sklearn.ensemble", "RandomForest", **options), notes)
    tree = tree_like(model, **{name: options.pop(name) for name in ("max_depth", "min_samples_leaf")})
    call = call_like(model, "sklearn.ensemble", "Bagging", estimator=tree, **options)
    return Counterpart(call, (*notes, "per_tree"))


def _of_member(scene: OneTree) -> Counterpart:
    model = scene.estimator()
    forest, index = scene.model.forest_, scene.model.index_
    columns = tuple(forest.member_features(index).tolist())
    draws_features = forest.max_features_ < len(columns)
    options = {
        "max_depth": forest.max_depth,
        **({"max_features": forest.max_features_} if draws_features else {}),
    }
    return Counterpart(
        tree_like(model, **options, random_state=0),
        ("feature_draws",) if draws_features else TREE_NOTES,
        draws=tuple(forest.bootstrap_counts(index).tolist()),
        columns=columns if len(columns) < scene.n_features else (),
    )
