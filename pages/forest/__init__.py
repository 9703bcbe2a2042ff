"""Random forests, and bagging."""

import math
from dataclasses import replace
from functools import partial

from core import ForestClassifier, ForestRegressor
from core.forest import Forest
from core.resampling import SAMPLES
from pages.forest import cards, members, order, resampling, votes
from pages.forest.counterpart import counterpart
from pages.forest.listing import listing
from pages.forest.shown import OneTree, Resampled, forest_of
from ui.engine.figures import Picture
from ui.engine.page import Algorithm, Measure, Panel, Stage, Subject, View
from ui.engine.params import Choice, Number
from ui.engine.scene import Scene
from ui.engine.shared_params import LARGEST_SEED
from ui.engine.stages import stage_of
from ui.toolkit.elements import live, side_by_side
from ui.toolkit.tree_downloads import downloads
from ui.views import results, worded
from ui.views.tree_diagram import diagram_params

MOST_TREES = 300
CONTROLS = ("trees", "depth", "subset")

FOREST = Subject(name=lambda scene: scene.t("shown.forest"))
ONE_TREE = Subject(
    name=lambda scene: scene.t("shown.tree", number=members.chosen(scene) + 1),
    scene=OneTree,
    made_from=("member",),
)


MEASURES = {
    "left_out": Measure(lambda scene, _: (members.draws(scene) == 0).sum(), worded.whole),
    "left_out_share": Measure(lambda scene, _: (members.draws(scene) == 0).mean(), worded.share),
    "left_out_expected": Measure(
        lambda scene, _: (1 - 1 / len(scene.split.train)) ** len(scene.split.train), worded.share
    ),
    "out_of_bag": Measure(lambda scene, _: scene.model.out_of_bag().score, worded.score),
}


def subset_slider(scene: Scene[Forest]) -> Number:
    """scikit-learn's defaults. A number past the feature count means all, so it outlasts a change of data."""
    count = scene.n_features
    usual = math.isqrt(count) if scene.classifies else count
    return Number(default=usual, low=1, high=count, limit=100_000, applies=count > 1, arg="max_features")


def drawn_per(scene: Scene[Forest]) -> Choice:
    return Choice(
        default="split", options=("split", "tree"), applies=scene.n_features > 1, arg="features_per"
    )


def notice(scene: Scene[Forest]) -> list[str]:
    if scene["view"] == "member":
        return [members.draws_sentence(scene), members.features_sentence(scene)]
    if scene["view"] in ("resample", "variance"):
        return [resampling.sentence(scene)]
    if scene["view"] == "bootstrap":
        return [scene.t("cards.notice"), votes.outcome(scene)]
    return [scene.t("crippled") if _is_crippled(scene) else votes.outcome(scene)]


def scores(scene: Scene[Forest]) -> Picture:
    """Data too large for cards gets a way to a table that suits them."""
    picture = results.scores(scene, notice(scene))
    if scene["view"] == "member" and not cards.applies(scene) and not stage_of(scene).is_slide:
        pick = dict.fromkeys(scene.dependents("data")) | cards.EXAMPLE
        picture["tags"] = [*picture["tags"], (scene.t("cards.invite"), pick)]
    return picture


def _is_crippled(scene: Scene[Forest]) -> bool:
    return scene["per"] == "tree" and scene.flat and scene.model.max_features_ < scene.n_features


def remarks(scene: Scene[Forest]) -> list[str]:
    if scene["view"] == "member":
        return []
    forest = forest_of(scene)
    return [
        votes.out_of_bag(forest),
        scene.t("plain_bagging") * (forest.model.max_features_ == scene.n_features),
    ]


def of_forest(view: View) -> View:
    return lambda scene: view(forest_of(scene))


def reasons(scene: Scene[Forest]) -> Picture:
    return members.path(scene) if scene["view"] == "member" else votes.view(forest_of(scene))


def working_tab(scene: Scene[Forest]) -> None:
    side_by_side(scene, "votes", "bootstrap", "importance", place="-tab")
    live(scene, "path")
    forest, index = forest_of(scene), members.chosen(scene)
    downloads(forest, forest.model.member(index).tree_, name=f"forest-tree-{index + 1}")


PAGE = Algorithm(
    name="forest",
    portrait={"data": "moons"},
    main="trees",
    params={
        "trees": Number(default=50, low=1, high=MOST_TREES, arg="n_estimators"),
        "depth": resampling.DEPTH,
        "subset": subset_slider,
        "per": drawn_per,
        "model_seed": Number(default=0, low=0, high=99, limit=LARGEST_SEED, arg="random_state"),
        "member": lambda scene: Number(default=1, low=1, high=MOST_TREES, last_useful=scene["trees"]),
        "resample": Number(default=1, low=1, high=SAMPLES),
        **diagram_params("member"),
    },
    estimator=lambda scene: ForestClassifier() if scene.classifies else ForestRegressor(),
    notice=notice,
    remarks=remarks,
    views={
        "scores": scores,
        "members": members.thumbnails,
        "tree": members.diagram,
        "path": of_forest(members.path),
        "sample": members.sample,
        "bootstrap": of_forest(members.bootstrap),
        "cards_drawn": cards.drawn,
        "cards_trees": cards.with_trees,
        "cards": cards.with_vote,
        "votes": of_forest(votes.view),
        "reasons": reasons,
        "importance": of_forest(votes.importance),
        "resampled_tree": partial(resampling.plane_view, whole=False),
        "resampled_forest": partial(resampling.plane_view, whole=True),
        "by_depth": resampling.by_depth,
        "by_size": resampling.by_size,
        "definitions": resampling.definitions,
        "parallel": of_forest(order.parallel),
        "sequence": of_forest(order.sequence),
    },
    stages={
        "boundary": Stage([(3, ["boundary"]), (2, ["members"])], CONTROLS, lambda scene: scene.flat),
        "predicted": Stage(
            [(3, ["predicted"]), (2, ["importance"])], CONTROLS, lambda scene: not scene.classifies
        ),
        "tree": Stage(
            [(3, ["tree"]), (2, ["votes", "importance"])],
            CONTROLS,
            lambda scene: scene.classifies and not scene.flat,
            subject=FOREST,
        ),
        "member": Stage(
            [(1, ["sample"]), (1, ["tree"])],
            ("trees", "member", "depth"),
            subject=ONE_TREE,
            slider=lambda scene: "member" if scene["trees"] > 1 else "depth",
        ),
        "bootstrap": Stage(
            [(1, ["cards"])], ("trees", "depth", "model_seed"), cards.applies, subject=FOREST, can_open=False
        ),
        "resample": Stage(
            [(1, ["resampled_tree"]), (1, ["resampled_forest"])],
            ("trees", "resample", "depth"),
            lambda scene: scene.flat,
            lead=("resampled_tree", "resampled_forest"),
            subject=replace(FOREST, scene=Resampled, made_from=("resample",)),
            slider=lambda _: "resample",
        ),
        "variance": Stage([(1, ["by_depth"]), (1, ["by_size"]), (1, ["definitions"])], CONTROLS),
        "slice": Stage([(2, ["boundary"]), (1, ["votes"])], CONTROLS, lambda scene: not scene.flat),
    },
    reasons="reasons",
    listing=listing,
    counterpart=counterpart,
    measures=MEASURES,
    more=["subset", "per", "member", "model_seed", "row"],
    tabs={
        "working": Panel(working_tab),
        "order": Panel(lambda scene: side_by_side(scene, "parallel", "sequence", height="26rem")),
    },
)
