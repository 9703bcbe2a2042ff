"""One page at one set of settings: everything that a view may ask for, computed on first use."""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, cast

import numpy as np
from typing_extensions import TypeVar

from core.arrays import Floats
from core.columns import UNSEEN
from core.data.dataset import Dataset
from core.data.disturb import Disturbance, disturb
from core.data.split import Split
from core.lazy import cached_property
from core.model import Classifier, Model
from core.problem import Problem
from core.scoring import Scores, predictions_of, sweep_scores
from ui.engine import own_table, sources
from ui.engine.memory import EVERYONE, Address, reserve, results
from ui.engine.page import Algorithm, Subject
from ui.engine.params import Number, category_cell, write
from ui.engine.settings import Role, Settings
from ui.engine.site import Site
from ui.engine.text import Text, exact
from ui.engine.visitor import Visitor

Result = TypeVar("Result")
Fitted = TypeVar("Fitted", bound=Model, covariant=True, default=Model)  # the kind of model that a page has

UNLIMITED = 2**31 - 2  # a swept count that no fit reaches


def as_swept(value: float) -> Any:
    """A position of the main slider as `Model.at` takes it."""
    return UNLIMITED if value == math.inf else value


class Scene(Settings, Generic[Fitted]):
    has_other_rows = False  # than its data settings give

    def __init__(
        self, site: Site, page: str, query: Mapping[str, str], visitor: Visitor | None = None
    ) -> None:
        self.site, self.page = site, site.pages[page]
        super().__init__(self.page.settings, query, visitor)

    # Settings

    def but(self, /, **changes: object) -> "Scene[Fitted]":
        """The same settings with some changed; None returns one to its default."""
        query = {**self.query, **changes}
        chosen = {name: write(value) for name, value in query.items() if value is not None}
        return Scene(self.site, self.page.name, chosen, self.visitor)

    def elsewhere(self, page: str, query: Mapping[str, str]) -> "Scene":
        """Other settings altogether, for the same visitor in the same language."""
        return Scene(self.site, page, {**query, "lang": self["lang"]}, self.visitor)

    @cached_property
    def hidden(self) -> set[str]:
        """The controls that a link has taken away."""
        return set(self["hide"]).difference(*(feature.needs(self) for feature in self.site.features))

    def stale_after(self, name: str, text: str | None) -> list[str]:
        """The settings, on any page, that go when this one is given that value."""
        stale = self.site.dependents(self.page, name)
        if name == "data" and (
            worked := [one for one in self.site.algorithms.values() if text in one.examples]
        ):
            stale += [*self._with_role(Role.WHAT_IF), "scale", "split"]
            stale += [f"{page.name}.{control}" for page in worked for control in page.controls]
        return stale

    def _with_role(self, role: Role) -> list[str]:
        return [name for name, setting in self.table.items() if setting.role is role]

    @property  # kept, it would hold the scene in a cycle
    def t(self) -> Text:
        return Text(self["lang"], self.page.name, lambda: self.classifies)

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
        return owner, key if owner == EVERYONE else (own_table.held_id(self.visitor), key)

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
    def what_ifs(self) -> list[str]:
        """Those in force."""
        chosen = [name for name in self._with_role(Role.WHAT_IF) if name in self.query]
        return [
            name for name in chosen if self.param(name).applies and self[name] != self.param(name).default
        ]

    @cached_property
    def disturbance(self) -> Disturbance:
        amounts = {name: self[name] for name in self.what_ifs}
        return (
            Disturbance(**amounts, unit_of=int(self["unit_of"]), seed=self["seed"])
            if amounts
            else Disturbance()
        )

    @cached_property
    def split_key(self) -> tuple[Hashable, Disturbance]:
        return (self.columns_key, self["test"], self["split"], self["all_rows"]), self.disturbance

    @cached_property
    def split(self) -> Split:
        """What the model sees, what-ifs included."""
        sides_key, disturbance = self.split_key
        split = self.remember(sides_key, lambda: sources.split(self, self.undisturbed))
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
    def algorithm(self) -> Algorithm:
        return self.site.algorithms[self.page.name]

    @property
    def subject(self) -> Subject:
        return self.algorithm.stages[self["view"]].subject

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

    def estimator(self, main: float | None = None) -> Fitted:
        """A new, unfitted estimator with these settings; `main` overrides the main slider."""
        model = cast(Fitted, self.algorithm.estimator(self))
        if isinstance(model, Classifier) != self.classifies:
            code = "needs_numbers" if self.classifies else "needs_classes"
            raise Problem(code, "The model is for another kind of target.")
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
    def full_fit(self) -> Fitted:
        """The one fit, at the main slider's far end."""
        for name in self.query.keys() & self.page.params.keys():
            if (param := self.param(name)).revise and param.applies:
                return cast(Fitted, param.revise(self.but(**{name: None}).full_fit, self[name]))

        def compute() -> Fitted:
            model = self.estimator(self.positions[-1])
            with reserve(model, self.split):
                return self.split.fit(model)

        return self.remember(self.fit_key, compute)

    @cached_property
    def model(self) -> Fitted:
        """At the main slider's value."""
        return self.full_fit.at(as_swept(self[self.page.main]))

    @property
    def classifier(self) -> Classifier:
        """The model, where the target is a class. Its `classes_` are indices into the data set's classes."""
        assert isinstance(self.model, Classifier)
        return self.model

    @cached_property
    def query_answer(self) -> Any:
        """A probability for each of the model's classes, or one number."""
        return self.model.answer(self.query_row[None])[0]

    @property
    def query_class(self) -> int:
        """The one that is predicted, as an index into the data set's classes."""
        return int(predictions_of(self.model, self.query_answer))

    @cached_property
    def scores(self) -> tuple[Scores, Scores]:
        """Train and test, at every one of `positions`."""

        def compute() -> tuple[Scores, Scores]:
            model, split, values = self.full_fit, self.split, self.swept_values
            return sweep_scores(model, split, split.train, values), sweep_scores(
                model, split, split.test, values
            )

        return self.remember((self.fit_key, "scores", self.positions), compute)


class StandIn(Scene[Fitted]):
    """What a stage draws in the place of the page's own model. `home` is the scene on that stage.

    A subclass overrides what differs. `but` gives a plain scene, so vary `home` and ask for its `shown`.
    """

    def __init__(self, home: Scene, **changes: object) -> None:
        query = home.but(**{"view": None, "pin": None, **changes}).query
        super().__init__(home.site, home.page.name, query, home.visitor)
        self.home: Scene[Any] = home
