"""The exercises in words: each is a question and its worked answer, as cards."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from core import exercises
from core.trees.cart_working import stump_errors
from core.trees.working import Statistics, Working
from ui.engine.digits import places
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, formula, table
from ui.engine.text import Text, exact, fixed, number
from ui.engine.typeset import stacked, typeset

Exercise = tuple[Picture, Picture]


def _three(value: float) -> str:
    return fixed(value, 3)


def _across(*lines: tuple[str, Iterable[object]]) -> Picture:
    """A table that runs from left to right, which takes less paper."""
    head, *rows = ([name, *map(str, values)] for name, values in lines)
    return table(head, rows)


def _bracketed(value: float) -> str:
    return f"({exact(value)})" if value < 0 else exact(value)


def _vote(t: Text, seed: int) -> Exercise:
    task = exercises.vote(seed)
    names, colours = np.array(list("ABCDEFG")), np.array([t("vote.blue"), t("vote.red")])
    question = card(
        t("vote.title"),
        t("vote.given", x=exact(task.query[0]), y=exact(task.query[1])),
        _across(
            (t("vote.point"), names),
            ("(x₁, x₂)", (f"({x:.0f}, {y:.0f})" for x, y in task.points)),
            (t("vote.class"), colours[task.labels]),
        ),
        *(t(f"vote.{letter}") for letter in "abc"),
    )
    straight, streets = (model.neighbours(task.query) for model in (task.euclidean, task.manhattan))
    gaps = np.abs(task.points - task.query).astype(int)
    squares = (
        f"{gaps[row, 0]}² + {gaps[row, 1]}² = {distance**2:.0f}"
        for row, distance in zip(straight.rows, straight.distances, strict=True)
    )
    sums = (
        f"{gaps[row, 0]} + {gaps[row, 1]} = {distance:.0f}"
        for row, distance in zip(streets.rows, streets.distances, strict=True)
    )
    verdicts = []
    for model in (task.euclidean.at(3), task.euclidean.at(5), task.manhattan.at(3)):
        rows = model.neighbours(task.query).rows
        blue, red = np.bincount(task.labels[rows], minlength=2)
        facts = {"k": len(rows), "points": t.listing(list(names[rows])), "blue": blue, "red": red}
        verdicts.append(t("vote.verdict", winner=colours[model.predict(task.query[None])[0]], **facts))
    return question, card(
        t("vote.title"),
        _across((f"(a) {t('vote.point')}", names[straight.rows]), ("d²", squares)),
        f"(b) {verdicts[0]} {verdicts[1]}",
        _across((f"(c) {t('vote.point')}", names[streets.rows]), ("d", sums)),
        verdicts[2],
    )


def _impurity(rows: Statistics, line: int, gini: bool) -> str:
    assert rows.class_weights is not None
    shares = [f"{count:.0f}/{rows.weight[line]:.0f}" for count in rows.class_weights[line] if count]
    terms = [f"({share})²" if gini else f"({share}) log₂({share})" for share in shares]
    return f"{'1 − ' if gini else '−'}{' − '.join(terms)} = {_three(rows.impurity[line])}"


def _gains(t: Text, working: Working, letter: str, *, gini: bool) -> Picture:
    symbol = "Gini" if gini else "H"
    lines = [f"({letter}) {symbol} = {_impurity(working.own, 0, gini)}"]
    for name, own in zip("AB", working.features, strict=True):
        sides, total = own.split(0).branches, working.own.weight[0]
        lines += [f"{symbol}({name} = {value}) = {_impurity(sides, value, gini)}" for value in (0, 1)]
        parts = " − ".join(f"{sides.weight[i]:.0f}/{total:.0f} × {_three(sides.impurity[i])}" for i in (0, 1))
        gain = t("gain.fall" if gini else "gain.gain", name=name)
        lines.append(f"{gain} = {_three(working.impurity)} − {parts} ≈ {_three(own.gains[0])}")
    return formula("\n".join(lines))


def _gain(t: Text, seed: int) -> Exercise:
    task = exercises.gain(seed)
    a, b = task.features.T.astype(int)
    question = card(
        t("gain.title"),
        _across((t("gain.row"), range(1, len(a) + 1)), ("A", a), ("B", b), ("y", task.labels)),
        *(t(f"gain.{letter}") for letter in "abc"),
        t("useful", values=t.listing([f"log₂{n} = {_three(math.log2(n))}" for n in (3, 5)])),
    )
    return question, card(
        t("gain.title"),
        _gains(t, task.gini, "a", gini=True),
        _gains(t, task.entropy, "b", gini=False),
        t("gain.verdict", name="AB"[task.gini.tied_features[0]]),
    )


def _power_of_e(power: float) -> str:
    """With the digits that the sigmoid's three decimals need."""
    value = math.exp(power)
    return places(3).enough(lambda r: 1 / (1 + r(value)), 1 / (1 + value))(value)


