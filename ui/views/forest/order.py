"""Why bagging trains in parallel and boosting in sequence: what each tree has to wait for."""

import numpy as np

from core import GBDTClassifier, GBDTRegressor
from core.arrays import Floats
from ui.figures.graph import Node, graph
from ui.figures.palette import QUERY, TIE
from ui.memory import reserve
from ui.page import Picture
from ui.scene import Scene
from ui.text import number

TREES = 4


def _data(scene: Scene) -> Node:
    return Node("data", [scene.t("order.data", rows=len(scene.split.train))], TIE, 0.2, shape="solid")


def parallel(scene: Scene) -> Picture:
    t, nodes = scene.t, [_data(scene)]
    for index in range(TREES):
        distinct = np.count_nonzero(scene.longest.bootstrap_counts(index))
        lines = [t("order.tree", number=index + 1, step=1), t("order.distinct", rows=distinct)]
        nodes.append(Node(f"tree{index}", lines, QUERY, 0.4, "data", t("order.draw")))
    return graph(t("order.parallel", count=TREES), nodes, picks={})


def sequence(scene: Scene) -> Picture:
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
