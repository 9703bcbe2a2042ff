"""For a slide: each neighbour's vote, distance and weight, and nothing else."""

from core.knn import KNN
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, cell, table
from ui.engine.scene import Scene
from ui.engine.text import fixed, number
from ui.views.results import class_cell


def view(scene: Scene[KNN]) -> Picture:
    t, dataset, near = scene.t, scene.split.dataset, scene.model.neighbours(scene.query_row)
    targets = dataset.target[scene.split.train[near.rows]]
    body = [
        [
            class_cell(scene, target) if scene.classifies else number(target),
            fixed(distance, 2),
            cell(f"{weight:.0%}", bar=weight),
        ]
        for target, distance, weight in zip(targets, near.distances, near.weights.tolist(), strict=True)
    ]
    first = t("table.vote") if scene.classifies else scene.named(dataset.target_name)
    head = [first, t("table.distance"), t("table.weight")]
    return card(t("table.title", count=len(body)), table(head, body))
