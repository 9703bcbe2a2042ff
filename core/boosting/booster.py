"""What every booster shares: rounds run in batches, an early stop and its reason, and loss by round."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.trees import settings
from core.trees.ensemble import Ensemble
from core.trees.grove import NODE, Grove, Nodes, trimmed
from core.trees.grow import most_nodes
from core.work import checkpoint

# Why a round was the last, as the kernels report it.
GOES_ON, PERFECT, CHANCE, DIVERGED = range(4)
_REASONS = (None, "perfect", "chance", "diverged")

LARGEST_RATE = 1e6

# Given the first round's index, fills nodes and each kept tree's size; gives (rounds run, why it ended).
Batch = Callable[[int, Nodes, Ints], tuple[int, int]]


class Booster(Ensemble):
    learning_rate: float

    ending_: tuple[int, int]  # of the longest run: the rounds that it took, and why the last was the last

    @property
    def n_rounds_(self) -> int:
        """The rounds whose trees are in the model. Fewer than `n_estimators` after an early stop."""
        return len(self.grove_) // self._trees_per_step()

    @property
    def n_rounds_run_(self) -> int:
        """The rounds that have a `working`: one more than `n_rounds_` if the last was thrown away."""
        return min(self.ending_[0], self.n_estimators)

    @property
    def stop_reason_(self) -> str | None:
        """None, or why no more rounds can follow: "perfect", "chance" or "diverged"."""
        return _REASONS[self.ending_[1]] if self.ending_[0] <= self.n_estimators else None

    @abstractmethod
    def staged_loss(self, rows: Floats, targets: Floats | Ints, values: Sequence[int]) -> Floats:
        """The mean loss after each of the ascending `values` rounds. A classifier takes class indices."""

    def _boost(self, run: Batch) -> None:
        n_rounds = self._n_steps()
        size, per_round = min(self._batch_size(), n_rounds), self._trees_per_step()
        nodes = np.empty(size * per_round * most_nodes(len(self.targets_), self.rules_.max_depth), NODE)
        batches, done, reason = [], 0, GOES_ON
        while done < n_rounds and reason == GOES_ON:
            sizes = np.zeros(min(size, n_rounds - done) * per_round, np.int64)
            ran, reason = run(done, nodes, sizes)
            batches.append((trimmed(nodes, sizes.sum()), sizes[sizes > 0]))
            done += ran
            checkpoint(done / n_rounds)
        self.grove_, self.ending_ = Grove.joined(batches), (done, reason)

    def _round_index(self, index: int) -> int:
        return settings.whole("index", index, 0, self.n_rounds_run_ - 1)


def softmax(scores: Floats) -> Floats:
    """Scores with classes on the first axis, as probabilities with classes on the last."""
    powers = np.ascontiguousarray(scores - scores.max(axis=0))
    np.exp(powers, out=powers)
    total = powers[0].copy()
    for power in powers[1:]:  # one order of addition, whatever the shape, so planes and rows agree exactly
        total += power
    powers /= total
    return np.stack(list(powers), axis=-1)


def of_own_class(scores: Floats, labels: Floats | Ints) -> Floats:
    """(stages, rows): each row's score for its own class, from (classes, stages, rows)."""
    return scores[labels.astype(np.int64), :, np.arange(len(labels))].T
