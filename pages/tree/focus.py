"""Which tree the page draws, and the node, feature and threshold that the visitor is looking into."""

import math

import numpy as np

from core.arrays import Floats, Ints
from core.lazy import cached_property
from core.trees.partial import PartialTree
from core.trees.single import SingleTree
from core.trees.structure import LEAF, Tree
from core.trees.working import Candidates, Working
from ui.engine.digits import settled
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.views.tree_diagram import Wording

ALGORITHMS = ("cart", "id3", "c45")


def algorithm_of(scene: Scene[SingleTree]) -> str:
    """ID3 and C4.5 predict classes only, so CART stands in for them on a numeric target."""
    return str(scene["algorithm"]) if scene.classifies else "cart"


def algorithm_name(scene: Scene[SingleTree]) -> str:
    return scene.t(f"param.algorithm.{algorithm_of(scene)}")


def all_categories(scene: Scene[SingleTree]) -> bool:
    return all(scene.split.columns.categories)


def whole_model(scene: Scene[SingleTree]) -> SingleTree:
    """The finished tree's model, even while only its first splits are drawn."""
    return scene.model.whole_ if isinstance(scene.model, PartialTree) else scene.model


def count_splits(tree: Tree) -> int:
    return int(np.count_nonzero(tree.kind != LEAF))


class Focus:
    """`node` is the one that was clicked; otherwise the root, or the newest split of a growing tree."""

    def __init__(self, scene: Scene[SingleTree]) -> None:
        self.scene, self.model = scene, whole_model(scene)
        self.tree: Tree = scene.model.tree_
        self.wording = Wording(scene, self.model.tree_)
        newest = np.flatnonzero(self.tree.kind != LEAF)[-1:].tolist() if scene["view"] == "grow" else []
        self.node: int = next(node for node in (*scene["node"][:1], *newest, 0) if node < self.tree.n_nodes)
        node, feature, threshold = scene["trial"] or (None, None, math.nan)
        picked = node == self.node and feature in range(scene.n_features)
        self._picked = int(feature or 0) if picked else None
        self.tried: float = threshold if picked else math.nan  # the visitor's own threshold, or category

    @cached_property
    def working(self) -> Working:
        key = (self.scene.fit_key, self.scene["depth"], "working", self.node)
        return self.scene.remember(key, lambda: self.model.working(self.node))

    def settled(self, amount: float) -> float:
        """An impurity or a gain at this node, or 0 if it is only what rounding left."""
        return settled(amount, 1 if self.scene.classifies else self.working.impurity)

    @property
    def best_feature(self) -> int | None:
        return next(iter(self.working.tied_features), None)

    @cached_property
    def feature(self) -> int:
        return (self.best_feature or 0) if self._picked is None else self._picked

    @property
    def candidates(self) -> Candidates:
        return self.working.features[self.feature]

    def name(self, feature: int) -> str:
        return self.wording.clipped(self.scene.feature_name(feature))

    @property
    def is_numeric(self) -> bool:
        return not self.scene.split.columns.categories[self.feature]

    @cached_property
    def places(self) -> Ints:
        """The two-way `candidates` on offer: each threshold once, with missing values on the better side."""
        if not self.working.features:
            return np.arange(0)
        own = self.candidates
        places = np.arange(len(own.gains))
        if own.missing_left.any():
            order = np.lexsort((-own.gains * ~own.tied, ~own.tied, ~own.allowed))
            places = order[np.unique(own.thresholds[order], return_index=True)[1]]
        return places[np.isfinite(own.thresholds[places])]

    @cached_property
    def gaps(self) -> tuple[Floats, Floats]:
        """The node's values just below and just above each threshold. Any cut between them does the same."""
        values = np.unique(self.scene.split.rows[self.scene.split.train[self.working.rows], self.feature])
        values = values[~np.isnan(values)]
        above = values.searchsorted(self.candidates.thresholds, "right").clip(1, len(values) - 1)
        return values[above - 1], values[above]

    @cached_property
    def trial(self) -> int | None:
        """Which of `candidates` the visitor is trying, if any."""
        if math.isnan(self.tried) or not len(self.places):
            return None
        starts = self.gaps[0] if self.is_numeric else self.candidates.thresholds
        return int(self.places[max(int(starts[self.places].searchsorted(self.tried, "right")) - 1, 0)])

    @property
    def worked(self) -> int | None:
        return self.candidates.best if self.trial is None else self.trial

    @cached_property
    def cut(self) -> tuple[float, float] | None:
        """Where the threshold's handle stands, and the gain there."""
        if not len(self.places) or not self.is_numeric:
            return None
        own = self.candidates
        index = self.places[own.tied[self.places].argmax()] if self.trial is None else self.trial
        inside = self.trial is not None and self.gaps[0][index] <= self.tried < self.gaps[1][index]
        return self.tried if inside else float(own.thresholds[index]), float(own.gains[index])

    def pick(self, feature: int, threshold: float = math.nan) -> dict[str, str | None]:
        return {"trial": write((self.node, feature, float(threshold)))}
