"""A Python file that names an `estimator` and a `param_grid`, in scikit-learn's own words."""

import inspect
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier, is_regressor

from core.problem import Problem


@dataclass(frozen=True, eq=False)
class ModelFile:
    path: Path
    source: str = field(repr=False)
    estimator: Any = field(repr=False)
    grid: Mapping[str, Sequence[Any]] = field(repr=False)

    @classmethod
    def run(cls, path: Path) -> Self:
        sys.path.append(str(path.parent))  # so that it can import its neighbours
        with blaming(path):
            names, source = runpy.run_path(str(path)), path.read_text("utf-8-sig", errors="replace")
        estimator, grid = names.get("estimator"), names.get("param_grid", {})
        answers = hasattr(estimator, "predict") or hasattr(estimator, "predict_proba")
        if isinstance(estimator, type) or not (hasattr(estimator, "fit") and answers):
            message = f"{path.name} must set `estimator` to an object with fit and predict."
            raise Problem("model_without_estimator", message, file=path.name)
        if not (isinstance(grid, dict) and all(map(_is_entry, grid.items()))):
            message = f"In {path.name}, `param_grid` must give each name a list of values."
            raise Problem("model_bad_grid", message, file=path.name)
        grid = {name: [_plain(value) for value in values] for name, values in grid.items()}
        file = cls(path, source, estimator, grid)
        with blaming(path):
            unknown = grid.keys() - file.parameters.keys()
        for name in unknown:
            message = f"The estimator in {path.name} has no parameter {name}."
            raise Problem("model_unknown_parameter", message, file=path.name, name=name)
        return file

    @property
    def classifies(self) -> bool | None:
        """None if it does not say."""
        if isinstance(self.estimator, BaseEstimator):
            if is_regressor(self.estimator):
                return False
            if is_classifier(self.estimator):
                return True
        return True if hasattr(self.estimator, "predict_proba") else None

    @property
    def parameters(self) -> Mapping[str, Any]:
        """As the file sets them."""
        estimator = self.estimator
        return dict(estimator.get_params() if hasattr(estimator, "get_params") else vars(estimator))

    def made(self, settings: Mapping[str, Any]) -> Any:
        """A new estimator. An unset seed becomes 0, so that every picture is of the same fit."""
        unset = [name for name, value in self.parameters.items() if value is None]
        seeds = {name: 0 for name in unset if name.endswith("random_state")}
        settings = seeds | {name: self._as_listed(name, value) for name, value in settings.items()}
        estimator = deepcopy(self.estimator)
        if hasattr(estimator, "set_params"):
            estimator.set_params(**settings)
        else:
            vars(estimator).update(settings)
        # Its constructor may do more with a parameter than store it, so that runs again if it can.
        taken = inspect.signature(type(estimator)).parameters.keys()
        if settings and settings.keys() <= taken <= vars(estimator).keys():
            return type(estimator)(**{name: vars(estimator)[name] for name in taken})
        return estimator

    def _as_listed(self, name: str, value: Any) -> Any:
        """The grid's own value for a slider's notch: to scikit-learn, 5 and 5.0 are different things."""
        notches = slider_notches(self.grid[name])
        return self.grid[name][notches.index(value)] if value in notches else value

    def __sklearn_clone__(self) -> Self:
        return self


def slider_notches(values: Sequence[Any]) -> list[float]:
    """One for each value, short enough to read. Empty if the values cannot share a slider."""
    if not all(type(value) in (int, float) and abs(value) < 1e300 for value in values):
        return []
    notches = [value if type(value) is int else float(f"{value:.4g}") for value in values]
    return notches if len(set(notches)) == len(values) > 1 else []


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Turns whatever the file's code raises into a Problem, with the last of its lines that ran."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [(frame.lineno, frame.line) for frame in frames if frame.filename == str(path)]
        said = str(error)
        if isinstance(error, SyntaxError) and error.filename == str(path):
            lines, said = [(error.lineno, error.text)], error.msg
        facts = {"file": path.name, "error": f"{type(error).__name__}: {said}".removesuffix(": ")[:500]}
        if not lines:
            raise Problem("model_failed", "{file}: {error}".format(**facts), **facts) from error
        facts |= {"line": str(lines[-1][0]), "text": (lines[-1][1] or "").strip()}
        raise Problem("model_failed_at", "{file}, line {line}: {error}".format(**facts), **facts) from error


def _is_entry(entry: tuple[Any, Any]) -> bool:
    name, values = entry
    return isinstance(name, str) and isinstance(values, list | tuple | range | np.ndarray) and len(values) > 0


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
