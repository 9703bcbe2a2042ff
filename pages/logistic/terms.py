"""The terms a0, a1·x1, … of the z on show, as a textbook would list them."""

import numpy as np

from core import LogisticRegression
from core.arrays import Floats
from core.lazy import cached_property
from core.logistic_explained import reading
from pages.logistic import fit
from pages.logistic.fit import figure
from ui.engine.digits import ROUNDING, places
from ui.engine.scene import Scene

MOST_NAMED = 4
TERM = places(3)  # how closely a printed coefficient gives its term, on any row


class Terms:
    """Each array has the intercept first, and leaves out the reference categories."""

    def __init__(self, scene: Scene[LogisticRegression]) -> None:
        self.scene, self.model = scene, scene.model
        self.output = 0 if fit.two_classes(scene) else fit.place(scene)
        self.references = reading.references(self.model)
        self.kept = [index for index in range(1 + self.model.features_.count) if index not in self.references]

    @cached_property
    def _all_names(self) -> list[str]:
        return [self.scene.t("terms.intercept"), *fit.term_names(self.scene)]

    @cached_property
    def _all_sizes(self) -> Floats:
        """The largest of each feature's values."""
        key = self.scene.split_key, "sizes", self.model.degree, self.model.standardize
        sizes: Floats = self.scene.remember(key, lambda: np.abs(reading.typical_values(self.model)).max(1))
        return sizes

    @property
    def names(self) -> list[str]:
        return [self._all_names[index] for index in self.kept]

    @property
    def sizes(self) -> Floats:
        return self._all_sizes[self.kept]

    def coefficients(self, step: int = -1) -> Floats:
        whole = self.model.path_.coefficients[step, self.output]
        largest = (np.abs(whole) * self._all_sizes).max()
        own = reading.against(whole, self.references)[self.kept]
        sizes = np.where(self.sizes, self.sizes, 1)  # a rare category may be in none of the typical rows
        return np.where(np.abs(own) * sizes > ROUNDING * largest, own, 0.0)

    def gradient(self, step: int = -1) -> Floats:
        return self.settled(self.model.path_.gradient[step, self.output][self.kept], self.sizes)

    def settled(self, gradient: Floats, sizes: Floats | float) -> Floats:
        """A gradient is a sum over the rows, which leaves some rounding where it should be 0."""
        return np.where(np.abs(gradient) > 1e-15 * len(self.scene.split.train) * sizes, gradient, 0.0)

    def printed(self, count: int) -> list[str]:
        """The first coefficients, each with the digits that its feature's size calls for."""

        def text(a: float, size: float) -> str:
            return figure.enough(lambda r: (r(a) - a) * size, 0, TERM)(a)

        return list(map(text, self.coefficients()[:count].tolist(), self.sizes.tolist()))

    def at_query(self) -> tuple[list[str], list[float], list[float]]:
        """Names, coefficients and values. A category that training never saw adds a term of its own."""
        values = self.model.feature_values(self.scene.query_row)
        names, coefficients, own = self.names, self.coefficients().tolist(), values[self.kept].tolist()
        for first, others in self.references.items():
            if not values[[first, *others]].any():
                column = self.scene.feature_name(self.model.features_.unexpanded[first - 1][0])
                names.append(f"[{column}={self.scene.t('value.unseen')}]")
                coefficients.append(-float(self.model.path_.coefficients[-1, self.output, first]))
                own.append(1.0)
        return names, coefficients, own

    def remarks(self) -> str:
        """What a reader must know before reading a coefficient."""
        scene, model, t = self.scene, self.model, self.scene.t
        said = [t("equation.standardised")] if scene["scale"] and model.degree > 1 else []
        if self.references:
            said.append(t("equation.reference", names=self._listing(list(self.references))))
        if not scene["l2"] and scene["solver"] == "newton":  # gradient ascent never gets that far
            key = scene.split_key, "collinear", model.degree, model.standardize
            if tangled := scene.remember(key, lambda: reading.collinear(model)):
                said.append(t("equation.collinear", names=self._listing(tangled)))
        return " ".join(said)

    def _listing(self, indices: list[int]) -> str:
        names = [self._all_names[index] for index in indices[:MOST_NAMED]]
        return self.scene.t.listing(names + ["…"] * (len(indices) > MOST_NAMED))
