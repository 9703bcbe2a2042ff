"""One page at one set of settings: everything that a view may ask for, computed on first use."""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np

from core.arrays import Floats
from core.columns import UNSEEN
from core.data.dataset import Dataset
from core.data.disturb import Disturbance, disturb
from core.data.split import Split
from core.lazy import cached_property
from core.model import Model
from core.scoring import Scores, sweep_scores
from ui import sources, what_ifs
from ui.memory import EVERYONE, Address, reserve, results
from ui.own import table
from ui.page import Algorithm, Page, Subject
from ui.params import Number, Param, category_cell, write
from ui.text import Text, exact
from ui.visitor import Visitor

Result = TypeVar("Result")

UNLIMITED = 2**31 - 2  # a swept count that no fit reaches


def as_swept(value: float) -> Any:
    """A position of the main slider as `Model.at` takes it."""
    return UNLIMITED if value == math.inf else value


class Scene:
    has_other_rows = False  # than its data settings give

    def __init__(self, page: Page, query: Mapping[str, str], visitor: Visitor | None = None) -> None:
        self.page = page
        self.query = query  # the URL text of the settings that someone chose; the rest are defaults
        self.visitor = visitor
        self.refused: dict[str, str] = {}  # the chosen texts, of those read so far, that were not valid
        self._params: dict[str, Param] = {}
        self._values: dict[str, Any] = {}

    # Settings

    def param(self, name: str) -> Param:
        if name not in self._params:
            entry = self.page.params[name]
            self._params[name] = entry if isinstance(entry, Param) else entry(self)
        return self._params[name]

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            param = self.param(name)
            try:
                self._values[name] = param.parse(self.query[name]) if name in self.query else param.default
            except ValueError:
                self._values[name], self.refused[name] = param.default, self.query[name]
        return self._values[name]

    def but(self, page: Page | None = None, **changes: object) -> "Scene":
        """The same settings with some changed (None for the default), perhaps on another page."""
        query = {**self.query, **changes}
        chosen = {name: write(value) for name, value in query.items() if value is not None}
        return Scene(page or self.page, chosen, self.visitor)

    @cached_property
    def t(self) -> Text:
        return Text(self["lang"], self.page.name)

    # Data

    @property
    def owner(self) -> str | None:
        """Whose results these are: anything from a visitor's own data is theirs alone, or nobody's."""
        private = sources.is_private(self.query) or self.query.get("pin", "").startswith("own=")
        if not private:
            return EVERYONE
        return self.visitor.token if self.visitor else None

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Cache a result under a key that names all that it depends on: start from `fit_key`, say."""
        address = self.address(key)
        return results.get(*address, compute) if address else compute()

    def address(self, key: Hashable) -> Address | None:
        """Where the cache keeps such a result, if it may be kept."""
        if (owner := self.owner) is None:
            return None
        # What was drawn while the file was missing must not outlast its return.
        return owner, key if owner == EVERYONE else (table.held_id(self.visitor), key)

    @cached_property
    def source(self) -> Dataset:
        """The data set with all its columns."""
        return self.remember(sources.key(self), lambda: sources.load(self))

    @cached_property
    def columns_key(self) -> Hashable:
        return sources.key(self), self["features"]

    @cached_property
    def undisturbed(self) -> Dataset:
        """The data set with the chosen features, before any what-if."""
        return self.source.keeping(self["features"]) if self["features"] else self.source

    @cached_property
    def split_key(self) -> tuple[Hashable, Disturbance]:
        return (self.columns_key, self["test"], self["split"], self["all_rows"]), what_ifs.disturbance(self)

    @cached_property
    def split(self) -> Split:
        """What the model sees, what-ifs included."""
        sides_key, disturbance = self.split_key
        split = self.remember(sides_key, lambda: sources.split(self))
        if disturbance == Disturbance():
            return split
        return self.remember(self.split_key, lambda: disturb(split, disturbance))

    @property
    def classifies(self) -> bool:
        return bool(self.source.classes)

    @property
    def n_features(self) -> int:
        return (len(self["features"]) or self.source.features.shape[1]) + int(self["extra"])

    @property
    def flat(self) -> bool:
        """Whether one plane shows the whole model."""
        return self.n_features <= 2

    @cached_property
    def query_row(self) -> Floats:
        """The query point, encoded: where it was put, or a row of the data."""
        if not self["q"]:
            return np.array(self.split.rows[self["row"] - 1])
        row = np.array([UNSEEN if isinstance(cell, str) else cell for cell in self["q"]], np.float64)
        for feature, (cell, known) in enumerate(zip(self["q"], self.category_cells, strict=True)):
            if isinstance(cell, str) and (cell in known or not known):
                row[feature] = known.index(cell) if known else math.nan
        return row

    @cached_property
    def query_cells(self) -> tuple[float | str, ...]:
        """The query point as the setting `q` holds it: categories by name, since a new split recodes them."""

        def cell(feature: int, value: float) -> float | str:
            known = self.category_cells[feature]
            if not known or math.isnan(value):
                return value
            if value in range(len(known)):
                return known[int(value)]
            if self["q"]:
                given: float | str = self["q"][feature]
                return given
            return category_cell(str(self.split.dataset.features.iat[self["row"] - 1, feature]))

        return tuple(cell(*entry) for entry in enumerate(self.query_row.tolist()))

    @cached_property
    def category_cells(self) -> list[list[str]]:
        """For each feature, how `q` writes its categories, in the order of their codes."""
        return self.remember(
            (self.split_key, "category cells"),
            lambda: [list(map(category_cell, names)) for names in self.split.columns.categories],
        )

    # Names, in the visitor's language where the data is built in

    def named(self, name: str) -> str:
        return self.t.find(f"names.{sources.names_section(self)}.{name}") or name

    def feature_name(self, feature: int) -> str:
        return self.named(self.split.columns.names[feature])

    def class_name(self, label: int) -> str:
        return self.named(self.source.classes[label])

    def value_name(self, feature: int, value: float) -> str:
        """An encoded value, as it stands in the data."""
        categories = self.split.columns.categories[feature]
        if math.isnan(value):
            return self.t("value.missing")
        if not categories:
            return exact(value)
        return (
            self.named(categories[int(value)]) if value in range(len(categories)) else self.t("value.unseen")
        )

    # The model

    @property
    def subject(self) -> Subject:
        assert isinstance(self.page, Algorithm)
        return self.page.stages[self["view"]].subject

    @property
    def shown(self) -> "Scene":
        """The scene whose rows, model and scores are those on screen. On most stages it is this one."""
        return stand_in(self) if (stand_in := self.subject.scene) else self

    @cached_property
    def positions(self) -> tuple[float, ...]:
        """Every position of the main slider, and the present value if it lies between or past them."""
        slider, present = self.param(self.page.main), self[self.page.main]
        assert isinstance(slider, Number)
        return slider.notches if present in slider.notches else tuple(sorted((*slider.notches, present)))

    @cached_property
    def position(self) -> int:
        return self.positions.index(self[self.page.main])

    @property
    def swept_values(self) -> list[Any]:
        return list(map(as_swept, self.positions))

    def estimator(self, main: float | None = None) -> Model:
        """A new, unfitted estimator with these settings; `main` overrides the main slider."""
        assert isinstance(self.page, Algorithm)
        model = self.page.estimator(self)
        for name in self.page.params:
            param = self.param(name)
            if param.arg and param.applies:
                value = main if name == self.page.main and main is not None else self[name]
                setattr(model, param.arg, param.to_arg(value))
        return model

    @cached_property
    def fit_key(self) -> Hashable:
        model = self.estimator(self.positions[-1])
        return self.split_key, type(model), repr(sorted(vars(model).items()))

    @cached_property
    def longest(self) -> Any:
        """The one fit, at the main slider's far end."""
        for name in self.query.keys() & self.page.params.keys():
            if (param := self.param(name)).revise and param.applies:
                return param.revise(self.but(None, **{name: None}).longest, self[name])

        def compute() -> Model:
            model = self.estimator(self.positions[-1])
            with reserve(model, self.split):
                return self.split.fit(model)

        return self.remember(self.fit_key, compute)

    @cached_property
    def model(self) -> Any:
        """At the main slider's value. A classifier's `classes_` are indices into the data set's classes."""
        return self.longest.at(as_swept(self[self.page.main]))

    @cached_property
    def scores(self) -> tuple[Scores, Scores]:
        """Train and test, at every one of `positions`."""

        def compute() -> tuple[Scores, Scores]:
            model, split, values = self.longest, self.split, self.swept_values
            return sweep_scores(model, split, split.train, values), sweep_scores(
                model, split, split.test, values
            )

        return self.remember((self.fit_key, "scores", self.positions), compute)


class StandIn(Scene):
    """What a stage draws in the place of the page's own model. `home` is the scene on that stage.

    A subclass overrides what differs. `but` gives a plain scene, so vary `home` and ask for its `shown`.
    """

    def __init__(self, home: Scene, **changes: object) -> None:
        super().__init__(
            home.page, home.but(None, **{"view": None, "pin": None, **changes}).query, home.visitor
        )
        self.home = home
