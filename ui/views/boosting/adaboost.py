"""AdaBoost's working: the rows' weights, ε, α and the update."""

import math
from dataclasses import replace

import numpy as np

from core.boosting.adaboost import AdaBoostRound
from core.scoring import predictions_of
from core.trees.scan import TIE
from core.trees.structure import Tree
from core.trees.working import Candidates
from ui.figures import marks
from ui.figures.cards import card, formula, table
from ui.figures.palette import INK, MUTED
from ui.figures.plot import key
from ui.page import Picture
from ui.scene import Scene
from ui.text import exact, fixed, number, percent
from ui.views import tree_diagram
from ui.views.boosting import rounds
from ui.views.boosting.rounds import precise
from ui.views.plane import PlaneView

SIZES = (3.0, 34.0)  # the least and most pixels across a point
RINGS = (7, 12, 18, 26, 36, 48)  # a missed point gets the smallest that goes round it
MOST_CANDIDATES = 10
MOST_TIES = 4
MOST_LISTED = 3  # with more classes, a node gives only its heaviest


def _round(scene: Scene) -> AdaBoostRound:
    working: AdaBoostRound = rounds.working(scene)
    return working


def sentence(scene: Scene) -> str:
    this = _round(scene)
    facts = {"round": rounds.shown(scene), "error": fixed(this.error), "alpha": fixed(this.alpha)}
    return scene.t("sentence.classes" if scene.classifies else "sentence.values", **facts)


def learner(scene: Scene) -> Picture:
    """This round's learner, over the weights that it was fitted to."""
    t, plane, this, places = scene.t, PlaneView(scene), _round(scene), rounds.plotted(scene)
    rows, size = scene.split.train[places], plane.point_size()
    sizes = np.clip(size * np.sqrt(this.weights_before[places] * len(this.weights_before)), *SIZES).round()
    layers = plane.layered(plane.shading(this.learner, voter=True), plane.points(rows, size=sizes))
    legend = [key(t("learner.weight"), MUTED, size=12)]
    if scene.classifies:
        rings = np.where(this.missed[places], np.searchsorted(RINGS, sizes * 1.3 + 2), -1)
        for index, across in enumerate(RINGS):
            xs, ys = plane.spots[rows[rings == index]].T
            layers.append(marks.rings(xs, ys, size=across, width=0.8))
        legend.append(key(t("learner.missed"), INK, hollow=True, size=14))
    kept = scene.model.n_rounds_ == rounds.shown(scene)
    title = t("learner.title" if kept else "learner.dropped", round=rounds.shown(scene))
    return rounds.level(scene, plane.picture(title, layers, legend=legend))


def drawn(scene: Scene) -> tuple[Tree, tree_diagram.Looks]:
    tree = _round(scene).learner.tree_
    usual = tree_diagram.usual_looks(scene, tree)

    def weighted(node: int) -> tree_diagram.Look:
        weights = tree.value[node] * tree.weight[node]
        parts = weights if len(weights) <= MOST_LISTED else (weights.max(), weights.sum())
        detail = (" : " if len(weights) <= MOST_LISTED else " / ").join(number(part, 3) for part in parts)
        return replace(usual(node), details=[detail])

    return tree, weighted if scene.classifies else usual


def diagram(scene: Scene) -> Picture:
    tree, looks = drawn(scene)
    kind = "values" if not scene.classifies else "classes" if tree.value.shape[1] <= MOST_LISTED else "many"
    title = scene.t(f"tree.{kind}", round=rounds.shown(scene))
    return tree_diagram.diagram(scene, tree, title, looks)


def arithmetic(scene: Scene) -> Picture:
    t, this, stopped = scene.t, _round(scene), rounds.why_stopped(scene)
    kind = "classes" if scene.classifies else "values"
    error = t(f"steps.{kind}_error", count=int(this.missed.sum()), rows=len(this.losses))
    steps: list[str | Picture] = [
        error,
        formula(f"ε = Σ w{'' if scene.classifies else '·L'} = {precise(this.error)}"),
    ]
    if stopped:
        steps += [stopped, t("steps.by_convention", alpha=exact(this.alpha)) if this.alpha else ""]
    else:
        steps += [t(f"steps.{kind}_alpha"), formula(_alpha(scene, this)), t(f"steps.{kind}_update")]
        steps += _class_update(scene, this) if scene.classifies else _value_update(scene, this)
    return card(t("steps.title", round=rounds.shown(scene)), *steps)


def _alpha(scene: Scene, this: AdaBoostRound) -> str:
    def rule(error: str, classes: str, rate: str) -> str:
        odds = f"ln((1 − {error}) / {error})"
        if scene.classifies:
            odds = f"½ [{odds} + ln({classes} − 1)]" if K > 2 else f"½ {odds}"
        return odds if scene["rate"] == 1 else f"{rate} × {odds}"

    K = len(scene.model.classes_) if scene.classifies else 0
    worked = rule(precise(this.error), str(K), exact(scene["rate"]))
    return f"α = {rule('ε', 'K', 'ν')}\n   = {worked} = {precise(this.alpha)}"


