"""The random forest: T trees, each grown on a bootstrap sample and on p of the m features, then a vote.

P(class k | x) = (trees that answer k) / T          for values, the mean of the T answers
"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import r2_score

from core import parameters
from core.arrays import Floats, Floats2D, Ints, Ints2D
from core.cart import grow_tree
from core.fast.draws import subseed, uniform
from core.fast.grower import Grower, keep, most_nodes, new_grower, take_batch
from core.fast.integers import unsigned
from core.fast.packed_trees import Nodes, PackedTrees
from core.fast.presort import presort
from core.fast.split_scan import GINI, SQUARED_ERROR, Rules
from core.kernels import kernel, part
from core.model import Classifier, Plane, Regressor, Table
from core.trees.cart_model import Cart
from core.trees.ensemble import Ensemble
from core.trees.sample import Sample, checked_targets
from core.work import THREADS, checkpoint, in_parallel


class Run(NamedTuple):
    y: Floats  # class numbers, or values
    seed: int
    gains: Floats2D  # (trees, features), filled in as they grow


@kernel
def random_forest(grower: Grower, trees: Ints, run: Run) -> None:
    """Grow the trees with these numbers. A tree's draws depend on the seed and its own number alone."""
    (y, seed, gains), (n, m) = run, grower.data.rows.shape
    # 1. The trees are independent, so they can grow side by side
    for t in trees:
        # 2. Draw n rows with replacement
        times_drawn = bootstrap(n, seed, t)
        # 3. Draw p of the m features: for the whole tree, or afresh at each split
        split_seed = draw_features(grower.features, m, seed, t)
        # 4. Grow an unpruned tree on that sample
        tree = grow_tree(grower, y, times_drawn, split_seed)
        note_importance(grower, tree, gains[t])
        keep(grower, tree, 1.0, 0)


def vote(totals: Floats, T: int | Ints) -> Floats:
    """`totals` has a line for each class's votes, or one for the sum of the values. Classes come out last."""
    # 5. Each tree has one vote
    return np.stack([total / T for total in totals], axis=-1)


@kernel
def bootstrap(n: int, seed: int, t: int) -> Floats:
    """How many times tree t draws each of the n rows."""
    stream, times_drawn = subseed(seed, 3 * t), np.zeros(n)
    for draw in range(n):
        times_drawn[unsigned(uniform(stream, draw) * n)] += 1
    return times_drawn


@kernel
def draw_features(features: Ints, m: int, seed: int, t: int) -> int:
    """Fill `features` with as many of the m columns, ascending. Give the seed for each split's own draw."""
    stream, taken = subseed(seed, 3 * t + 1), 0
    for column in range(m):
        if uniform(stream, column) * (m - column) < len(features) - taken:
            features[taken] = column
            taken += 1
    return subseed(seed, 3 * t + 2)


@part
def note_importance(grower: Grower, tree: Nodes, shares: Floats) -> None:
    """Write each feature's share of the impurity that the newest tree removes."""
    total = 0.0
    for index in range(len(tree)):
        gain = max(grower.drafts[grower.queue[index]].gain, 0.0)
        shares[tree[index].feature] += gain
        total += gain
    if total > 0:
        for feature in range(len(shares)):
            shares[feature] /= total


@dataclass(frozen=True)
class OutOfBag:
    """Each training row answered by the trees that never drew it."""

    rows: Ints  # the rows that at least one tree left out
    n_trees: Ints  # how many did, for each of them
    answers: Floats
    score: float | None  # accuracy or R² over those rows; None if they are too few to have one


