"""The fitted equation, worked at the query point."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from core import LogisticRegression
from core.logistic_explained.working import log_odds
from pages.logistic import fit, step
from pages.logistic.fit import ODDS, brief, chance, figure
from pages.logistic.terms import Terms
from ui.engine.digits import FOUR_DIGITS, FOUR_PLACES, Rounder, Style, places
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, card, cell, formula, table
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.engine.typeset import stacked, typeset

MOST_TERMS = 4  # of a sum that is written out
MOST_IN_TABLE = 100
LARGEST_POWER = 700  # of e that a float can hold
LOGIT = places(2)


def _sum(coefficients: Sequence[str], factors: Sequence[str]) -> str:
    """`factors` go with the coefficients after the intercept."""
    terms = [
        f"{'−' if a.startswith('−') else '+'}\u00a0{a.removeprefix('−')}\u00a0×\u00a0{factor}"
        for a, factor in zip(coefficients[1 : 1 + MOST_TERMS], factors, strict=False)
    ]
    return " ".join([coefficients[0], *terms, *["+ …"] * (len(factors) > MOST_TERMS)])


def view(scene: Scene[LogisticRegression]) -> Picture:
    t, model, terms = scene.t, scene.model, Terms(scene)
    parts: list[str | Picture] = [
        "" if fit.two_classes(scene) else t("equation.own_z", name=scene.class_name(fit.positive(scene))),
        formula(f"z = {_sum(terms.printed(1 + MOST_TERMS), terms.names[1:])}"),
        terms.remarks(),
        *(_at_query(terms) if stage_of(scene).has_query else []),
    ]
    if fit.two_coefficients(scene):
        done = model.path_.levelled_off
        parts += [_odds_ratio(terms), t("equation.rewind")] if done else step.worked(terms)
    title = t("equation.estimate") if fit.is_estimate(scene) else t("equation.at_step", step=model.n_iter_)
    return card(title, *parts)


def _odds_ratio(terms: Terms) -> str:
    a1 = terms.coefficients()[1]
    factor = f"e^{brief.term(a1)}"
    if abs(a1) < LARGEST_POWER:
        ratio = math.exp(a1)
        show = ODDS.apart(ratio, 1)
        factor = f"e^{brief.enough(lambda r: math.exp(r(a1)), ratio, show).term(a1)} = {show(ratio)}"
    return terms.scene.t("equation.odds_ratio", name=terms.scene.feature_name(0), factor=typeset(factor))


def _styles(
    coefficients: list[float], values: list[float], z: float, shown: Style, least: Style = brief
) -> tuple[Style, Style]:
    """For the coefficients and the values, so that their products add up to z."""
    pairs = list(zip(coefficients, values, strict=True))
    for_x = FOUR_DIGITS.enough(lambda r: sum(a * r(x) for a, x in pairs), z, shown)
    pairs = [(a, for_x.rounded(x)) for a, x in pairs]
    return least.enough(lambda r: sum(r(a) * x for a, x in pairs), z, shown), for_x


def _worked(terms: Terms, z: float, shown: Style) -> str:
    _, coefficients, values = terms.at_query()
    if len(values) > 1 + MOST_TERMS:  # the whole sum is in the table of terms
        texts, for_x = terms.printed(1 + MOST_TERMS), FOUR_DIGITS
    else:
        for_a, for_x = _styles(coefficients, values, z, shown)
        texts = list(map(for_a, coefficients))
    # Powers of dates can cancel so far that the computer's own 16 digits do not settle z's last.
    blurred = np.abs(np.multiply(coefficients, values)).max() > 1e11 * max(abs(z), 1)
    return f"{_sum(texts, list(map(for_x.term, values[1:])))} {'≈' if blurred else '='}\u00a0{shown(z)}"


def _at_query(terms: Terms) -> list[str | Picture]:
    scene, t = terms.scene, terms.scene.t
    answer = scene.query_answer
    lines = (_sigmoid if fit.two_classes(scene) else _softmax)(terms, float(answer[fit.place(scene)]))
    verdict = scene.class_name(scene.query_class)
    said = (
        t("equation.query", name=verdict) if scene["q"] else t("equation.row", row=scene["row"], name=verdict)
    )
    return [said, formula("\n".join(lines))]


def _sigmoid(terms: Terms, p: float) -> list[str]:
    scene, model = terms.scene, terms.model
    z = float(model.z(scene.query_row[None])[0])
    for_p = chance.apart(p, model.threshold)
    for_z = LOGIT.enough(lambda r: expit(r(z)), p, for_p).apart(z, 0)
    if has_odds := abs(z) < LARGEST_POWER:
        for_z = for_z.enough(lambda r: math.exp(r(z)), math.exp(z), ODDS)
    lines = [f"z = {_worked(terms, z, for_z)}", stacked(f"P = 1 / (1 + e^−z) = {for_p(p)}")]
    if has_odds:
        lines.append(typeset(f"{scene.t('equation.odds')} = e^z = {ODDS(math.exp(z))}"))
    return lines


def _softmax(terms: Terms, p: float) -> list[str]:
    """The class that is explained need not be the one that is predicted, so the lines name it."""
    scene, own, t = terms.scene, terms.output, terms.scene.t
    z = terms.model.z(scene.query_row[None])[0].tolist()
    logit = float(log_odds(terms.model, scene.query_row[None], own)[0])
    others = z[:own] + z[own + 1 :]

    def redone(r: Rounder) -> float:
        return float(r(z[own]) - np.logaddexp.reduce(list(map(r, others))))

    show, odds = LOGIT, math.exp(min(logit, LARGEST_POWER))
    for_odds = ODDS.enough(lambda r: math.log(r(odds)), logit, LOGIT)
    nearly_sure = p > 0.99  # then the digits of P say little about 1 − P
    for_p = chance if nearly_sure else chance.enough(lambda r: r(p) / (1 - r(p)), odds, for_odds)
    if len(z) <= MOST_TERMS:
        show = show.enough(lambda r: expit(redone(r)), p, for_p)
        show = show.enough(lambda r: math.exp(redone(r)), odds, for_odds)

    def share(among: list[float]) -> str:
        powers = [f"e^{show.term(value)}" for value in among[:MOST_TERMS]] + ["…"] * (len(among) > MOST_TERMS)
        return stacked(f"e^{show.term(z[own])} / ({' + '.join(powers)})")

    name = scene.class_name(fit.positive(scene))
    lines = [
        f"z({name}) = {_worked(terms, z[own], show)}",
        f"P({name}) = {share(z)} =\u00a0{for_p(p)}",
    ]
    if abs(logit) < LARGEST_POWER:
        ratio = share(others) if nearly_sure else stacked("P / (1 − P)")
        lines.append(f"{t('equation.odds')} = {ratio} =\u00a0{for_odds(odds)}")
    return [*lines, f"logit = ln({t('equation.odds')}) = {LOGIT(logit)}"]


def terms_view(scene: Scene[LogisticRegression]) -> Picture:
    """Every coefficient, with its gradient and its part in the query's z."""
    t, terms = scene.t, Terms(scene)
    names, coefficients, values = terms.at_query()
    products = [a * x for a, x in zip(coefficients, values, strict=True)]
    z = float(np.ravel(scene.model.z(scene.query_row[None]))[terms.output])
    for_product = figure.enough(lambda r: sum(map(r, products)), z, FOUR_PLACES)
    widest, slopes = max(map(abs, products)) or 1, terms.gradient()

    def line(index: int) -> list[Cell]:
        a, x, product = coefficients[index], values[index], products[index]
        for_a, for_x = _styles([a], [x], product, for_product, figure)
        fitted = index < len(slopes)
        return [
            typeset(f"a{index}") if fitted else "",
            names[index],
            for_a(a),
            for_x(x),
            cell(for_product(product), bar=abs(product) / widest),
            FOUR_PLACES(slopes[index]) if fitted else "",
        ]

    body = list(map(line, range(min(len(names), MOST_IN_TABLE))))
    body.append(["", "z", "", "", cell(FOUR_PLACES(z), strong=True), ""])
    columns = ("feature", "coefficient", "query", "product", "gradient")
    return card(
        t("terms.title", name=scene.class_name(fit.positive(scene))),
        terms.remarks(),
        table(["", *(t(f"terms.{column}") for column in columns)], body),
        t("terms.cut", shown=MOST_IN_TABLE, count=len(names)) if len(names) > MOST_IN_TABLE else "",
        *(step.worked(terms) if fit.two_classes(scene) and len(slopes) <= step.MOST_COEFFICIENTS else []),
    )
