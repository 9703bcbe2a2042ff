"""How well the drawn model does: its scores, and where it goes wrong."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.scoring import Scores, predictions_of
from ui.engine import what_ifs
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, card, cell, scoreboard, table
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import INK, MUTED, TEST, WRONG, class_colour, class_shape
from ui.engine.figures.plot import Trace, axis, key, plot, span_of
from ui.engine.page import View
from ui.engine.scene import Scene
from ui.engine.text import fixed, number, percent, titled

MOST_IN_MATRIX = 20


def named(scene: Scene, words: str) -> str:
    """Words about the stage's model, after its name if the picture holds other models too."""
    return titled(scene.subject.name(scene), words)


def of_shown(view: View) -> View:
    """Turns a view of a scene's own model into one of the model on screen."""

    def draw(scene: Scene) -> Picture:
        picture = view(scene.shown)
        return picture | {"title": named(scene, picture["title"])}

    return draw


def scores(scene: Scene, sentences: Sequence[str]) -> Picture:
    shown, t = scene.shown, scene.t
    split = shown.split
    figures = [
        (named(scene, label), value, detail)
        for label, value, detail in (
            _figure(shown, t("score.train"), shown.scores[0], len(split.train)),
            _figure(shown, t("score.test"), shown.scores[1], len(split.test)),
        )
    ]
    said, tags = list(sentences), what_ifs.tags(scene)
    if split.is_sample:
        tags.append((t("param.all_rows.label"), {"all_rows": "1"}))
        said.insert(0, t("score.sample", train=len(split.train), test=len(split.test), rows=len(split.rows)))
    if shown.classifies and len(shown.classifier.classes_) == 1:
        said = [t("score.one_class", name=shown.class_name(shown.classifier.classes_[0]))]
    return scoreboard(figures, said, tags)


def _figure(scene: Scene, side: str, scored: Scores, rows: int) -> tuple[str, str, str]:
    score, error = scored.score[scene.position], scored.error[scene.position]
    label = scene.t("score.of_accuracy" if scene.classifies else "score.of_r2", side=side)
    if not rows:
        return label, number(score), scene.t("score.no_rows")
    if scene.classifies:
        return label, percent(score), f"{rows - int(error)}/{rows}"
    detail = f"RMSE {number(error)}"
    return label, fixed(score), scene.t("score.no_r2", rmse=detail) if np.isnan(score) else detail


def generalisation(scene: Scene) -> str:
    """What the train and test scores say at this position of the main slider. Empty with no test score."""
    train, test = (side.score for side in scene.scores)
    here = scene.position
    if np.isnan(test[here]) or np.isnan(train[here]):
        return ""
    show = percent if scene.classifies else fixed
    best = int(np.nanargmax(test))
    facts = {"best": show(test[best]), "setting": setting_at(scene, best)}
    one_row = scene.classifies / len(scene.split.test)  # too little to call a model overfitted on
    if test[best] - test[here] <= max(0.015, one_row + 1e-9):
        return scene.t("verdict.near_best", **facts)
    if train[here] > train[best]:
        return scene.t("verdict.overfits", **facts)
    return scene.t("verdict.underfits" if train[best] - train[here] > 0.02 else "verdict.below_best", **facts)


def setting_at(scene: Scene, position: int) -> str:
    return f"{scene.t(f'param.{scene.page.main}.short')} = {number(scene.positions[position])}"


def class_cell(scene: Scene, label: int, *, strong: bool = False) -> Cell:
    return cell(scene.class_name(label), colour=class_colour(label), shape=class_shape(label), strong=strong)


def confusion(scene: Scene) -> Picture:
    split, t = scene.split, scene.t
    rows = split.test if len(split.test) else split.train
    predicted = predictions_of(scene.model, scene.model.answer(split.rows[rows]))
    n_classes = len(split.dataset.classes)
    pairs = split.dataset.target[rows] * n_classes + predicted
    counts = np.bincount(pairs, minlength=n_classes**2).reshape(n_classes, n_classes)
    labels = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:MOST_IN_MATRIX])

    worst = (counts - np.diag(counts.diagonal())).max()

    def count_cell(actual: int, guess: int) -> Cell:
        count = counts[actual, guess]
        if actual == guess or not count:
            return cell(str(count))
        return cell(str(count), colour=WRONG, tint=0.15 + 0.3 * count / worst, strong=True)

    body = [
        [class_cell(scene, actual), *(count_cell(actual, guess) for guess in labels)] for actual in labels
    ]
    head = [t("confusion.corner"), *(class_cell(scene, label) for label in labels)]
    cut = t("confusion.largest", shown=len(labels), count=n_classes) if len(labels) < n_classes else ""
    return card(t("confusion.test" if len(split.test) else "confusion.train"), table(head, body), cut)


def _actual_and_predicted(scene: Scene) -> list[tuple[Floats, Floats]]:
    target = scene.split.dataset.target
    return [(target[side.kept], side.predictions[scene.position]) for side in scene.scores]


def _by_side(scene: Scene, spots: Sequence[tuple[Floats, Floats]]) -> tuple[list[Trace], list[Mark]]:
    keys = [key(scene.t("score.train"), MUTED), key(scene.t("score.test"), TEST, hollow=True)]
    return keys, [marks.points(*spots[0], MUTED, size=5), marks.points(*spots[1], TEST, hollow=True)]


def predicted(scene: Scene) -> Picture:
    span = span_of(scene.split.dataset.target)
    keys, dots = _by_side(scene, _actual_and_predicted(scene))
    x = axis(scene.t("predicted.actual"), span, constrain="domain")
    y = axis(scene.t("predicted.predicted"), span, constrain="domain", scaleanchor="x")
    diagonal = marks.line(span, span, INK, width=1.5, dashed=True)
    return plot(scene.t("predicted.title"), x, y, traces=keys, marks=[*dots, diagonal])


def residuals(scene: Scene) -> Picture:
    target = scene.split.dataset.target
    keys, dots = _by_side(scene, [(guess, actual - guess) for actual, guess in _actual_and_predicted(scene)])

    def widest() -> float:
        gaps = [np.abs(side.predictions - target[side.kept]).max(initial=0) for side in scene.scores]
        return float(max(gaps))

    reach = scene.remember((scene.fit_key, "widest residual", scene.positions), widest)
    x = axis(scene.t("predicted.predicted"), span_of(target))
    y = axis(scene.t("residuals.axis"), span_of([-reach, reach]))
    return plot(scene.t("residuals.title"), x, y, traces=keys, marks=[*dots, marks.rule(y=0)])


def score_text(scene: Scene, score: float) -> str:
    return percent(score) if scene.classifies else fixed(score)
