"""AdaBoost's working: the rows' weights, ε, α and the update."""

import math

import numpy as np

from core.adaboost import AdaBoost, AdaBoostRound
from core.arrays import Bools, Floats
from core.fast.split_scan import TIE
from core.scoring import predictions_of
from core.trees.cart_working import stump_errors
from core.trees.structure import ONE_VS_REST, Tree
from core.trees.working import Candidates
from pages.boosting import rounds
from pages.boosting.rounds import precise
from ui.engine.digits import ROUNDING, Rounder, Style, settled
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, formula, table
from ui.engine.figures.palette import MUTED
from ui.engine.figures.plot import key, mistake_key
from ui.engine.scene import Scene
from ui.engine.text import exact, percent
from ui.engine.typeset import stacked, typeset
from ui.views import tree_diagram
from ui.views.plane import PlaneView

SIZES = (3.0, 34.0)  # the least and most pixels across a point
MOST_CANDIDATES = 10
MOST_TIES = 4
WEIGHT = Style(digits=3)


def _round(scene: Scene[AdaBoost]) -> AdaBoostRound:
    working: AdaBoostRound = rounds.working(scene)
    return working


def sentence(scene: Scene[AdaBoost]) -> str:
    this = _round(scene)
    facts = {"round": rounds.shown(scene), "error": precise(this.error), "alpha": precise(this.alpha)}
    return scene.t("sentence.classes" if scene.classifies else "sentence.values", **facts)


def learner(scene: Scene[AdaBoost]) -> Picture:
    """This round's learner, over the weights that it was fitted to."""
    kept = scene.model.n_rounds_ == rounds.shown(scene)
    return _weighted(scene, _round(scene).weights_before, "learner.title" if kept else "learner.dropped")


def reweighted(scene: Scene[AdaBoost]) -> Picture:
    """This round's learner, over the weights that its mistakes leave to the next."""
    return _weighted(scene, _round(scene).weights_after, "learner.reweighted")


def _weighted(scene: Scene[AdaBoost], weights: Floats, title: str) -> Picture:
    t, plane, this, places = scene.t, PlaneView(scene), _round(scene), rounds.plotted(scene)
    rows, size = scene.split.train[places], plane.point_size()
    sizes = np.clip(size * np.sqrt(weights[places] * len(weights)), *SIZES).round()
    layers = plane.layered(plane.shading(this.learner, voter=True), plane.points(rows, size=sizes))
    legend = [key(t("learner.weight"), MUTED, size=12)]
    if scene.classifies:
        missed = this.missed[places]
        xs, ys = plane.spots[rows[missed]].T
        layers.append(marks.crosses(xs, ys, sizes[missed]))
        legend.append(mistake_key(t("learner.missed"), layers))
    return rounds.level(scene, plane.picture(t(title, round=rounds.shown(scene)), layers, legend=legend))


def drawn(scene: Scene[AdaBoost]) -> tuple[Tree, tree_diagram.Looks]:
    tree = _round(scene).learner.tree_
    if not scene.classifies:
        return tree, tree_diagram.usual_looks(scene, tree)
    return tree, tree_diagram.class_looks(scene, tree, scene.classifier.classes_, WEIGHT)


def diagram(scene: Scene[AdaBoost]) -> Picture:
    tree, looks = drawn(scene)
    kind = "classes" if scene.classifies else "values"
    title = scene.t(f"tree.{kind}", round=rounds.shown(scene))
    return tree_diagram.diagram(scene, tree, title, looks, weighted=scene.classifies)


def arithmetic(scene: Scene[AdaBoost]) -> Picture:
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
        steps += [t(f"steps.{kind}_alpha"), formula(stacked(_alpha(scene, this))), t(f"steps.{kind}_update")]
        steps += _class_update(scene, this) if scene.classifies else _value_update(scene, this)
    return card(t("steps.title", round=rounds.shown(scene)), *steps)


def _alpha(scene: Scene[AdaBoost], this: AdaBoostRound) -> str:
    def rule(error: str, classes: str, rate: str) -> str:
        odds = f"ln((1 − {error}) / {error})"
        if scene.classifies:
            odds = f"½ [{odds} + ln({classes} − 1)]" if K > 2 else f"½ {odds}"
        return odds if scene["rate"] == 1 else f"{rate} × {odds}"

    K = len(scene.classifier.classes_) if scene.classifies else 0

    def redone(r: Rounder) -> float:
        odds = math.log((1 - r(this.error)) / r(this.error))
        return float(scene["rate"] * ((odds + math.log(K - 1)) / 2 if K else odds))

    worked = rule(precise.enough(redone, this.alpha)(this.error), str(K), exact(scene["rate"]))
    return f"α = {rule('ε', 'K', 'ν')}\n   = {worked} = {precise(this.alpha)}"


def _as_held(this: AdaBoostRound, place: int, result: float) -> float:
    """The model's own weight, where only rounding differs: 1/32 may be printed either way."""
    held = float(this.weights_after[place])
    return held if math.isclose(result, held, rel_tol=1e-7) else result