def _class_update(scene: Scene, this: AdaBoostRound) -> list[str | Picture]:
    up, down, Z = precise(math.exp(this.alpha)), precise(math.exp(-this.alpha)), precise(this.normaliser)
    lines = [f"Z = ε·e^α + (1 − ε)·e^−α = {Z}"]
    for name, rows, factor in (("missed", this.missed, up), ("right", ~this.missed, down)):
        place = int(np.where(rows, this.weights_before, -1).argmax())
        worked = (
            f"{precise(this.weights_before[place])} × {factor} / {Z} = {precise(this.weights_after[place])}"
        )
        lines.append(scene.t(f"steps.{name}", row=scene.split.train[place] + 1, worked=worked))
    share = percent(this.weights_after[this.missed].sum())
    return [formula("\n".join(lines)), scene.t("steps.share", share=share)]


def _value_update(scene: Scene, this: AdaBoostRound) -> list[str | Picture]:
    Z = precise(this.normaliser)
    lines = [f"Z = Σ w·e^(−α(1 − L)) = {Z}"]
    for name, place in (("worst", this.losses.argmax()), ("best", this.losses.argmin())):
        power = f"e^(−{precise(this.alpha)} × {precise(1 - this.losses[place])})"
        worked = (
            f"{precise(this.weights_before[place])} × {power} / {Z} = {precise(this.weights_after[place])}"
        )
        lines.append(scene.t(f"steps.{name}", row=scene.split.train[place] + 1, worked=worked))
    return [formula("\n".join(lines))]


def rows(scene: Scene) -> Picture:
    t, this, split = scene.t, _round(scene), scene.split
    answers = predictions_of(this.learner, this.learner.answer(split.rows[split.train]))
    columns = {
        t("rows.before"): rounds.bars(this.weights_before),
        t("rows.answer"): lambda place: rounds.target_cell(scene, answers[place]),
    }
    if (draws := this.draws) is None:
        columns[t("learner.missed")] = lambda place: "✕" * int(this.missed[place])
    else:
        columns[t("rows.draws")] = lambda place: str(draws[place])
        columns["L"] = rounds.values(this.losses)
    columns[t("rows.after")] = rounds.bars(this.weights_after)
    return rounds.rows_card(scene, t("rows.title", round=rounds.shown(scene)), columns, this.weights_after)


def history(scene: Scene) -> Picture:
    errors, alphas = scene.model.errors_, scene.model.alphas_
    columns = {"ε": rounds.values(errors), "α": rounds.values(alphas)}
    if not scene.classifies:
        return rounds.history(scene, columns)
    notes = scene.t("doubled"), scene.t("low_loss") if len(scene.model.classes_) > 2 else ""
    return rounds.history(scene, {**columns, "2α": rounds.values(2 * alphas)}, *notes)


def candidates(scene: Scene) -> Picture:
    """The root's best splits, as a textbook lists a stump's."""
    t, model = scene.t, _round(scene).learner
    root, wording = model.working(0), tree_diagram.Wording(scene, model.tree_)

    def test(options: Candidates, index: int) -> str:
        feature, value = options.feature, options.thresholds[index]
        if options.is_category:
            outcome = f"= {scene.value_name(feature, value)}"
        else:
            outcome = (
                t("diagram.has_value") if math.isinf(value) else f"≤ {wording.threshold(feature, value)}"
            )
        said = f"{scene.feature_name(feature)} {outcome}"
        return t("splits.or_missing", test=said) if options.missing_left[index] else said

    def rank(line: int, index: int) -> tuple[int, float]:
        options = root.features[line]
        tied = options.tied[index] and options.feature in root.tied_features
        return 0 if (line, index) == root.chosen else 1 if tied else 2, -options.gains[index]

    leaders = [
        (line, int(index))
        for line, options in enumerate(root.features)
        for index in np.argsort(np.where(options.tied, -np.inf, -options.gains), kind="stable")[
            :MOST_CANDIDATES
        ]
    ]
    errors = [options.errors for options in root.features] if scene.classifies else []
    body = [
        [
            test(root.features[line], index),
            precise(root.features[line].gains[index]),
            *([precise(errors[line][index])] if errors else []),
            (t("splits.taken"), t("splits.tied"), "")[rank(line, index)[0]],
        ]
        for line, index in sorted(leaders, key=lambda entry: rank(*entry))[:MOST_CANDIDATES]
    ]
    by_error = ""
    if errors and body:
        least = np.concatenate(errors).min()
        best = [
            (options, int(index))
            for options, own in zip(root.features, errors, strict=True)
            for index in np.flatnonzero(own <= least + TIE)
        ]
        tests = [test(*entry) for entry in best[:MOST_TIES]] + ["…"] * (len(best) > MOST_TIES)
        by_error = t("splits.least_error", error=precise(least), tests=t.listing(tests))
    head = [t("splits.split"), t("splits.gain"), *[t("splits.error")] * scene.classifies, ""]
    return card(t("splits.title", round=rounds.shown(scene)), table(head, body), t("splits.rule"), by_error)
