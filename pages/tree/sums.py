"""Formulas written out with a node's own numbers. The results are the model's own."""

import math
from collections.abc import Iterable, Sequence

from core.arrays import Floats
from ui.engine.digits import THREE_DIGITS, Rounder, Style, settled
from ui.engine.typeset import stacked

MOST_TERMS = 6
SHORT_LIST = 6  # features; a longer list is sorted, best first

count = Style(places=3, decimal=(0, 1e13), padded=False)  # rows; fractions once a missing value is spread
amount = Style(digits=3, places=3, decimal=(1e-2, 10))  # an impurity or a gain


def _joined(terms: Iterable[str], sign: str) -> str:
    listed = list(terms)
    return f" {sign} ".join(listed[:MOST_TERMS] + ["…"] * (len(listed) > MOST_TERMS))


def _present(weights: Floats) -> list[float]:
    return [weight for weight in weights.tolist() if weight > 1e-9]


def ratio(weights: Floats) -> str:
    return _joined(map(count, weights), ":")


def gini(weights: Floats, result: float) -> str:
    """CART's, whose rows are always whole."""
    squares = (f"({count(weight)}/{count(weights.sum())})²" for weight in _present(weights))
    return f"1 − {_joined(squares, '−')} = {amount(settled(result, 1))}"


def entropy(weights: Floats, result: float) -> str:
    parts, total, result = _present(weights), float(weights.sum()), settled(result, 1)
    show = count.enough(
        lambda r: -sum(r(weight) / r(total) * math.log2(r(weight) / r(total)) for weight in parts),
        result,
        amount,
    )
    shares = (f"{show(weight)}/{show(total)}" for weight in parts)
    return f"−{_joined((f'{share} log₂({share})' for share in shares), '−')} = {amount(result)}"


def squared_error(mean: float, weight: float, result: float) -> str:
    mean, squares = settled(mean, math.sqrt(result)), result * weight
    for_squares = amount.enough(lambda r: r(squares) / weight, result)
    # Squares about any other centre are larger by this much.
    for_mean = THREE_DIGITS.enough(lambda r: squares + weight * (r(mean) - mean) ** 2, squares, for_squares)
    centre, rows = f"{'+' if mean < 0 else '−'} {for_mean(abs(mean))}", count(weight)
    return stacked(f"Σ(y {centre})² / {rows} = {for_squares(squares)} / {rows} = {amount(result)}")


def gain(before: float, weights: Sequence[float], after: Sequence[float], result: float, rows: float) -> str:
    """The fall from `before` to the branches' impurities. Their `weights` are the known ones of `rows`."""
    known = sum(weights)
    branches = [(weight, settled(own, before)) for weight, own in zip(weights, after, strict=True) if weight]
    partial, result = settled(rows - known, rows) > 0, settled(result, before)

    def redone(n: Rounder, r: Rounder) -> float:
        fall = r(before) - sum(n(weight) / n(known) * r(own) for weight, own in branches)
        return fall * n(known) / n(rows)

    counts, show = count, amount
    if len(branches) <= MOST_TERMS:
        counts = count.enough(lambda n: redone(n, float), result, amount)
        show = amount.enough(lambda r: redone(counts.rounded, r), result)
    terms = _joined((f"{counts(weight)}/{counts(known)} × {show(own)}" for weight, own in branches), "+")
    fall = f"{show(before)} − ({terms})"
    return f"{f'{counts(known)}/{counts(rows)} × [{fall}]' if partial else fall} = {amount(result)}"


def listed_order(merits: Sequence[float]) -> list[int]:
    features = range(len(merits))
    return (
        sorted(features, key=lambda feature: -merits[feature]) if len(merits) > SHORT_LIST else list(features)
    )
