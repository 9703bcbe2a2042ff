"""The models that One tree and Resample draw, in the place of the page's own forest."""

from collections.abc import Hashable

from core import resampling
from core.arrays import Floats
from core.columns import UNSEEN
from core.data.disturb import Disturbance
from core.data.split import Split
from core.forest import Forest
from core.lazy import cached_property
from core.member import Member, MemberClassifier, MemberRegressor
from ui.engine import sources
from ui.engine.scene import Scene, StandIn
from ui.engine.shared_params import LARGEST_SEED


class OneTree(StandIn[Member]):
    """The chosen tree, which takes the forest's fit."""

    def estimator(self, main: float | None = None) -> Member:
        forest = self.home.estimator(main)
        assert isinstance(forest, Forest)
        return (MemberClassifier if self.classifies else MemberRegressor)(forest, self["member"])

    @cached_property
    def fit_key(self) -> Hashable:
        return self.home.fit_key, "member", self["member"]

    @cached_property
    def full_fit(self) -> Member:
        return self.estimator(self.positions[-1]).within(self.home.full_fit)


class Resampled(StandIn[Forest]):
    """The forest on another sample: newly generated, or drawn from a table's training rows."""

    def __init__(self, home: Scene[Forest], sample: int | None = None) -> None:
        self.sample: int = home["resample"] if sample is None else sample
        self.has_other_rows = not sources.is_generated(home)
        seeds = ["model_seed"]
        if not self.has_other_rows:  # a split seed that equals the data's goes on doing so
            seeds += ["seed", "split"] if home["split"] == home["seed"] else ["seed"]
        super().__init__(home, **{name: (home[name] + self.sample) % LARGEST_SEED for name in seeds})

    @cached_property
    def split_key(self) -> tuple[Hashable, Disturbance]:
        sides_key, disturbance = self.but().split_key
        return (sides_key, "redrawn", self.sample) if self.has_other_rows else sides_key, disturbance

    @cached_property
    def split(self) -> Split:
        if not self.has_other_rows:
            return self.but().split
        return self.remember(self.split_key, lambda: resampling.redrawn(self.home.split, self.sample))

    @cached_property
    def query_row(self) -> Floats:
        """The page's own query. Another sample may number the categories differently, or lack one."""
        row = self.home.query_row.copy()
        for feature, names in enumerate(self.home.split.columns.categories):
            if names and row[feature] in range(len(names)):
                name, here = names[int(row[feature])], self.split.columns.categories[feature]
                row[feature] = here.index(name) if name in here else UNSEEN
        return row


def forest_of(scene: Scene[Forest]) -> Scene[Forest]:
    """The forest on screen, or the one that the tree on screen belongs to."""
    return shown if isinstance(shown := scene.shown, Resampled) else scene
