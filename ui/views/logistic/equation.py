"""The fitted equation, worked at the query point; and the arithmetic of the optimiser's last step."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.logistic.working import log_odds, newton_step
from ui.figures.cards import card, cell, formula, table
from ui.page import Picture
from ui.scene import Scene
from ui.text import fixed, number
from ui.views.logistic import fit
from ui.views.logistic.fit import bracketed, figure

MOST_TERMS = 4  # of a sum that is written out
MOST_IN_STEP = 3  # coefficients of a step that is written out
MOST_IN_TABLE = 100


def _output(scene: Scene) -> int:
    """Which line of the coefficients is explained."""
    return 0 if fit.two_classes(scene) else fit.place(scene)


def _sum(coefficients: Floats, factors: Sequence[str]) -> str:
    terms = [
        f"{'−' if value < 0 else '+'}\u00a0{figure(abs(value))}\u00a0×\u00a0{factor}"
        for value, factor in zip(coefficients[1 : 1 + MOST_TERMS], factors, strict=False)
    ]
    return " ".join([figure(coefficients[0]), *terms, *["+ …"] * (len(factors) > MOST_TERMS)])


def view(scene: Scene) -> Picture:
    t, model = scene.t, scene.model
    estimate = fit.is_estimate(scene)
    coefficients = model.path_.coefficients[-1, _output(scene)]
    name = scene.class_name(fit.positive(scene))
    parts: list[str | Picture] = [
        "" if fit.two_classes(scene) else t("equation.own_z", name=name),
        formula(f"z = {_sum(coefficients, fit.term_names(scene))}"),
        t("equation.standardised") if scene["scale"] and model.degree > 1 else "",
        *_at_query(scene, coefficients),
    ]
    if fit.two_coefficients(scene):
        stepping = not model.path_.levelled_off
        parts += _step(scene) if stepping else [_odds_ratio(scene, coefficients[1]), t("equation.rewind")]
    return card(t("equation.estimate") if estimate else t("equation.at_step", step=model.n_iter_), *parts)


def _odds_ratio(scene: Scene, a1: float) -> str:
    with np.errstate(over="ignore"):
        ratio = number(np.exp(a1))
    return scene.t("equation.odds_ratio", name=scene.feature_name(0), a1=bracketed(figure(a1)), ratio=ratio)


def _at_query(scene: Scene, coefficients: Floats) -> list[str | Picture]:
    t, model, row = scene.t, scene.model, scene.query_row
    values = [bracketed(number(value, 6)) for value in model.feature_values(row)[1:]]
    answer, logit = model.answer(row[None])[0], log_odds(model, row[None], fit.place(scene))[0]
    p, z = answer[fit.place(scene)], np.ravel(model.z(row[None]))
    with np.errstate(over="ignore"):
        odds = number(np.exp(logit))
    worked = f"{_sum(coefficients, values)} =\u00a0{fixed(z[_output(scene)])}"
    if fit.two_classes(scene):
        lines = [f"z = {worked}", f"P = 1 / (1 + e^−z) = {figure(p)}", f"{t('equation.odds')} = e^z = {odds}"]
    else:
        powers = [f"e^{bracketed(fixed(value, 3))}" for value in z]
        total = " + ".join([*powers[:MOST_TERMS], *["…"] * (len(z) > MOST_TERMS)])
        # The class that is explained need not be the one that is predicted, so the lines name it.
        name = scene.class_name(fit.positive(scene))
        lines = [f"z({name}) = {worked}"]
        lines += [f"P({name}) = {powers[_output(scene)]} / ({total}) =\u00a0{figure(p)}"]
        lines += [
            f"{t('equation.odds')} = P / (1 − P) = {odds}",
            f"logit = ln({t('equation.odds')}) = {number(logit)}",
        ]
    verdict = scene.class_name(model.classes_[model.decide(answer)])
    said = (
        t("equation.query", name=verdict) if scene["q"] else t("equation.row", row=scene["row"], name=verdict)
    )
    return [said, formula("\n".join(lines))]


def _listed(values: Floats) -> str:
    return f"({', '.join(map(number, values))})"


def _step(scene: Scene) -> list[str | Picture]:
    """The step that led here, for a few coefficients and two classes."""
    t, model = scene.t, scene.model
    if not model.n_iter_:
        return [t("step.none"), formula(f"g = Σ (y − P)·x = {_listed(model.path_.gradient[0, 0])}")]
    standardised = scene["solver"] == "gradient" and scene["scale"]
    path = model.standardised_path_ if standardised else model.path_
    (before, after), gradient = path.coefficients[-2:, 0], path.gradient[-2, 0]
    lines = [f"g = {_listed(gradient)}"]
    if scene["solver"] == "gradient":
        said = t("step.standardised" if standardised else "step.gradient", step=model.n_iter_)
        rate, rows = number(model.learning_rate), len(scene.split.train)
        moves = [f"{rate} × {bracketed(number(slope))} / {rows}" for slope in gradient]
    else:
        worked, said = newton_step(model), t("step.newton", step=model.n_iter_)
        share = "" if abs(worked.share - 1) < 1e-3 else f"{number(worked.share)} × "
        lines.append(f"H = ({'; '.join(', '.join(map(number, line)) for line in worked.curvature)})")
        lines.append(f"{share}H⁻¹·g = {_listed(after - before)}")
        said += f" {t('step.shortened')}" if share else ""
        moves = [bracketed(figure(move)) for move in after - before]
    lines += [
        f"a{index} = {figure(old)} + {move} =\u00a0{figure(new)}"
        for index, (old, move, new) in enumerate(zip(before, moves, after, strict=True))
    ]
    return [said, formula("\n".join(lines))]


def terms_view(scene: Scene) -> Picture:
    """Every coefficient, with its gradient and its part in the query's z."""
    t, model, output = scene.t, scene.model, _output(scene)
    names = [t("terms.intercept"), *fit.term_names(scene)]
    values, terms = model.feature_values(scene.query_row), model.terms(scene.query_row)[output]
    coefficients, gradient = model.path_.coefficients[-1, output], model.path_.gradient[-1, output]
    widest = np.abs(terms).max() or 1
    body = [
        [
            f"a{index}",
            names[index],
            figure(coefficients[index]),
            number(values[index], 6),
            cell(figure(terms[index]), bar=abs(terms[index]) / widest),
            fixed(gradient[index]),
        ]
        for index in range(min(len(names), MOST_IN_TABLE))
    ]
    body.append(["", "z", "", "", cell(fixed(terms.sum()), strong=True), ""])
    head = [
        "",
        *(t(f"terms.{column}") for column in ("feature", "coefficient", "query", "product", "gradient")),
    ]
    return card(
        t("terms.title", name=scene.class_name(fit.positive(scene))),
        t("equation.standardised") if scene["scale"] and model.degree > 1 else "",
        table(head, body),
        t("terms.cut", shown=MOST_IN_TABLE, count=len(names)) if len(names) > MOST_IN_TABLE else "",
        *(_step(scene) if fit.two_classes(scene) and len(names) <= MOST_IN_STEP else []),
    )
