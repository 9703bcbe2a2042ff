"""Every algorithm on one scene's data and split."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

import numpy as np

from core.experiments.timing import timed_fit
from core.model import Model
from core.problem import Problem
from core.scoring import Scores, sweep_scores
from core.work import subtask
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, card, cell, table, tile
from ui.engine.figures.palette import INK, TEST
from ui.engine.figures.plot import span_of
from ui.engine.ingredients import describe, model_query, model_settings
from ui.engine.memory import reserve
from ui.engine.page import Algorithm
from ui.engine.params import Param
from ui.engine.scene import Scene
from ui.engine.shared_params import DATA, VISITOR
from ui.engine.site import Site
from ui.engine.text import number
from ui.views.plane import PlaneView
from ui.views.results import score_text
from ui.views.row_grid import row_grid

CELLS = 120
MOST_POINTS = 400  # of each side, in a picture this small


@dataclass(frozen=True, kw_only=True)
class Tuning(Param):
    """The algorithms' own settings, where those are not the defaults: `knn.k=3&tree.depth=5`."""

    default: str = ""
    site: Site

    def parse(self, text: str) -> str:
        for key, _ in parse_qsl(text, strict_parsing=True):
            page, _, name = key.partition(".")
            if page not in self.site.algorithms or name not in self.site.pages[page].params:
                raise ValueError(text)
        return text


def entrant(scene: Scene, page: Algorithm, own: Mapping[str, str] | None = None) -> Scene:
    """An algorithm's page on this scene's data, with its `own` settings; by default, those in `tuned`."""
    if own is None:
        prefix = f"{page.name}."
        own = {
            key.removeprefix(prefix): text
            for key, text in parse_qsl(scene["tuned"])
            if key.startswith(prefix)
        }
    query = {name: text for name, text in own.items() if name not in DATA and name not in VISITOR}
    query |= {name: text for name, text in scene.query.items() if name in DATA or name in VISITOR}
    return Scene(scene.site, page.name, query | {"data": scene["data"]}, scene.visitor)


def tuning(scene: Scene, visited: Mapping[str, Mapping[str, str]]) -> str:
    """`tuned`, brought up to date with what the visitor has chosen on the pages that they `visited`."""
    settings: dict[str, str] = {}
    for page in scene.site.algorithms.values():
        one = entrant(scene, page, visited.get(page.name))
        with suppress(Problem):
            if one.subject.scene:  # the page's own model enters, whatever its last stage drew
                one = one.but(view=None)
            settings |= {
                f"{page.name}.{name}": text
                for name, text in model_query(one).items()
                if name not in (*DATA, "view") and not one.table[name].private
            }
    return urlencode(settings)


@dataclass(frozen=True)
class Result:
    model: Model
    seconds: float
    train: Scores
    test: Scores


def result(scene: Scene) -> Result:
    """A fit at just these settings, since the fit that serves the whole main slider takes longer."""

    def compute() -> Result:
        model, split, value = scene.estimator(), scene.split, [scene.swept_values[scene.position]]
        with reserve(model, split):
            fitted, seconds = timed_fit(model, split)
        return Result(
            fitted, seconds, *(sweep_scores(fitted, split, rows, value) for rows in (split.train, split.test))
        )

    return scene.remember((scene.fit_key, scene[scene.page.main], "timed"), compute)


def entry(name: str, scene: Scene) -> Picture:
    pages = scene.site.algorithms
    one, t = entrant(scene, pages[name]), scene.t
    with subtask(list(pages).index(name), len(pages)):
        found = result(one)
        picture = _picture(one, found)
    train, test = (score_text(one, side.score[0]) for side in (found.train, found.test))
    if found.seconds < 1:
        time = t("milliseconds", time=number(1000 * found.seconds, 2))
    else:
        time = t("seconds", time=number(found.seconds, 2))
    shown = [
        name for name in model_settings(one) if name == one.page.main or one[name] != one.param(name).default
    ]
    return card(
        "", picture, t("scores", train=train, test=test), f"{t('fit', time=time)} · {describe(one, shown)}"
    )


def _picture(scene: Scene, found: Result) -> Picture:
    if scene.flat:
        plane = PlaneView(scene)
        layers = [plane.shading(found.model, CELLS)]
        for side, hollow in ((found.train, False), (found.test, True)):
            rows = np.random.default_rng(0).permutation(side.kept)[:MOST_POINTS]
            layers += plane.points(rows, size=4.5, hollow=hollow)
        return tile("", plane.box, layers)
    if scene.classifies:
        return tile("", *row_grid(scene, (found.train, found.test), 0))
    held_out, span = bool(len(scene.split.test)), span_of(scene.split.dataset.target)
    side = found.test if held_out else found.train
    dots = marks.points(
        scene.split.dataset.target[side.kept], side.predictions[0], TEST, size=5, hollow=held_out
    )
    return tile("", (*span, *span), [dots, marks.line(span, span, INK, width=1.5, dashed=True)])


def ranking(scene: Scene) -> Picture:
    t, held_out = scene.t, len(scene.split.test)
    scores = {}
    for page in scene.site.algorithms.values():
        with suppress(Problem):  # its own place says why
            found = result(entrant(scene, page))
            scores[page.name] = float((found.test if held_out else found.train).score[0])
    rows: list[list[Cell]] = [
        [t(f"{name}.nav"), cell(score_text(scene, score), bar=score if score > 0 else 0)]
        for name, score in sorted(scores.items(), key=lambda item: -round(item[1], 12))
    ]
    measure = t(
        "score.of_accuracy" if scene.classifies else "score.of_r2",
        side=t("score.test" if held_out else "score.train"),
    )
    if not held_out:
        caveat = t("no_test_rows")
    else:
        caveat = t("one_row", points=number(100 / held_out, 2)) if scene.classifies else t("one_split")
    return card("", table(["", measure], rows), caveat)


def lead(scene: Scene) -> Picture:
    t, split = scene.t, scene.split
    said = [t("lead")]
    if not scene.flat:
        said.append(t("no_plane_classes" if scene.classifies else "no_plane_numbers", count=scene.n_features))
    if split.is_sample:
        said.append(t("score.sample", train=len(split.train), test=len(split.test), rows=len(split.rows)))
    return card("", " ".join(said))
