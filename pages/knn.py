"""k nearest neighbours."""

from functools import partial

from core import KNNClassifier, KNNRegressor
from ui.live.elements import live
from ui.page import Stage, Tab
from ui.params import Choice, Number
from ui.scene import Scene
from ui.shared_params import STANDARDISE
from ui.views import neighbours, results
from ui.workbench import algorithm

LARGEST_K = 100
CONTROLS = ("k", "p", "weights")


def k_slider(scene: Scene) -> Number:
    high = max(min(LARGEST_K, len(scene.split.train)), 5)
    return Number(default=7, low=1, high=high, limit=500, arg="n_neighbors")


def notice(scene: Scene) -> list[str]:
    t, rows = scene.t, len(scene.split.train)
    if scene["k"] > rows:
        reason = t("all_rows", k=scene["k"], rows=rows)
    elif scene["k"] == 1 or scene["weights"] == "distance":
        reason = t("own_neighbour" if scene["k"] == 1 else "own_weight")
        if scene.scores[0].error[scene.position] > 1e-9:
            reason = t("clashing_duplicates")
    else:
        reason = neighbours.cost(scene)
    return [reason, results.generalisation(scene)]


PAGE = algorithm(
    "knn",
    portrait={"data": "spirals", "k": "3"},
    main="k",
    params={
        "k": k_slider,
        "p": Number(default=2.0, low=0.5, high=8, step=0.25, limit=1000, endless=True, arg="p"),
        "weights": Choice(default="uniform", options=("uniform", "distance"), arg="weights"),
        "scale": STANDARDISE,
    },
    estimator=lambda scene: KNNClassifier() if scene.classifies else KNNRegressor(),
    notice=notice,
    views={
        "boundary": neighbours.plane_view,
        "votes": neighbours.table_view,
        "neighbours": partial(neighbours.table_view, features=True),
        "distance": neighbours.distance_view,
    },
    stages={
        "boundary": Stage([(2, ["boundary"]), (1, ["votes", "curve"])], CONTROLS, lambda scene: scene.flat),
        "predicted": Stage(
            [(3, ["predicted"]), (2, ["curve"])], CONTROLS, lambda scene: not scene.classifies
        ),
        "neighbours": Stage([(2.4, ["neighbours"]), (1, ["curve"])], CONTROLS),
        "slice": Stage([(2, ["boundary"]), (1, ["votes"])], CONTROLS, lambda scene: not scene.flat),
    },
    more=["row"],
    reasons="neighbours",
    listing=neighbours.listing,
    equal_scales=True,
    tabs={"working": Tab(lambda scene: live(scene, "distance"))},
)
