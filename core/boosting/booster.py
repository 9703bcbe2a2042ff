"""What every booster shares: rounds run in batches, an early stop and its reason, and loss by round."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from core import parameters
from core.arrays import Floats, Ints
from core.fast.grower import Grower, new_grower, take_batch
from core.fast.packed_trees import PackedTrees
from core.trees.ensemble import Ensemble
from core.work import checkpoint

# Why a round was the last, as the kernels report it.
GOES_ON, PERFECT, CHANCE, DIVERGED = range(4)
_REASONS = (None, "perfect", "chance", "diverged")

LARGEST_RATE = 1e6

Run = TypeVar("Run")  # what an algorithm carries from round to round


class Booster(Ensemble):
    learning_rate: float

    ending_: tuple[int, int]  # of the longest run: the rounds that it took, and why the last was the last

    @property
    def n_rounds_(self) -> int:
        """The rounds whose trees are in the model. Fewer than `n_estimators` after an early stop."""
        return len(self.trees_) // self._trees_per_step()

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

    @abstractmethod
    def working(self, index: int) -> object:
        """The arithmetic of the round with this index, from 0."""

    def _boost(self, algorithm: Callable[[Grower, Ints, Run], int], run: Run) -> None:
        """Give the algorithm its rounds a batch at a time, so that it reports progress and can be stopped."""
        n_rounds, per_round = self._n_steps(), self._trees_per_step()
        size = min(self._batch_size(), n_rounds)
        grower = new_grower(self.data_, self.rules_, self.n_features_in_, size * per_round)
        batches, done, reason = [], 0, GOES_ON
        while done < n_rounds and reason == GOES_ON:
            reason = algorithm(grower, np.arange(done, min(done + size, n_rounds)), run)
            grown, kept = grower.cursor[["grown", "kept"]].item()
            batches.append(take_batch(grower, kept - kept % per_round))  # half a round is of no use
            done += -(-grown // per_round)
            checkpoint(done / n_rounds)
        self.trees_, self.ending_ = PackedTrees.joined(batches), (done, reason)

    def _round_index(self, index: int) -> int:
        return parameters.whole("index", index, 0, self.n_rounds_run_ - 1)


def of_own_class(scores: Floats, labels: Floats | Ints) -> Floats:
    """(stages, rows): each row's score for its own class, from (classes, stages, rows)."""
    return scores[labels.astype(np.int64), :, np.arange(len(labels))].T
