"""Random forests: trees grown apart on bootstrap samples, then a vote or a mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from threading import get_ident
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import r2_score

from core.arrays import Bytes, Floats, Floats2D, Ints, Ints2D
from core.kernels import kernel, part
from core.model import Classifier, Plane, Regressor, Table
from core.trees import settings
from core.trees.cart import Cart
from core.trees.compiled import at, subseed, uniform
from core.trees.ensemble import Ensemble
from core.trees.grove import NODE, Grove, Nodes, trimmed
from core.trees.grow import Bench, grow, most_nodes, new_bench
from core.trees.growth import Sample
from core.trees.presort import Presorted, presort
from core.trees.scan import GINI, SQUARED_ERROR, Rules
from core.work import THREADS, checkpoint, in_parallel, stop_flag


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
        sums = self.grove_.sums(rows, self._nothing(), values)
        sums /= np.minimum(values, len(self.grove_))[:, None]
        return self._shaped(np.stack(list(sums), axis=-1))

    def answer_plane(self, plane: Plane) -> Floats:
        sums = self.grove_.plane_sums(plane, self._nothing())
        sums /= len(self.grove_)
        return self._shaped(np.stack(list(sums), axis=-1))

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
        return self.grove_.nodes["output" if self.rules_.n_classes else "value"][self.grove_.leaves(rows)]

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the fall in impurity, averaged over the trees that have any."""
        totals: Floats = self.gains_[: len(self.grove_)].sum(axis=0)
        return totals / totals.sum() if totals.any() else totals

    def out_of_bag(self) -> OutOfBag:
        sums, n_trees = (
            np.zeros((len(self.targets_), len(self._nothing()))),
            np.zeros(len(self.targets_), np.int64),
        )
        step = self._batch_size()
        for first in range(0, len(self.grove_), step):
            checkpoint()
            leaves = self.grove_.trees(first, first + step).leaves(self.data_.rows)
            _add_out_of_bag(self.grove_.nodes, leaves, self.seed_, first, sums, n_trees)
        rows = np.flatnonzero(n_trees)
        answers, truth = self._shaped(sums[rows] / n_trees[rows, None]), self.targets_[rows]
        if self.rules_.n_classes:
            score = float(np.mean(answers.argmax(axis=1) == truth)) if len(rows) else None
        else:
            score = float(r2_score(truth, answers)) if len(rows) > 1 else None
        return OutOfBag(rows, n_trees[rows], answers, score)

    def _grow(self, rows: Floats, targets: Floats, criterion: int, n_classes: int) -> Self:
        n_trees = self._n_steps()
        per_split = settings.one_of("features_per", self.features_per, "split", "tree") == "split"
        self.max_features_ = _feature_count(self.max_features, rows.shape[1])
        self.rules_ = Rules(
            criterion,
            n_classes,
            settings.depth_limit(self.max_depth),
            settings.whole("min_samples_leaf", self.min_samples_leaf, 1),
            # Drawing even all of them breaks ties at random, so no column gains importance by coming first.
            self.max_features_,
        )
        self.seed_, self.targets_ = settings.seed_of(self.random_state), targets
        self.data_ = presort(rows, self.columns_.sizes)
        self.gains_ = np.zeros((n_trees, rows.shape[1]))
        size = min(self._batch_size(), -(-n_trees // THREADS))
        n_lines = rows.shape[1] if per_split else self.max_features_
        benches: dict[int, Bench] = {}  # one per thread: fresh memory is slow to touch

        def batch(first: int) -> tuple[Nodes, Ints]:
            checkpoint(first / n_trees)
            if get_ident() not in benches:
                benches[get_ident()] = new_bench(len(rows), n_lines, self.rules_)
            bench, sizes = benches[get_ident()], np.zeros(min(size, n_trees - first), np.int64)
            nodes = np.empty(len(sizes) * len(bench.drafts), NODE)
            given = self.data_, targets, self.rules_, self.seed_
            used = _grow_trees(*given, first, bench, nodes, sizes, self.gains_, stop_flag())
            return trimmed(nodes, used), sizes

        batches = in_parallel(batch, range(0, n_trees, size))
        checkpoint(1.0)
        self.grove_ = Grove.joined(batches)
        return self

    def _draws(self, index: int) -> tuple[Floats, Ints, int]:
        index = settings.whole("index", index, 0, len(self.grove_) - 1)
        n_rows, n_columns = self.data_.rows.shape
        counts = np.empty(n_rows)
        features = np.empty(self.max_features_ if self.features_per == "tree" else n_columns, np.int64)
        return counts, features, _draw(self.seed_, index, n_columns, counts, features)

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
        return self._grow(rows, settings.checked_targets(targets), SQUARED_ERROR, 0)


def _feature_count(max_features: int | float | str | None, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if isinstance(max_features, str):
        rule = settings.one_of("max_features", max_features, "sqrt", "log2")
        return max(int(np.sqrt(n_columns) if rule == "sqrt" else np.log2(n_columns)), 1)
    if isinstance(max_features, Integral):
        return min(settings.whole("max_features", max_features, 1), n_columns)
    return max(int(settings.number("max_features", max_features, 1e-9, 1.0) * n_columns), 1)


@part
def _bootstrap(seed: int, tree: int, counts: Floats) -> None:
    """Draw n rows from n, with replacement."""
    stream = subseed(seed, 3 * tree)
    for row in range(len(counts)):
        counts[row] = 0
    for draw in range(len(counts)):
        counts[at(int(uniform(stream, draw) * len(counts)))] += 1


@kernel
def _draw(seed: int, tree: int, n_columns: int, counts: Floats, features: Ints) -> int:
    """Fill in one tree's sample and features, and give the seed for its splits."""
    _bootstrap(seed, tree, counts)
    stream, taken = subseed(seed, 3 * tree + 1), 0
    for column in range(n_columns):
        if uniform(stream, column) * (n_columns - column) < len(features) - taken:
            features[taken] = column
            taken += 1
    return subseed(seed, 3 * tree + 2)


@kernel
def _grow_trees(
    data: Presorted,
    targets: Floats,
    rules: Rules,
    seed: int,
    first: int,
    bench: Bench,
    nodes: Nodes,
    sizes: Ints,
    gains: Floats2D,
    stop: Bytes,
) -> int:
    counts, used = np.empty(len(targets)), 0
    for tree in range(first, first + len(sizes)):
        split_seed = _draw(seed, tree, gains.shape[1], counts, bench.features)
        size = grow(data, targets, counts, rules, split_seed, bench, nodes[used:], stop)
        all_gain = 0.0
        for index in range(size):
            node, gain = nodes[used + index], max(bench.drafts[bench.queue[index]].gain, 0.0)
            gains[tree, node.feature] += gain
            all_gain += gain
            if rules.n_classes:
                node.output, node.value = int(node.value), 1.0
        if all_gain > 0:
            for feature in range(gains.shape[1]):
                gains[tree, feature] /= all_gain
        sizes[tree - first] = size
        used += size
    return used


@kernel
def _add_out_of_bag(
    nodes: Nodes, leaves: Ints2D, seed: int, first: int, sums: Floats2D, n_trees: Ints
) -> None:
    counts = np.empty(len(sums))
    for tree in range(len(leaves)):
        _bootstrap(seed, first + tree, counts)
        for row in range(len(sums)):
            if not counts[row]:
                leaf = nodes[leaves[tree, row]]
                sums[row, leaf.output] += leaf.value
                n_trees[row] += 1
