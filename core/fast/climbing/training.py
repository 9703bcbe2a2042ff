"""One training set and one penalty, laid out in blocks whenever their likelihood is wanted."""

import numpy as np

from core.arrays import Floats, Ints
from core.blas import one_blas_thread
from core.embedding import Embedding
from core.fast.climbing.blocks import Block, Likelihood
from core.features import MAX_VALUE, Features
from core.likelihood import chances, indicators
from core.problem import Problem
from core.work import in_parallel

_BLOCK_CELLS = 1 << 17
_BLOCK_ROWS = 2048  # at least; with fewer, Python's overhead outweighs the arithmetic


class Training:
    """Coefficients here are those of `features`, which are standardised if the model standardises."""

    def __init__(self, embedding: Embedding, features: Features, labels: Ints, l2: float) -> None:
        self.embedding = embedding
        self.features = features
        self.labels = labels
        self.l2 = l2
        classes = int(labels.max()) + 1
        self.shape = (1 if classes == 2 else classes, 1 + features.count)

    @one_blas_thread()
    def penalised(self, coefficients: Floats) -> Floats:
        """For each of a stack of coefficients."""
        totals: Floats = -self.l2 / 2 * (coefficients[..., 1:] ** 2).sum(axis=(1, 2))
        blocks = self.likelihood().blocks
        step = max(_BLOCK_CELLS // 4 // blocks[0].y.size, 1)

        def add_rows(start: int) -> None:
            some = coefficients[start : start + step]
            for x, y in blocks:
                z = (some.reshape(-1, len(x)) @ x).reshape(len(some), *y.shape)
                totals[start : start + step] += chances(z, y)[1].sum(axis=-1)

        in_parallel(add_rows, range(0, len(coefficients), step))
        return totals

    def likelihood(self) -> Likelihood:
        rows, (outputs, width) = self.embedding.training_rows, self.shape
        step = max(_BLOCK_CELLS // (width + 2 * outputs), _BLOCK_ROWS)
        memory = np.empty(len(rows) * width)  # one large array is mapped far sooner than many small ones

        def block(start: int) -> Block:
            x = memory[start * width : (start + step) * width].reshape(width, -1)
            self.features.write_design(self.embedding.points(rows[start : start + step]), x)
            if not max(x.max(), -x.min()) < MAX_VALUE:
                message = f"A feature reaches {MAX_VALUE:g}; standardise, or lower the degree."
                raise Problem("logistic_too_large", message, limit=f"{MAX_VALUE:g}")
            return Block(x, indicators(self.labels[start : start + step], outputs))

        penalty_root = np.sqrt(self.l2) * np.eye(width)[:, 1:] if self.l2 else np.empty((width, 0))
        return Likelihood(in_parallel(block, range(0, len(rows), step)), penalty_root)
