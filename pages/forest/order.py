"""Why bagging trains in parallel and boosting in sequence: what each tree has to wait for."""

import numpy as np

from core import GBDTClassifier, GBDTRegressor
from core.arrays import Floats
from core.forest import Forest
from ui.engine.figures import Picture
from ui.engine.figures.graph import Node, graph
from ui.engine.figures.palette import QUERY, TIE
from ui.engine.memory import reserve
from ui.engine.scene import Scene
from ui.engine.text import number

TREES = 4


def _data(scene: Scene[Forest]) -> Node:
    return Node("data", [scene.t("order.data", rows=len(scene.split.train))], TIE, 0.2, shape="solid")


def parallel(scene: Scene[Forest]) -> Picture:
    t, nodes = scene.t, [_data(scene)]
    for index in range(TREES):
        distinct = np.count_nonzero(scene.full_fit.bootstrap_counts(index))
        lines = [t("order.tree", number=index + 1, step=1), t("order.distinct", rows=distinct)]
        nodes.append(Node(f"tree{index}", lines, QUERY, 0.4, "data", t("order.draw")))
    return graph(t("order.parallel", count=TREES), nodes, picks={})


def sequence(scene: Scene[Forest]) -> Picture:
    """The first rounds of GBDT on the same rows."""

    def losses() -> Floats:
        model = (GBDTClassifier if scene.classifies else GBDTRegressor)(TREES, learning_rate=0.5)
        with reserve(model, scene.split):
            scene.split.fit(model)
        return model.staged_loss(model.data_.rows, model.targets_, range(1, TREES + 1))

    t, nodes = scene.t, [_data(scene)]
    for index, loss in enumerate(scene.remember((scene.split_key, "first rounds"), losses)):
        lines = [t("order.tree", number=index + 1, step=index + 1), t("order.loss", loss=number(loss, 3))]
        edge = t("order.residuals") if index else ""
        nodes.append(Node(f"tree{index}", lines, QUERY, 0.4, nodes[-1].id, edge))
    return graph(t("order.sequence", count=TREES), nodes, picks={})
