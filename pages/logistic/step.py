"""The arithmetic of the optimiser's last step, as a worked sum and beside its code."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from core import LogisticRegression, likelihood, logistic
from core.arrays import Floats
from core.logistic_explained.working import newton_step
from pages.logistic import fit
from pages.logistic.fit import figure
from pages.logistic.terms import Terms
from ui.engine.digits import FOUR_DIGITS, Rounder, Style, settled
from ui.engine.figures import Picture
from ui.engine.figures.cards import formula
from ui.engine.page import Listing
from ui.engine.scene import Scene
from ui.engine.text import exact, fixed
from ui.engine.typeset import typeset

MOST_COEFFICIENTS = 3
LISTED_ROWS = 3
WORST_CONDITION = 1e10  # beyond it, even every digit of H would not give the step


def worked(terms: Terms) -> list[str | Picture]:
    scene = terms.scene
    if not terms.model.n_iter_:
        return [scene.t("step.none"), formula(f"g = Σ (y − P)·x = {_listed(terms.gradient())}")]
    if not _is_small(terms):
        return []
    said, lines = _gradient(terms) if scene["solver"] == "gradient" else _newton(terms)
    return [said, formula("\n".join(lines))]


def listing(scene: Scene[LogisticRegression]) -> Listing:
    """The Code view: the step that led to the drawn model, from where it began."""
    t, terms, model, solver = scene.t, Terms(scene), scene.model, scene["solver"]
    began = max(model.n_iter_ - 1, 0)
    before, rows = model.at(began), scene.split.rows[scene.split.train[: LISTED_ROWS + 1]]
    z = before.z(rows).reshape(len(rows), -1)[:, terms.output]
    heart: Callable[..., object]
    if solver == "newton":
        heart, update = logistic.newton, "there ="
        g, a = terms.gradient(began), terms.coefficients()
    else:  # these are the coefficients that its rule adds to
        heart, update, path = logistic.gradient_ascent, "a = a +", model.standardised_path_
        g, a = terms.settled(path.gradient[began, terms.output], 1), path.coefficients[-1, terms.output]
    numbers = {
        "z =": _first_few(z, LISTED_ROWS, figure),
        "p, ln_own =": _first_few(before.answer(rows)[:, fit.place(scene)], LISTED_ROWS, figure),
        "L =": fixed(model.path_.log_likelihood[began]),
        "g = here": f"g = {_first_few(g, MOST_COEFFICIENTS, FOUR_DIGITS)}",
        update if model.n_iter_ else "here = likelihood": f"a = {_first_few(a, MOST_COEFFICIENTS, figure)}",
    }
    if model.n_iter_ and fit.two_classes(scene) and _is_small(terms):
        _, lines = _newton(terms) if solver == "newton" else _gradient(terms)
        numbers[update] = "; ".join(line for line in lines if line.startswith("a"))
        working = [line for line in lines if not line.startswith("a")]
        numbers |= zip(("g = here", "H.move_to", "step ="), working, strict=False)
    caption = [
        t("code.step", step=model.n_iter_) if model.n_iter_ else t("code.start"),
        *[t("code.of_class", name=scene.class_name(fit.positive(scene)))] * (not fit.two_classes(scene)),
        *[t("code.standardised")] * (scene["scale"] and solver == "gradient"),
    ]
    return Listing(solver, [likelihood.slope, heart], numbers, t.listing(caption))


def _is_small(terms: Terms) -> bool:
    count = len(terms.kept) + len(terms.references) * (terms.scene["solver"] == "gradient")
    return bool(count <= MOST_COEFFICIENTS)


def _first_few(values: Floats, count: int, show: Style) -> str:
    return f"({', '.join([*map(show, values[:count]), *['…'] * (len(values) > count)])})"


def _listed(values: Iterable[float], show: Style = FOUR_DIGITS) -> str:
    return f"({', '.join(map(show, values))})"


def _gradient(terms: Terms) -> tuple[str, list[str]]:
    """In the coefficients that the optimiser holds, which need not be the equation's."""
    scene, model = terms.scene, terms.model
    rate, rows = model.learning_rate, len(scene.split.train)
    if scene["scale"] or terms.references:
        path, kind = model.standardised_path_, "standardised" if scene["scale"] else "every_category"
        (before, after), gradient = path.coefficients[-2:, 0], terms.settled(path.gradient[-2, 0], 1)
        before, after = ([settled(a, np.abs(line).max()) for a in line] for line in (before, after))
    else:
        before, after = terms.coefficients(-2), terms.coefficients()
        gradient, kind = terms.gradient(-2), "gradient"

    def line(index: int, old: float, slope: float, new: float) -> tuple[str, str]:
        slopes = FOUR_DIGITS.enough(lambda r: old + rate * r(slope) / rows, new, figure)
        olds = figure.enough(lambda r: r(old) + rate * slopes.rounded(slope) / rows, new)
        move = f"{exact(rate)} × {slopes.term(slope)} / {rows}"
        return slopes(slope), typeset(f"a{index} = {olds(old)} + {move} =\u00a0{figure(new)}")

    slopes, lines = zip(*map(line, range(len(after)), before, gradient, after), strict=True)
    return scene.t(f"step.{kind}", step=model.n_iter_), [f"g = ({', '.join(slopes)})", *lines]


def _newton(terms: Terms) -> tuple[str, list[str]]:
    t, step = terms.scene.t, newton_step(terms.model)
    before, after, gradient = terms.coefficients(-2), terms.coefficients(), terms.gradient(-2)
    moves = np.array([settled(new - old, new) for old, new in zip(before, after, strict=True)])

    def line(index: int, old: float, move: float, new: float) -> str:
        show = figure.enough(lambda r: r(old) + r(move), new)
        return typeset(f"a{index} = {show(old)} + {show.term(move)} =\u00a0{figure(new)}")

    lines = list(map(line, range(len(after)), before, moves, after))
    curvature = step.curvature[np.ix_(terms.kept, terms.kept)]
    if not _is_solvable(curvature):
        return t("step.singular", step=terms.model.n_iter_), lines
    share = 1.0 if abs(step.share - 1) < 1e-5 else step.share

    def solved(index: int, r: Rounder) -> float:
        rounded = np.vectorize(r, otypes=[float])
        return float(r(share) * np.linalg.solve(rounded(curvature), rounded(gradient))[index])

    # The digits that one coefficient needs are the least that the next may have, until all are content.
    show, tried = FOUR_DIGITS, None
    while show != tried:
        tried = show
        for index, move in enumerate(moves):
            show = show.enough(partial(solved, index), move, FOUR_DIGITS)
    solving = [
        f"g = {_listed(gradient, show)}",
        f"H = ({'; '.join(', '.join(map(show, row)) for row in curvature)})",
        f"{'' if share == 1 else f'{show(share)} × '}H⁻¹·g = {_listed(moves)}",
    ]
    said = [t("step.newton", step=terms.model.n_iter_), *[t("step.shortened")] * (share != 1)]
    return " ".join(said), [*solving, *lines]


def _is_solvable(curvature: Floats) -> bool:
    sizes = np.sqrt(curvature.diagonal())
    return bool(sizes.all() and np.linalg.cond(curvature / sizes / sizes[:, None]) < WORST_CONDITION)
