"""Decision trees: CART, ID3 and C4.5."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from core import C45Classifier, ID3Classifier, TreeClassifier, TreeRegressor
from core.model import Model
from core.trees.partial import PartialClassifier, PartialRegressor
from core.trees.single import SingleTree
from pages.tree import contest, mosaic, node, overview, pruning, rows
from pages.tree.focus import ALGORITHMS, algorithm_name, algorithm_of, all_categories, count_splits
from pages.tree.listing import listing
from pages.tree.measures import MEASURES
from ui.engine.counterpart import TREE_NOTES, Counterpart, options_of, tree_like
from ui.engine.page import Algorithm, Panel, Stage, Subject, always
from ui.engine.params import Choice, Flag, Number, Param, Point
from ui.engine.scene import Scene
from ui.engine.settings import Role, Setting, Table
from ui.engine.shared_params import TINY_TABLE
from ui.engine.sources import COLUMNS, is_drawn
from ui.toolkit.elements import live
from ui.toolkit.tree_downloads import downloads
from ui.views.tree_diagram import diagram_params

CLASSIFIERS = {"cart": TreeClassifier, "id3": ID3Classifier, "c45": C45Classifier}
MOST = 100_000
MOST_SPLITS = 100  # on the slider; more may be typed


def estimator(scene: Scene[SingleTree]) -> Model:
    model: Model = CLASSIFIERS[algorithm_of(scene)]() if scene.classifies else TreeRegressor()
    if not is_growing(scene):
        return model
    whole = finished(scene).estimator(math.inf)
    assert isinstance(whole, SingleTree)
    return (PartialClassifier if scene.classifies else PartialRegressor)(whole, scene["splits"])


def is_growing(scene: Scene[SingleTree]) -> bool:
    """On the stage for it; or where a link or a pinned run has splits but names no stage."""
    return scene.query.get("view", "grow" if "splits" in scene.query else "") == "grow"


def finished(scene: Scene[SingleTree]) -> Scene[SingleTree]:
    return scene.but(view="tree", depth=scene["depth"])


def setting_of(
    owner: str, param: Param, applies: Callable[[Scene[SingleTree]], bool] = always
) -> Callable[[Scene[SingleTree]], Param]:
    """One algorithm's parameter. Side by side it has a widget whichever algorithm is chosen."""

    def entry(scene: Scene[SingleTree]) -> Param:
        own = algorithm_of(scene) == owner
        shown = (own or scene["view"] == "compare") and applies(scene)
        return replace(param, arg=param.arg if own else "", applies=shown)

    return entry


def is_pruning(scene: Scene[SingleTree]) -> bool:
    return scene.query.get("view") == "prune" or "ccp_alpha" in scene.query


def depth(scene: Scene[SingleTree]) -> Param:
    """A textbook's table opens on its whole tree, and pruning starts from one."""
    whole = (len(scene.source.target) <= TINY_TABLE and not is_drawn(scene)) or is_pruning(scene)
    return Number(default=math.inf if whole else 3, low=1, high=20, limit=MOST, endless=True, arg="max_depth")


def ccp_alpha(scene: Scene[SingleTree]) -> Param:
    applies = is_pruning(scene) and algorithm_of(scene) == "cart"
    stops = pruning.stops(scene) if applies else [0.0]
    return Number.among(stops, default=0.0, limit=1e100, plays=True, arg="ccp_alpha", applies=applies)


def splits(scene: Scene[SingleTree]) -> Param:
    applies = is_growing(scene)
    high = min(count_splits(finished(scene).model.tree_), MOST_SPLITS) if applies else 1
    return Number(default=1, low=0, high=max(high, 1), limit=MOST, plays=True, applies=applies)


def runs(name: str) -> Callable[[Scene[SingleTree]], bool]:
    return lambda scene: algorithm_of(scene) == name


def stage(
    columns: Sequence[tuple[float, Sequence[str]]],
    applies: Callable[[Scene[SingleTree]], bool] = always,
    third: str = "leaf",
) -> Stage:
    """The third control is the chosen algorithm's own; `third` is CART's."""
    variants = [
        Stage(columns, ("depth", "leaf"), lambda scene: not scene.classifies),
        Stage(columns, ("depth", "algorithm", "bins"), runs("id3")),
        Stage(columns, ("depth", "algorithm", "prune"), runs("c45")),
    ]
    return Stage(columns, ("depth", "algorithm", third), applies, variants)


def implied(scene: Scene[SingleTree]) -> dict[str, str]:
    """Pruning has its own default depth. It is made a choice, so that other stages show the same tree."""
    return {"depth": "inf"} if scene.query.get("view") == "prune" and "depth" not in scene.query else {}


