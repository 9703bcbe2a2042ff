"""Random forests, and bagging."""

import math
from functools import partial

from core import ForestClassifier, ForestRegressor
from core.resampling import SAMPLES
from ui.live.elements import live, side_by_side
from ui.page import Picture, Stage, Tab
from ui.params import Choice, Number
from ui.scene import Scene
from ui.shared_params import LARGEST_SEED
from ui.views import results
from ui.views.forest import members, order, resampling, votes
from ui.views.tree_diagram import DIAGRAM
from ui.views.tree_downloads import downloads
from ui.workbench import algorithm

MOST_TREES = 300
CONTROLS = ("trees", "depth", "subset")


def subset_slider(scene: Scene) -> Number:
    """scikit-learn's defaults. A number past the feature count means all, so it outlasts a change of data."""
    count = scene.n_features
    usual = math.isqrt(count) if scene.classifies else count
    return Number(default=usual, low=1, high=count, limit=100_000, applies=count > 1, arg="max_features")


def drawn_per(scene: Scene) -> Choice:
    return Choice(
        default="split", options=("split", "tree"), applies=scene.n_features > 1, arg="features_per"
    )


def notice(scene: Scene) -> list[str]:
    if scene["view"] == "member":
        return [members.draws_sentence(scene), members.features_sentence(scene)]
    if scene["view"] in ("resample", "variance"):
        return [resampling.sentence(scene)]
    if scene.model.max_features_ == scene.n_features:
        return [votes.outcome(scene), votes.out_of_bag(scene), scene.t("plain_bagging")]
    if scene["per"] == "tree" and scene.flat:
        return [scene.t("crippled"), votes.out_of_bag(scene)]
    return [votes.outcome(scene), votes.out_of_bag(scene)]


def scores(scene: Scene) -> Picture:
    """Of the forest that is drawn, which in the Resample view was fitted to another sample."""
    drawn = resampling.resampled(scene, scene["resample"]) if scene["view"] == "resample" else scene
    return results.scores(drawn, notice(scene))


def working_tab(scene: Scene) -> None:
    side_by_side(scene, "votes", "bootstrap", "importance", place="-tab")
    live(scene, "path")
    index = members.chosen(scene)
    downloads(scene, scene.model.member(index).tree_, name=f"forest-tree-{index + 1}")


PAGE = algorithm(
    "forest",
    main="trees",
    params={
        "trees": Number(default=50, low=1, high=MOST_TREES, arg="n_estimators"),
        "depth": resampling.DEPTH,
        "subset": subset_slider,
        "per": drawn_per,
        "model_seed": Number(default=0, low=0, high=99, limit=LARGEST_SEED, arg="random_state"),
        "member": Number(default=1, low=1, high=MOST_TREES, resets=("node", "open")),
        "resample": Number(default=1, low=1, high=SAMPLES),
        **DIAGRAM,
    },
    estimator=lambda scene: ForestClassifier() if scene.classifies else ForestRegressor(),
    notice=notice,
    views={
        "scores": scores,
        "members": members.thumbnails,
        "tree": members.diagram,
        "path": members.path,
        "sample": members.sample,
        "bootstrap": members.bootstrap,
        "votes": votes.view,
        "importance": votes.importance,
        "resampled_tree": partial(resampling.plane_view, whole=False),
        "resampled_forest": partial(resampling.plane_view, whole=True),
        "by_depth": resampling.by_depth,
        "by_size": resampling.by_size,
        "definitions": resampling.definitions,
        "parallel": order.parallel,
        "sequence": order.sequence,
    },
    stages={
        "boundary": Stage([(9, ["boundary"]), (8, ["members"])], CONTROLS, lambda scene: scene.flat),
        "predicted": Stage(
            [(3, ["predicted"]), (2, ["importance"])], CONTROLS, lambda scene: not scene.classifies
        ),
        "tree": Stage(
            [(3, ["tree"]), (2, ["votes", "importance"])],
            CONTROLS,
            lambda scene: scene.classifies and not scene.flat,
        ),
        "member": Stage([(1, ["sample"]), (1, ["tree"])], ("trees", "member", "depth")),
        "resample": Stage(
            [(1, ["resampled_tree"]), (1, ["resampled_forest"])],
            ("trees", "resample", "depth"),
            lambda scene: scene.flat,
        ),
        "variance": Stage([(1, ["by_depth"]), (1, ["by_size"]), (1, ["definitions"])], CONTROLS),
        "slice": Stage([(2, ["boundary"]), (1, ["votes"])], CONTROLS, lambda scene: not scene.flat),
    },
    reasons="votes",
    more=["subset", "per", "member", "model_seed", "row"],
    tabs={
        "working": Tab(working_tab),
        "order": Tab(lambda scene: side_by_side(scene, "parallel", "sequence", height="26rem")),
    },
)