def _update(scene: Scene[AdaBoost], name: str, place: int, worked: str, result: float) -> str:
    """One row's new weight. The model lets none fall to 0, from where it could never rise."""
    held, worked = _round(scene).weights_after[place], typeset(worked)
    if result == held:
        worked += f" = {WEIGHT(held)}"
    else:
        worked = scene.t("steps.raised", worked=f"{worked} = {WEIGHT(result)}", least=WEIGHT(held))
    return scene.t(f"steps.{name}", row=scene.split.train[place] + 1, worked=worked)


def _class_update(scene: Scene[AdaBoost], this: AdaBoostRound) -> list[str | Picture]:
    ε, Z, up, down = this.error, this.normaliser, math.exp(this.alpha), math.exp(-this.alpha)
    show = WEIGHT.enough(lambda r: r(ε) * r(up) + r(1 - ε) * r(down), Z)
    lines = [
        typeset("Z = ε·e^α + (1 − ε)·e^−α"),
        f"   = {show(ε)} × {show(up)} + {show(1 - ε)} × {show(down)} = {WEIGHT(Z)}",
    ]

    def line(name: str, rows: Bools, factor: float) -> str:
        place = int(np.where(rows, this.weights_before, -1).argmax())
        before = this.weights_before[place]
        after = _as_held(this, place, before * factor / Z)
        show = WEIGHT.enough(lambda r: r(before) * r(factor) / r(Z), after)
        return _update(scene, name, place, f"{show(before)} × {show(factor)} / {show(Z)}", after)

    lines += [line("missed", this.missed, up), line("right", ~this.missed, down)]
    share = percent(this.weights_after[this.missed].sum())
    return [formula("\n".join(lines)), scene.t("steps.share", share=share)]


def _value_update(scene: Scene[AdaBoost], this: AdaBoostRound) -> list[str | Picture]:
    α, Z = this.alpha, this.normaliser

    def line(name: str, place: int) -> str:
        before, rest = this.weights_before[place], 1 - this.losses[place]

        def redone(r: Rounder) -> float:
            return r(before) * math.exp(-r(α) * r(rest)) / r(Z)

        after = _as_held(this, place, redone(float))
        show = WEIGHT.enough(redone, after)
        worked = f"{show(before)} × e^(−{show(α)} × {show(rest)}) / {show(Z)}"
        return _update(scene, name, place, worked, after)

    lines = [line("worst", int(this.losses.argmax())), line("best", int(this.losses.argmin()))]
    return [formula("\n".join([typeset(f"Z = Σ w·e^(−α(1 − L)) = {WEIGHT(Z)}"), *lines]))]


def rows(scene: Scene[AdaBoost]) -> Picture:
    t, this, split = scene.t, _round(scene), scene.split
    answers = predictions_of(this.learner, this.learner.answer(split.rows[split.train]))
    columns = {
        t("rows.before"): rounds.bars(this.weights_before, this.weights_after),
        t("rows.answer"): lambda place: rounds.target_cell(scene, answers[place]),
    }
    if (draws := this.draws) is None:
        columns[t("learner.missed")] = lambda place: "✕" * int(this.missed[place])
    else:
        columns[t("rows.draws")] = lambda place: str(draws[place])
        columns["L"] = rounds.values(np.where(this.losses > ROUNDING, this.losses, 0))
    columns[t("rows.after")] = rounds.bars(this.weights_after, this.weights_before)
    return rounds.rows_card(scene, t("rows.title", round=rounds.shown(scene)), columns, this.weights_after)


def history(scene: Scene[AdaBoost]) -> Picture:
    errors, alphas = scene.model.errors_, scene.model.alphas_
    columns = {"ε": rounds.values(errors), "α": rounds.values(alphas)}
    if not scene.classifies:
        return rounds.history(scene, columns)
    notes = scene.t("doubled"), scene.t("low_loss") if len(scene.classifier.classes_) > 2 else ""
    return rounds.history(scene, {**columns, "2α": rounds.values(2 * alphas)}, *notes)


def candidates(scene: Scene[AdaBoost]) -> Picture:
    """The root's best splits, as a textbook lists a stump's."""
    t, model = scene.t, _round(scene).learner
    root, wording = model.working(0), tree_diagram.Wording(scene, model.tree_)

    def test(options: Candidates, index: int) -> str:
        feature, value = options.feature, options.thresholds[index]
        if options.kind == ONE_VS_REST:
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
    errors = [stump_errors(options) for options in root.features] if scene.classifies else []
    gains = {
        (line, place): settled(root.features[line].gains[place], root.impurity) for line, place in leaders
    }
    show = precise.ranking(gains.values())
    body = [
        [
            test(root.features[line], index),
            show(gains[line, index]),
            *([precise(settled(errors[line][index], 1))] if errors else []),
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
        by_error = t("splits.least_error", error=precise(settled(least, 1)), tests=t.listing(tests))
    head = [t("splits.split"), t("splits.gain"), *[t("splits.error")] * scene.classifies, ""]
    return card(t("splits.title", round=rounds.shown(scene)), table(head, body), t("splits.rule"), by_error)