def counterpart(scene: Scene[SingleTree]) -> Counterpart:
    if is_growing(scene):
        whole = counterpart(finished(scene))
        return Counterpart(whole.call, ("partial", *whole.notes))
    model, name = scene.estimator(), algorithm_of(scene)
    if name == "cart":
        return Counterpart(tree_like(model, **options_of(model), random_state=0), TREE_NOTES)
    return Counterpart(
        tree_like(model, criterion="entropy", max_depth=model.max_depth, random_state=0), (f"no_{name}",)
    )


# A change of any of these renumbers the nodes.
SHAPING: Table = {
    "algorithm": Setting(
        lambda scene: Choice(default="cart", options=ALGORITHMS, applies=scene.classifies), role=Role.MODEL
    ),
    "criterion": setting_of(
        "cart",
        Choice(default="gini", options=("gini", "entropy"), arg="criterion"),
        lambda scene: scene.classifies,
    ),
    "leaf": setting_of("cart", Number(default=1, low=1, high=50, limit=MOST, arg="min_samples_leaf")),
    "bins": setting_of(
        "id3",
        Number(default=4, low=2, high=10, limit=30, arg="n_bins"),
        lambda scene: not all_categories(scene),
    ),
    "prune": setting_of("c45", Flag(default=True, arg="prune")),
    "confidence": setting_of(
        "c45",
        Number(default=0.25, low=0.01, high=0.5, step=0.01, arg="confidence"),
        lambda scene: scene["prune"],
    ),
    "cases": setting_of("c45", Number(default=2, low=1, high=50, limit=MOST, arg="min_cases")),
    "ccp_alpha": Setting(ccp_alpha, depends_on=COLUMNS),
    "splits": Setting(splits, role=Role.MODEL, depends_on=COLUMNS),
}
AT_A_NODE = [(1.0, ["boundary", "gain"]), (1.4, ["tree", "node"])]
PRUNING = [(1.2, ["tree"]), (1.0, ["pruning"])]

PAGE = Algorithm(
    name="tree",
    portrait={"data": "moons", "depth": "4"},
    examples=("play_tennis", "play_tennis_numeric", "play_tennis_id"),
    main="depth",
    implied=implied,
    params={
        "depth": depth,
        **SHAPING,
        # A node, a feature, and the visitor's own threshold
        "trial": Setting(Point(size=3, gaps=True), depends_on=(*COLUMNS, *SHAPING), locates=True),
        **diagram_params(*SHAPING),
    },
    estimator=estimator,
    notice=overview.notice,
    views={
        "scores": overview.scores,
        "boundary": rows.view,
        "mosaic": mosaic.view,
        "tree": overview.tree_view,
        "node": node.panel,
        "gain": node.gain_view,
        "contest": contest.view,
        "pruning": pruning.view,
        "rules": overview.rules_view,
        **{name: partial(overview.compared, name) for name in ALGORITHMS},
    },
    stages={
        "mosaic": stage([(1, ["mosaic"]), (1, ["tree"])], all_categories),
        "boundary": stage(
            [(1, ["boundary"]), (1, ["tree"])], lambda scene: scene.flat and not all_categories(scene)
        ),
        "tree": stage([(1, ["tree"])]),
        "node": replace(stage(AT_A_NODE, third="criterion"), lead=("tree", "node")),
        "grow": Stage(
            AT_A_NODE,
            ("depth", "algorithm", "splits"),
            lead=("boundary", "tree"),
            subject=Subject(made_from=("splits",)),
            slider=lambda _: "splits",
        ),
        "prune": Stage(
            PRUNING,
            ("depth", "algorithm", "ccp_alpha"),
            variants=[
                Stage(PRUNING, ("depth", "algorithm", "confidence"), runs("c45")),
                Stage(
                    [(1.2, ["tree"]), (1, ["boundary", "pruning"])],
                    ("depth", "algorithm", "ccp_alpha"),
                    lambda scene: scene.flat,
                ),
            ],
            slider=lambda _: "ccp_alpha",
        ),
        "compare": Stage(
            [(1, [name]) for name in ALGORITHMS],
            ("depth", "criterion", "prune"),
            lambda scene: scene.classifies,
            subject=Subject(name=algorithm_name),
        ),
        "slice": stage(
            [(1, ["boundary"]), (1, ["tree"])], lambda scene: not (scene.flat or all_categories(scene))
        ),
    },
    reasons="tree",
    listing=listing,
    counterpart=counterpart,
    measures=MEASURES,
    more=[
        "criterion",
        "leaf",
        "algorithm",
        "splits",
        "ccp_alpha",
        "bins",
        "prune",
        "confidence",
        "cases",
        "row",
    ],
    tabs={
        "rules": Panel(lambda scene: live(scene, "rules")),
        "download": Panel(lambda scene: downloads(scene, scene.model.tree_)),
    },
)