def _sigmoid(t: Text, seed: int) -> Exercise:
    task = exercises.sigmoid(seed)
    model, rows = task.model, task.x[:, None]
    a0, a1, z = model.intercept_[0], model.coef_[0, 0], model.z(rows)
    powers = [typeset(f"e^{_bracketed(power)} = {_power_of_e(power)}") for power in np.unique(-z)]
    question = card(
        t("sigmoid.title"),
        t("sigmoid.given", a0=exact(a0), a1=exact(a1)),
        _across(("x", map(exact, task.x)), (t("sigmoid.actual"), task.labels)),
        *(t(f"sigmoid.{letter}") for letter in "abc"),
        t("useful", values=t.listing(powers)),
    )
    terms = model.row_log_likelihoods()
    worked = zip(task.x, z, model.answer(rows)[:, 1], model.predict(rows), terms, strict=True)
    body = [
        [
            exact(x),
            f"{exact(a0)} + {_bracketed(a1)} × {exact(x)} = {exact(own_z)}",
            f"1 / (1 + {_power_of_e(-own_z)}) = {_three(p)}",
            str(label),
            _three(math.exp(term)),
        ]
        for x, own_z, p, label, term in worked
    ]
    product = " × ".join(_three(math.exp(term)) for term in terms)
    return question, card(
        t("sigmoid.title"),
        table(["(a) x", "z", "P(y = 1)", t("sigmoid.predicted"), t("sigmoid.own")], body),
        formula(
            stacked(f"(b) z = 0 ⇒ x = −a0 / a1 = {exact(-a0)} / {_bracketed(a1)} = {exact(-a0 / a1)}\n")
            + f"(c) L = {product} ≈ {_three(math.exp(model.path_.log_likelihood[-1]))}"
        ),
    )


def _boost(t: Text, seed: int) -> Exercise:
    task = exercises.boost(seed)
    first, n = task.round, len(task.x)
    signs = ["+1" if sign > 0 else "−1" for sign in task.signs]
    question = card(
        t("boost.title"),
        t("boost.given", weight=number(first.weights_before[0])),
        _across(("x", map(exact, task.x)), ("y", signs)),
        *(t(f"boost.{letter}") for letter in "abc"),
        t("useful", values=t.listing([f"ln {value} = {_three(math.log(value))}" for value in (2, 3, 7)])),
    )
    left, right = ("+1", "−1") if (task.signs[0] > 0) != first.missed[0] else ("−1", "+1")
    stump = {"cut": exact(task.cuts.thresholds[task.chosen]), "left": left, "right": right}
    error, before, Z = number(first.error), number(first.weights_before[0]), _three(first.normaliser)
    up, down = (_three(math.exp(power)) for power in (first.alpha, -first.alpha))
    missed, kept = (first.weights_after[rows][0] for rows in (first.missed, ~first.missed))
    lines = [
        f"(b) ε = {first.missed.sum()} × {before} = {error}",
        f"α = ½ ln((1 − {error}) / {error}) = {_three(first.alpha)},  e^α = {up},  e^−α = {down}",
        f"(c) Z = {error} × {up} + {number(1 - first.error)} × {down} ≈ {Z}",
        f"{t('boost.missed')} {before} × {up} / {Z} ≈ 1/{1 / missed:.0f} = {fixed(missed)}",
        f"{t('boost.right')} {before} × {down} / {Z} ≈ 1/{1 / kept:.0f} = {fixed(kept)}",
    ]
    return question, card(
        t("boost.title"),
        _across(
            (f"(a) {t('boost.cut')}", map(exact, task.cuts.thresholds)),
            (t("boost.mistakes"), (round(share * n) for share in stump_errors(task.cuts))),
        ),
        t("boost.verdict", missed=t.listing(list(map(exact, task.x[first.missed]))), **stump),
        formula(typeset("\n".join(lines))),
    )


# In the chapter's order. Each takes the words of the "worksheet" section, and a seed.
EXERCISES: dict[str, Callable[[Text, int], Exercise]] = {
    "sigmoid": _sigmoid,
    "vote": _vote,
    "gain": _gain,
    "boost": _boost,
}


def exercise(name: str, lang: str, seed: int) -> Exercise:
    number_on_sheet = list(EXERCISES).index(name) + 1
    question, answer = EXERCISES[name](Text(lang, "worksheet"), seed)
    title = f"{number_on_sheet}. {question['title']}"
    return {**question, "title": title}, {**answer, "title": title}
