"""Two of the model's settings against each other, cross-validated within the training rows."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats
from core.model import Model
from core.problem import Problem
from core.scoring import FOLDS, cross_validate, fold_rows
from core.work import subtask
from ui.engine.figures import Picture
from ui.engine.figures.cards import Cell, card, cell, table
from ui.engine.figures.palette import TEST
from ui.engine.ingredients import describe, label, model_settings, value_text
from ui.engine.memory import reserve
from ui.engine.params import Choice, Number, write
from ui.engine.scene import Scene, as_swept
from ui.engine.text import NO_VALUE, fixed
from ui.features.experiments.request import if_asked, offer
from ui.views.results import named, score_text

AXES = ("across", "down")
# How many values an axis takes, and the digits that count as round. One fit answers all the main slider's.
MAIN_STOPS = 12, ("1", "1.5", "2", "3", "4", "5", "7")
OTHER_STOPS = 7, ("1", "2", "5")


def sweepable(scene: Scene) -> list[str]:
    """An axis stays on offer even where the cell that was applied has no use for it."""
    names = [*[scene.page.main] * scene.param(scene.page.main).applies, *_tunable(scene)]
    if all(chosen := [scene[axis] for axis in AXES]):
        for name, other in (chosen, chosen[::-1]):
            if name not in names and name in _tunable(_where_it_applies(scene, name, other)):
                names.append(name)
    return list(dict.fromkeys(names))


def _tunable(scene: Scene) -> list[str]:
    """Not those that pick a stage's tree or sample: every cell is of the same one."""
    picks = scene.subject.made_from if scene.subject.scene else ()
    return [name for name in model_settings(scene) if name not in picks]


def _where_it_applies(scene: Scene, name: str, other: str) -> Scene:
    """A learning rate, say, may apply under only one of the solvers on the `other` axis."""
    choice = scene.param(other)
    options = choice.options if isinstance(choice, Choice) else ()
    trials = ({name: scene.param(name).default}, *({other: option} for option in options))
    scenes = (scene.but(**trial) for trial in trials)
    return (
        scene
        if scene.param(name).applies
        else next((one for one in scenes if one.param(name).applies), scene)
    )


def axes(scene: Scene) -> tuple[str, str]:
    """The chosen two; otherwise the main slider and the next slider."""
    names = sweepable(scene)
    if len(names) < 2:
        raise Problem("one_setting", "A heat map needs two settings.")
    across = scene["across"] if scene["across"] in names else names[0]
    others = sorted(
        (name for name in names if name != across), key=lambda name: not isinstance(scene.param(name), Number)
    )
    return across, scene["down"] if scene["down"] in others else others[0]


def _stops(scene: Scene, name: str) -> tuple[Any, ...]:
    """A slider's ends, its default, and round values between."""
    param = scene.param(name)
    if not isinstance(param, Number):
        return param.options if isinstance(param, Choice) else (False, True)
    count, digits = MAIN_STOPS if name == scene.page.main else OTHER_STOPS
    notches = param.notches
    if len(notches) <= count:
        return notches
    rounds = [value for value in notches[1:-1] if f"{abs(value):e}".partition("e")[0].rstrip("0.") in digits]
    stops = (notches[0], *rounds, notches[-1]) if len(rounds) > 2 else notches
    places = np.linspace(0, len(stops) - 1, count).round().astype(int)
    return tuple(sorted({param.default, *(stops[place] for place in places)}))


@dataclass(frozen=True)
class _Plan:
    """The fits behind a heat map. None of it depends on the present values of the two settings."""

    columns: tuple[Any, ...]
    rows: tuple[Any, ...]
    positions: tuple[float, ...]  # of the main slider, which every fit answers
    fits: list[Model]
    fit_of: list[list[int | None]]  # by row and column; None where the page does not allow that pair
    key: Hashable


def _plan(scene: Scene, across: str, down: str) -> _Plan:
    main = scene.page.main
    base = scene.but(**dict.fromkeys((across, down, main)))
    columns = _stops(_where_it_applies(base, across, down), across)
    rows = _stops(_where_it_applies(base, down, across), down)
    cells = {(row, column): base.but(**{across: column, down: row}) for row in rows for column in columns}
    positions = {across: columns, down: rows}.get(main) or tuple(
        sorted({scene[main]}.union(*(there.positions for there in cells.values())))
    )
    fits: dict[str, Model] = {}

    def place(row: Any, column: Any) -> int | None:
        there = cells[row, column]
        if (there[across], there[down]) != (column, row):
            return None
        model = there.shown.estimator(positions[-1])
        name = repr((type(model), sorted(vars(model).items())))
        fits.setdefault(name, model)
        return list(fits).index(name)

    fit_of = [[place(row, column) for column in columns] for row in rows]
    key = (scene.shown.split_key, tuple(fits), positions, "heat map")
    return _Plan(columns, rows, positions, list(fits.values()), fit_of, key)


