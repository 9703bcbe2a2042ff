"""Formulas written out with a node's own numbers. The results are the model's; nothing is computed here."""

from collections.abc import Iterable, Sequence

from core.arrays import Floats
from ui.text import fixed, number

MOST_TERMS = 6
SHORT_LIST = 6  # features; a longer list is sorted, best first


def count(weight: float) -> str:
    """Rows, which are fractions once a missing value has been spread."""
    return number(round(float(weight), 3), 7)


def amount(value: float) -> str:
    """An impurity or a gain: four decimals, or four digits where decimals would show too few."""
    return fixed(value) if 1e-3 <= abs(value) < 1e4 else number(value * (abs(value) > 1e-300))


def _joined(terms: Iterable[str], sign: str) -> str:
    listed = list(terms)
    return f" {sign} ".join(listed[:MOST_TERMS] + ["…"] * (len(listed) > MOST_TERMS))


def _shares(weights: Floats) -> list[str]:
    return [f"{count(weight)}/{count(weights.sum())}" for weight in weights if weight > 1e-9]


def ratio(weights: Floats) -> str:
    return _joined(map(count, weights), ":")


def gini(weights: Floats, result: float) -> str:
    return f"1 − {_joined((f'({share})²' for share in _shares(weights)), '−')} = {amount(result)}"


def entropy(weights: Floats, result: float) -> str:
    return f"−{_joined((f'{share} log₂({share})' for share in _shares(weights)), '−')} = {amount(result)}"


def squared_error(mean: float, weight: float, result: float) -> str:
    centre = f"{'+' if mean < 0 else '−'} {number(abs(mean), 6)}"
    return (
        f"Σ(y {centre})² / {count(weight)} = {amount(result * weight)} / {count(weight)} = {amount(result)}"
    )


def weighted(weights: Sequence[float], impurities: Sequence[float]) -> str:
    total = count(sum(weights))
    terms = zip(weights, impurities, strict=True)
    return _joined((f"{count(weight)}/{total} × {amount(value)}" for weight, value in terms if weight), "+")


def listed_order(merits: Sequence[float]) -> list[int]:
    features = range(len(merits))
    return sorted(features, key=lambda at: -merits[at]) if len(merits) > SHORT_LIST else list(features)