class Forest(Ensemble):
    max_features: int | float | str | None
    min_samples_leaf: int
    features_per: str
    random_state: int | None

    max_features_: int
    gains_: Floats  # (trees, features): each feature's share of the impurity that a tree removes

    def staged_answers(self, rows: Floats, values: Sequence[int]) -> Floats:
        totals = self.trees_.sums(rows, self._nothing(), values)
        return self._shaped(vote(totals, np.minimum(values, len(self.trees_))[:, None]))

    def answer_plane(self, plane: Plane) -> Floats:
        return self._shaped(vote(self.trees_.plane_sums(plane, self._nothing()), len(self.trees_)))

    def member(self, index: int) -> Cart:
        """One tree as a model, with its class counts and its `working`."""
        counts, features, seed = self._draws(index)
        sample = Sample(self.data_, self.targets_, counts, self.rules_, features, seed)
        return self._learner(sample, sample.grow().tree)

    def bootstrap_counts(self, index: int) -> Ints:
        """How many times one tree drew each training row."""
        return self._draws(index)[0].astype(np.int64)

    def member_features(self, index: int) -> Ints:
        """The columns that one tree may use: all of them, unless features are drawn per tree."""
        return self._draws(index)[1]

    def votes(self, rows: Floats) -> Ints | Floats:
        """(trees, rows): each tree's class index, or its value, for encoded rows."""
        return self.trees_.nodes["output" if self.rules_.n_classes else "value"][self.trees_.leaves(rows)]

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the fall in impurity, averaged over the trees that have any."""
        totals: Floats = self.gains_[: len(self.trees_)].sum(axis=0)
        return totals / totals.sum() if totals.any() else totals

    def out_of_bag(self) -> OutOfBag:
        sums, n_trees = (
            np.zeros((len(self.targets_), len(self._nothing()))),
            np.zeros(len(self.targets_), np.int64),
        )
        step = self._batch_size()
        for first in range(0, len(self.trees_), step):
            checkpoint()
            leaves = self.trees_.between(first, first + step).leaves(self.data_.rows)
            _add_out_of_bag(self.trees_.nodes, leaves, self.seed_, first, sums, n_trees)
        rows = np.flatnonzero(n_trees)
        answers, truth = self._shaped(sums[rows] / n_trees[rows, None]), self.targets_[rows]
        if self.rules_.n_classes:
            score = float(np.mean(answers.argmax(axis=1) == truth)) if len(rows) else None
        else:
            score = float(r2_score(truth, answers)) if len(rows) > 1 else None
        return OutOfBag(rows, n_trees[rows], answers, score)

    def _grow(self, rows: Floats, targets: Floats, criterion: int, n_classes: int) -> Self:
        n_trees = self._n_steps()
        per_split = parameters.one_of("features_per", self.features_per, "split", "tree") == "split"
        self.max_features_ = _feature_count(self.max_features, rows.shape[1])
        self.rules_ = Rules(
            criterion,
            n_classes,
            parameters.depth_limit(self.max_depth),
            parameters.whole("min_samples_leaf", self.min_samples_leaf, 1),
            # Drawing even all of them breaks ties at random, so no column gains importance by coming first.
            self.max_features_,
        )
        self.seed_, self.targets_ = parameters.seed_of(self.random_state), targets
        self.data_ = presort(rows, self.columns_.sizes)
        self.gains_ = np.zeros((n_trees, rows.shape[1]))
        size = min(self._batch_size(), -(-n_trees // THREADS))
        n_lines = rows.shape[1] if per_split else self.max_features_

        def batch(first: int) -> tuple[Nodes, Ints]:
            checkpoint(first / n_trees)
            trees = np.arange(first, min(first + size, n_trees))
            grower = new_grower(self.data_, self.rules_, n_lines, len(trees))
            random_forest(grower, trees, Run(targets, self.seed_, self.gains_))
            return take_batch(grower, len(trees))

        batches = in_parallel(batch, range(0, n_trees, size))
        checkpoint(1.0)
        self.trees_ = PackedTrees.joined(batches)
        return self

    def _draws(self, index: int) -> tuple[Floats, Ints, int]:
        index = parameters.whole("index", index, 0, len(self.trees_) - 1)
        n_rows, n_columns = self.data_.rows.shape
        features = np.empty(self.max_features_ if self.features_per == "tree" else n_columns, np.int64)
        split_seed = draw_features(features, n_columns, self.seed_, index)
        return bootstrap(n_rows, self.seed_, index), features, split_seed

    def _nodes_per_step(self, n_rows: int, depth: int, n_outputs: int) -> int:
        distinct = min(int(0.65 * n_rows) + 50, n_rows)  # a bootstrap sample holds about 63.2% of the rows
        return most_nodes(-(-distinct // self.min_samples_leaf), depth)

    def _nothing(self) -> Floats:
        return np.zeros(max(self.rules_.n_classes, 1))

    def _shaped(self, answers: Floats) -> Floats:
        return answers if self.rules_.n_classes else answers[..., 0]


class ForestClassifier(Classifier, Forest):
    """Each tree casts one vote, and a class's probability is its share of the votes."""

    def __init__(
        self,
        n_estimators: int = 100,
        max_features: int | float | str | None = "sqrt",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        features_per: str = "split",
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.features_per = features_per
        self.random_state = random_state

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, labels = self._training_set(X, y)
        return self._grow(rows, labels.astype(np.float64), GINI, len(self.classes_))


class ForestRegressor(Regressor, Forest):
    """The mean of the trees' answers."""

    def __init__(
        self,
        n_estimators: int = 100,
        max_features: int | float | str | None = 1.0,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        features_per: str = "split",
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.features_per = features_per
        self.random_state = random_state

    def fit(self, X: Table, y: ArrayLike) -> Self:
        rows, targets = self._training_set(X, y)
        return self._grow(rows, checked_targets(targets), SQUARED_ERROR, 0)


def _feature_count(max_features: int | float | str | None, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if isinstance(max_features, str):
        rule = parameters.one_of("max_features", max_features, "sqrt", "log2")
        return max(int(np.sqrt(n_columns) if rule == "sqrt" else np.log2(n_columns)), 1)
    if isinstance(max_features, Integral):
        return min(parameters.whole("max_features", max_features, 1), n_columns)
    return max(int(parameters.number("max_features", max_features, 1e-9, 1.0) * n_columns), 1)


@kernel
def _add_out_of_bag(
    nodes: Nodes, leaves: Ints2D, seed: int, first: int, sums: Floats2D, n_trees: Ints
) -> None:
    for tree in range(len(leaves)):
        counts = bootstrap(len(sums), seed, first + tree)
        for row in range(len(sums)):
            if not counts[row]:
                leaf = nodes[leaves[tree, row]]
                sums[row, leaf.output] += leaf.value
                n_trees[row] += 1
