"""k nearest neighbours."""

import math
from functools import partial

from core import KNNClassifier, KNNRegressor
from core.knn import KNN
from pages.knn import ballot, neighbours, spread, units
from ui.engine.counterpart import Counterpart, call_like, options_of
from ui.engine.page import Algorithm, Measure, Panel, Stage
from ui.engine.params import Choice, Number
from ui.engine.scene import Scene
from ui.engine.shared_params import STANDARDISE
from ui.toolkit.elements import live
from ui.views import worded

LARGEST_K = 100
CONTROLS = ("k", "p", "weights")


def k_slider(scene: Scene[KNN]) -> Number:
    high = max(min(LARGEST_K, len(scene.split.train)), 5)
    return Number(default=7, low=1, high=high, limit=500, arg="n_neighbors")


def notice(scene: Scene[KNN]) -> list[str]:
    t, rows = scene.t, len(scene.split.train)
    if scene["k"] > rows:
        reason = t("all_rows", k=scene["k"], rows=rows)
    elif scene["k"] == 1 or scene["weights"] == "distance":
        reason = t("own_neighbour" if scene["k"] == 1 else "own_weight")
        if scene.scores[0].error[scene.position] > 1e-9:
            reason = t("clashing_duplicates")
    else:
        reason = t("smooths" if scene.classifies else "averages", k=scene["k"])
    return [reason]


def counterpart(scene: Scene[KNN]) -> Counterpart:
    model = scene.estimator()
    options = options_of(model, "standardize", "p") | {"n_neighbors": scene.model.k_}
    options |= {"metric": "chebyshev"} if model.p == math.inf else {"p": model.p}
    call = call_like(model, "sklearn.neighbors", "KNeighbors", **options)
    return Counterpart(
        call, ("neighbour_ties",), is_tree=False, takes_gaps=False, standardize=model.standardize
    )


def votes(scene: Scene[KNN], of: str) -> int:
    rows = scene.split.train[scene.model.neighbours(scene.query_row).rows]
    return int((scene.split.dataset.target[rows] == scene.source.classes.index(of)).sum())


PAGE = Algorithm(
    name="knn",
    portrait={"data": "spirals", "k": "3"},
    examples=("vote", "three_distances"),
    main="k",
    params={
        "k": k_slider,
        "p": Number(default=2.0, low=0.5, high=8, step=0.25, limit=1000, endless=True, arg="p"),
        "weights": Choice(default="uniform", options=("uniform", "distance"), arg="weights"),
        "scale": STANDARDISE,
    },
    estimator=lambda scene: KNNClassifier() if scene.classifies else KNNRegressor(),
    notice=notice,
    remarks=lambda scene: [neighbours.cost(scene)],
    views={
        "boundary": neighbours.plane_view,
        "votes": neighbours.table_view,
        "neighbours": partial(neighbours.table_view, features=True),
        "distance": neighbours.distance_view,
        "ballot": ballot.view,
        "one_scale": units.view,
        **spread.VIEWS,
    },
    stages={
        "boundary": Stage([(2.1, ["boundary"]), (1, ["votes", "curve"])], CONTROLS, lambda scene: scene.flat),
        "predicted": Stage(
            [(3, ["predicted"]), (2, ["curve"])], CONTROLS, lambda scene: not scene.classifies
        ),
        "neighbours": Stage([(2.4, ["neighbours"]), (1, ["curve"])], CONTROLS),
        "slice": Stage([(2, ["boundary"]), (1, ["votes"])], CONTROLS, lambda scene: not scene.flat),
    },
    more=["row"],
    reasons="neighbours",
    listing=neighbours.listing,
    counterpart=counterpart,
    measures={
        "votes": Measure(votes, worded.whole),
        "distance": Measure(
            lambda scene, _: scene.model.neighbours(scene.query_row).distances[-1], worded.three_digits
        ),
        **spread.MEASURES,
    },
    equal_scales=True,
    tabs={"working": Panel(lambda scene: live(scene, "distance"))},
)
