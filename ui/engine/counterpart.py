"""How a page describes its model's counterpart in scikit-learn or XGBoost, and why the two may differ."""

from dataclasses import dataclass, field
from typing import Any

from core.model import Classifier, Model

TREE_NOTES = ("split_ties", "float32")


@dataclass(frozen=True)
class Call:
    """A constructor, as it is written in the script. Its options may be calls too."""

    module: str
    name: str
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Counterpart:
    call: Call
    notes: tuple[str, ...]  # worded by `script.note.<name>`
    is_tree: bool = True  # it compares values within a column, and does no arithmetic on them
    takes_gaps: bool = True
    standardize: bool = False
    degree: int = 1
    threshold: float = 0.5
    draws: tuple[int, ...] = ()  # how often it is given each training row, if not once each
    columns: tuple[int, ...] = ()  # those that it may use, if not all
    rival: tuple[str, ...] = ()  # further lines, for another model that the stage draws
    rival_imports: tuple[str, ...] = ()

    @property
    def library(self) -> str:
        return (
            "XGBoost" if self.call.options.get("regressor", self.call).module == "xgboost" else "scikit-learn"
        )


def call_like(model: Model, module: str, stem: str, /, **options: Any) -> Call:
    """The library's classifier or its regressor, whichever `model` is."""
    return Call(module, stem + ("Classifier" if isinstance(model, Classifier) else "Regressor"), options)


def options_of(model: Model, *translated: str) -> dict[str, Any]:
    """The parameters that pass on under their own names."""
    return {name: value for name, value in model.get_params(deep=False).items() if name not in translated}


def tree_like(model: Model, **options: Any) -> Call:
    return call_like(model, "sklearn.tree", "DecisionTree", **options)


def print_line(label: str, variable: str, on_screen: float) -> str:
    said = f"{label}: {{{variable}:.4f}} (Boundary Lab: {on_screen:.4f})"
    return f"print(f{said!r})"
