"""The parameters and layout that the boosting pages share."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.boosting.booster import Booster
from core.model import Model
from core.trees.structure import Tree
from pages.boosting import rounds
from ui.engine.counterpart import Counterpart
from ui.engine.page import Algorithm, Listing, Measure, Panel, Stage, Subject, View
from ui.engine.params import Choice, Number
from ui.engine.scene import Scene
from ui.engine.settings import Setting, Table
from ui.engine.shared_params import LARGEST_SEED
from ui.engine.sources import COLUMNS
from ui.toolkit.elements import side_by_side
from ui.toolkit.tree_downloads import downloads
from ui.views.tree_diagram import Looks, diagram_params

CONTROLS = ("rounds", "rate", "depth")
SIDE_BY_SIDE = [(1, ["learner"]), (1, ["boundary"])]
SUBSAMPLE = Number(default=1.0, low=0.1, high=1, step=0.05, arg="subsample")
ALL_ROUNDS = Subject(name=lambda scene: scene.t("shown.rounds", count=scene.model.n_rounds_))


def is_worked_example(scene: Scene[Booster]) -> bool:
    """The two textbook tables open at their first round, with the settings that the book works them at."""
    return scene["data"] in ("ten_signs", "ten_values")


def _is_wide_regression(scene: Scene[Booster]) -> bool:
    return not (scene.classifies or scene.flat)


def _class_choice(scene: Scene[Booster]) -> Choice:
    """Beyond two classes, gradient boosting grows a tree for each."""
    labels = np.unique(scene.split.dataset.target[scene.split.train]).tolist() if scene.classifies else []
    names = {str(label): scene.class_name(label) for label in labels}
    options = tuple(names) or ("0",)
    return Choice(default=options[0], options=options, names=names, style="menu", applies=len(labels) > 2)


CLASS = Setting(_class_choice, depends_on=COLUMNS)


def notice(scene: Scene[Booster], sentence: Callable[[Scene[Any]], str]) -> list[str]:
    if reason := rounds.why_stopped(scene):
        return [reason]
    return [sentence(scene)]


def booster(
    name: str,
    *,
    estimators: tuple[Callable[[], Model], Callable[[], Model]],
    n_rounds: int,
    rate: float,
    depth: Callable[[Scene[Any]], int],
    is_random: Callable[[Scene[Any]], bool],
    params: Table,
    sentence: Callable[[Scene[Any]], str],
    drawn: Callable[[Scene[Any]], tuple[Tree, Looks]],
    views: Mapping[str, View],
    listing: Callable[[Scene[Any]], Listing],
    counterpart: Callable[[Scene[Any]], Counterpart],
    portrait: Mapping[str, str],
    example: str,
    measures: Mapping[str, Measure] | None = None,
    working: Sequence[str] = (),
    reasons: str = "history",
    stages: Mapping[str, Stage] | None = None,
) -> Algorithm:
    """`estimators` are the classifier and the regressor. `n_rounds`, `rate` and `depth` are defaults.
    `drawn` gives the tree of the round on show.

    `views` must hold "learner", "tree", "arithmetic", "rows" and "history".
    Those named in `working` join the history in that tab.
    """
    shared: Table = {
        "rounds": lambda scene: Number(
            default=1 if is_worked_example(scene) else n_rounds, low=1, high=300, arg="n_estimators"
        ),
        "rate": lambda scene: Number(
            default=1.0 if is_worked_example(scene) else rate,
            low=0.01,
            high=2,
            step=0.01,
            limit=10,
            arg="learning_rate",
        ),
        "depth": lambda scene: Number(
            default=1 if is_worked_example(scene) else depth(scene), low=1, high=8, limit=20, arg="max_depth"
        ),
        **params,
        "model_seed": lambda scene: Number(
            default=0, low=0, high=99, limit=LARGEST_SEED, applies=is_random(scene), arg="random_state"
        ),
    }

    def working_tab(scene: Scene[Booster]) -> None:
        side_by_side(scene, "history", *working, place="-tab")
        st.caption(scene.t("boosting.download"))
        downloads(scene, *drawn(scene), name=f"{name}-round-{rounds.shown(scene)}")

    return Algorithm(
        name=name,
        main="rounds",
        params={**shared, **diagram_params("class")},
        estimator=lambda scene: estimators[not scene.classifies](),
        notice=partial(notice, sentence=sentence),
        views={"boundary": rounds.sum_so_far, "loss": rounds.loss, **views},
        stages={
            "boundary": Stage(SIDE_BY_SIDE, CONTROLS, lambda scene: scene.flat, lead=["boundary"]),
            "predicted": Stage([(1, ["predicted"]), (1, ["loss"])], CONTROLS, _is_wide_regression),
            "tree": Stage(
                [(1, ["tree"]), (1, ["arithmetic"])],
                CONTROLS,
                lead=("tree", "arithmetic"),
                subject=ALL_ROUNDS,
            ),
            "rows": Stage([(1, ["rows"])], CONTROLS),
            "loss": Stage(
                [(1, ["loss"]), (1, ["history"])], CONTROLS, lambda scene: not _is_wide_regression(scene)
            ),
            **(stages or {}),
            "slice": Stage(SIDE_BY_SIDE, CONTROLS, lambda scene: not scene.flat),
        },
        reasons=reasons,
        listing=listing,
        counterpart=counterpart,
        measures=measures or {},
        portrait=portrait,
        examples=(example,),
        more=[*shared, "row"],
        tabs={"working": Panel(working_tab)},
    )
