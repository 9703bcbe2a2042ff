"""What the page's parameters and views all ask about the data and the fit."""

import numpy as np

from core import LogisticRegression
from core.arrays import Ints
from core.problem import Problem
from ui.engine.digits import Style
from ui.engine.figures.plot import span_of
from ui.engine.scene import Scene

REWIND = {"step": "0"}
STEPS_TO_FRAME = 4  # where there is no maximum, the likelihood surface frames this many Newton steps

figure = Style(decimal=(0.01, 1e6))  # four decimals, or four digits of a value that those would lose
brief = Style(digits=2, places=2, decimal=(0.1, 1e6))  # where the operands of a worked sum start
chance = Style(digits=3, places=3, decimal=(0.01, 2))
ODDS = Style(digits=3, places=2, decimal=(1, 10), whole_below=1e4)


def trained_classes(scene: Scene[LogisticRegression]) -> Ints:
    if not scene.classifies:
        return np.empty(0, np.int64)
    return np.flatnonzero(np.bincount(scene.split.dataset.target[scene.split.train]))


def require_classes(scene: Scene[LogisticRegression]) -> None:
    if not scene.classifies:
        raise Problem("logistic_needs_classes", "Logistic regression predicts classes, not numbers.")


def two_classes(scene: Scene[LogisticRegression]) -> bool:
    return len(trained_classes(scene)) == 2


def positive(scene: Scene[LogisticRegression]) -> int:
    """The class that y = 1 stands for: the second of two, or the chosen one of more."""
    return int(scene["class"]) if scene.param("class").applies else int(trained_classes(scene)[-1])


def place(scene: Scene[LogisticRegression]) -> int:
    """Where `positive` is among the model's classes."""
    return int(trained_classes(scene).searchsorted(positive(scene)))


def along_x(scene: Scene[LogisticRegression]) -> bool:
    return scene.n_features == 1 and not scene.split.columns.sizes.any()


def two_coefficients(scene: Scene[LogisticRegression]) -> bool:
    """Whether a0 and a1 are the whole model."""
    return along_x(scene) and scene["degree"] == 1 and two_classes(scene)


def newton_fit(scene: Scene[LogisticRegression]) -> LogisticRegression:
    """The same problem by Newton's method from zero, which every solver, start and threshold can share."""
    model: LogisticRegression = scene.but(solver=None, step=None, a0=None, a1=None, threshold=None).full_fit
    return model


def is_estimate(scene: Scene[LogisticRegression]) -> bool:
    """Whether the model on show is at the maximum."""
    return scene.model.path_.levelled_off and not newton_fit(scene).separable_


def coefficient_box(scene: Scene[LogisticRegression]) -> tuple[float, float, float, float]:
    """Ranges of a0 and a1 that hold both zero and the maximum, with room around them."""

    def compute() -> tuple[float, float, float, float]:
        model = LogisticRegression(standardize=True)  # the same maximum, whatever the units
        scene.split.fit(model)
        a0, a1 = (model.at(STEPS_TO_FRAME) if model.separable_ else model).path_.coefficients[-1, 0]
        x = model.embedding_.filled(model.embedding_.training_rows)
        reach1 = max(abs(a1), 1 / (x.std() or 1))
        reach0 = max(abs(a0), 2, reach1 * abs(x.mean()))
        return *span_of([0, a0 - reach0, a0 + reach0], 0.15), *span_of([0, a1 - reach1, a1 + reach1], 0.15)

    return scene.remember((scene.split_key, "coefficient box"), compute)


def term_names(scene: Scene[LogisticRegression]) -> list[str]:
    """The features that a1, a2, … multiply. Brackets keep a category's "=" apart from the equation's."""
    features = scene.model.features_
    one_hot = {index for index, (_, code) in enumerate(features.unexpanded) if code is not None}
    return [
        f"[{name}]" if index in one_hot else name for index, name in enumerate(features.names(scene.named))
    ]
