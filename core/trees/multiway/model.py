"""What the ID3 and C4.5 estimators have in common."""

import numpy as np
from sklearn.utils.validation import check_is_fitted

from core.fast.gain_scan import TOLERANCE
from core.fast.routing import NO_TEST
from core.model import Classifier
from core.parameters import depth_limit
from core.trees.multiway.growth import Splitter, Tests
from core.trees.multiway.layout import Layout, max_nodes
from core.trees.multiway.working import candidates, statistics
from core.trees.single import SingleTree
from core.trees.working import Outcome, Pruning, Working


class MultiwayTree(SingleTree, Classifier):
    _by_ratio = False
    _splitter: Splitter
    _tests: Tests
    _layout: Layout

    def working(self, node: int) -> Working:
        check_is_fitted(self)
        splitter, tests, layout, tree = self._splitter, self._tests, self._layout, self._layout.tree
        path = [
            (int(layout.test[tree.parents[step]]), step - int(tree.first_child[tree.parents[step]]))
            for step in tree.lineage(node)[1:]
        ]
        source = layout.slot[node] if layout.test[node] == NO_TEST else layout.test[node]
        if source != NO_TEST:
            grown_path = tests.path(int(tests.parent[source]), int(tests.branch[source]))
        else:
            grown_path = tests.path(*path[-1]) if path else []
        cases = splitter.cases_along(tests, grown_path)
        present = cases if path == grown_path else splitter.cases_along(tests, path)
        same_cases = np.array_equal(cases.rows, present.rows) and np.allclose(cases.weights, present.weights)
        labels = splitter.table.labels[cases.rows]
        counts = np.bincount(labels, cases.weights, len(self.classes_)).astype(float)
        features, average_gain, winners = [], None, []
        if len(cases.rows):
            scores, verdict = splitter.judge(cases)
            features = [candidates(splitter, cases, scores, verdict, j) for j in range(self.n_features_in_)]
            average_gain, winners = verdict.average_gain, verdict.winners().tolist()

        outcome: Outcome
        if layout.test[node] != NO_TEST and len(path) < depth_limit(self.max_depth):
            outcome = "split"
        elif not len(cases.rows):
            outcome = "empty"
        elif counts.sum() - counts.max() <= TOLERANCE:
            outcome = "pure"
        elif counts.sum() < 2 * splitter.min_cases - TOLERANCE:
            outcome = "too_few_cases"
        elif len(grown_path) >= depth_limit(self.max_depth):
            outcome = "max_depth"
        else:
            outcome = "no_test" if source == NO_TEST else "collapsed"
        pruning = self._pruning(node)
        if pruning and pruning.last and outcome != "split":
            outcome = "pruned"
        return Working(
            outcome=outcome,
            rows=cases.rows,
            criterion="entropy",
            own=statistics(counts),
            features=features,
            tied_features=winners,
            chosen=(winners[0], features[winners[0]].best or 0) if outcome == "split" else None,
            by_ratio=self._by_ratio,
            average_gain=average_gain,
            grown_on_other_rows=not same_cases,
            pruning=pruning,
        )

    def fit_bytes(self, n_rows: int, n_columns: int, n_outputs: int, n_categories: int) -> int:
        # A cell has its value, code, level, sort key and gain. A row has its test, and its place in the
        # divisions that are alive at once.
        growing = (n_rows + 10) * (80 * n_columns + 600 + 32 * n_rows.bit_length())
        return 100_000 + growing + max_nodes(n_rows, n_outputs) * (100 + 40 * n_outputs)

    def _pruning(self, node: int) -> Pruning | None:
        return None
