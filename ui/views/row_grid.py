"""A classifier's mistakes where no plane can show them: the scored rows in a grid, class by class."""

import numpy as np

from core.scoring import Scores
from ui.engine.figures import marks
from ui.engine.figures.marks import Box, Mark
from ui.engine.figures.palette import class_colour, class_shape
from ui.engine.scene import Scene


def row_grid(scene: Scene, sides: tuple[Scores, Scores], position: int) -> tuple[Box, list[Mark]]:
    """The test rows, or else the training rows. A row's place does not depend on the model, so two models'
    mistakes can be matched by eye."""
    held_out = bool(len(scene.split.test))
    side = sides[held_out]
    truth = scene.split.dataset.target[side.kept]
    across = int(np.ceil(np.sqrt(len(truth) * 4 / 3)))
    down, x = np.divmod(np.argsort(np.argsort(truth, kind="stable")), across)
    size, wrong = min(130 / across, 12), side.predictions[position] != truth
    layers = [
        marks.points(
            x[truth == label],
            -down[truth == label],
            class_colour(label),
            shape=class_shape(label),
            size=size,
            hollow=held_out,
        )
        for label in np.unique(truth)
    ]
    crosses = marks.crosses(x[wrong], -down[wrong], size)
    return (-1, across, -int(down.max()) - 1, 1), [*layers, crosses]
