"""The model that "Why the sigmoid" draws, in the place of the page's own."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from core import LogisticRegression
from core.data.dataset import Dataset
from core.data.disturb import Disturbance
from core.data.split import Split
from core.lazy import cached_property
from pages.logistic import fit, why
from ui.engine import sources
from ui.engine.page import Subject
from ui.engine.scene import Scene, StandIn
from ui.engine.shared_params import VISITOR

OUTLIER = ("outlier", "outlier_y", "copies")


class OneFeature(StandIn[LogisticRegression]):
    """The plain sigmoid of one feature, fitted to the training rows and the outliers. It has no test rows."""

    has_other_rows = True

    def __init__(self, home: Scene[LogisticRegression]) -> None:
        kept = (*VISITOR, "data", *sources.SETTINGS.get(home["data"], ()))
        dropped = dict.fromkeys(name for name in home.query if name not in kept)
        own = {"features": 0, "test": 0, "step": LogisticRegression().max_iter}
        super().__init__(home, **{**dropped, **own})

    @cached_property
    def source(self) -> Dataset:
        home = self.home
        x, labels, _ = why.with_outlier(home)
        features = pd.DataFrame({home.split.columns.names[why.sample(home).feature]: x})
        first, names = fit.trained_classes(home)[0], home.source.classes
        classes = (names[first] if fit.two_classes(home) else home.t("rest"), names[fit.positive(home)])
        return Dataset(features, labels.astype(np.int64), home.source.target_name, classes)

    @cached_property
    def columns_key(self) -> Hashable:
        home = self.home
        return home.split_key, why.sample(home).feature, fit.positive(home), *(home[name] for name in OUTLIER)

    @cached_property
    def split_key(self) -> tuple[Hashable, Disturbance]:
        return self.columns_key, self.home.disturbance

    @cached_property
    def split(self) -> Split:
        rows = np.arange(len(self.source.target))
        return Split.of(self.source, rows, rows[:0])

    def estimator(self, main: float | None = None) -> LogisticRegression:
        return LogisticRegression(max_iter=int(self["step"] if main is None else main))


SIGMOID = Subject(
    name=lambda scene: scene.t("shown.sigmoid"),
    scene=OneFeature,
    made_from=("x", "class", *OUTLIER),
    uses_estimator=False,
)