def _cross_validate(scene: Scene, plan: _Plan) -> Floats:
    """(fits, positions) mean scores. A fit that is refused leaves NaN, unless all of them are."""
    values = list(map(as_swept, plan.positions))
    means = np.full((len(plan.fits), len(values)), np.nan)
    for index, model in enumerate(plan.fits):
        try:
            with subtask(index, len(plan.fits)), reserve(model, scene.split):
                means[index] = cross_validate(model, scene.split, values, scene["split"]).mean(axis=0)
        except Problem as problem:
            if problem.code == "server_full" or (index == len(means) - 1 and np.isnan(means).all()):
                raise
    return means


def view(scene: Scene) -> Picture:
    t, main, (across, down) = scene.t, scene.page.main, axes(scene)
    # Any of the page's own settings may apply in some cell, even one that does not at present.
    others = sorted(
        (name, text)
        for name, text in scene.query.items()
        if name not in (across, down, main)
        and not scene.table[name].private
        and (scene.param(name).arg or not scene.page.shares(name))
    )
    plan = scene.remember(
        (scene.page.name, scene.split_key, tuple(others), across, down, scene.positions, "plan"),
        lambda: _plan(scene, across, down),
    )
    title = named(scene, t("sweep.title", measure=t("score.accuracy" if scene.classifies else "score.r2")))
    means = if_asked(scene, plan.key, lambda: _cross_validate(scene.shown, plan))
    if means is None:
        fold_rows(scene.shown.split, 0)  # too few rows are refused before the offer, not after it
        fits = sum(len(plan.positions) if model.refits else 1 for model in plan.fits)
        invitation = t("sweep.invitation", across=label(scene, across), down=label(scene, down))
        return card(title, invitation, offer(scene, plan.key, t("sweep.start", fits=FOLDS * fits)))

    def mean_at(row: int, column: int) -> float:
        fit = plan.fit_of[row][column]
        value = {across: plan.columns[column], down: plan.rows[row]}.get(main, scene[main])
        return math.nan if fit is None else float(means[fit, plan.positions.index(value)])

    grid = np.array(
        [[mean_at(row, column) for column in range(len(plan.columns))] for row in range(len(plan.rows))]
    )
    if np.isnan(grid).all():
        raise Problem("sweep_no_score", "No cell has a score.")
    return card(title, *_blocks(scene, plan, grid))


def _blocks(scene: Scene, plan: _Plan, grid: Floats) -> list[str | Picture]:
    t, main, (across, down) = scene.t, scene.page.main, axes(scene)
    best = divmod(int(np.nanargmax(grid.round(12))), grid.shape[1])
    present = _nearest(plan.rows, scene[down]), _nearest(plan.columns, scene[across])
    # The worst few cells share the palest tint, or they would leave all the others looking alike.
    low, high = float(np.nanquantile(grid, 0.15)), float(grid[best])
    resets = dict.fromkeys((*scene.dependents(across), *scene.dependents(down)))
    kept = {**resets, "across": across, "down": down, main: write(scene[main])}

    def settings(row: int, column: int) -> dict[str, str]:
        return {across: write(plan.columns[column]), down: write(plan.rows[row])}

    def entry(row: int, column: int) -> Cell:
        score = grid[row, column]
        if np.isnan(score):
            return NO_VALUE
        text = score_text(scene, score) if scene.classifies else fixed(score, 3)
        is_best = bool(high - score < 1e-12)
        return cell(
            f"★ {text}" if is_best else text,
            colour=TEST,
            tint=0.55 * max(score - low, 0) / (high - low) if high > low else 0.2,
            strong=is_best,
            pick=kept | settings(row, column),
            chosen=(row, column) == present,
        )

    head = [
        f"{label(scene, down)} ↓  {label(scene, across)} →",
        *(value_text(scene, across, value) for value in plan.columns),
    ]
    body = [
        [
            cell(value_text(scene, down, value), strong=True),
            *(entry(row, column) for column in range(len(plan.columns))),
        ]
        for row, value in enumerate(plan.rows)
    ]
    exact = (plan.rows[present[0]], plan.columns[present[1]]) == (scene[down], scene[across])
    winner = describe(scene.but(**settings(*best)), (across, down))
    said = [
        t("sweep.best", setting=winner, score=score_text(scene, high)),
        t("sweep.present" if exact else "sweep.nearest"),
        t("sweep.unseen"),
    ]
    return [table(head, body), " ".join(said)]


def _nearest(stops: Sequence[Any], value: Any) -> int:
    if value in stops:
        return stops.index(value)
    return 0 if isinstance(value, str) else int(np.abs(np.array(stops) - value).argmin())
