"""The learning curve: would more rows help?"""

import numpy as np

from core.arrays import Floats, Ints
from core.experiments.learning import LearningCurve, learning_curve
from core.problem import Problem
from core.scoring import fold_rows
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import QUERY, TRAIN
from ui.engine.figures.plot import axis, key, plot, span_of
from ui.engine.memory import reserve
from ui.engine.scene import Scene
from ui.features.experiments.request import if_asked, offer
from ui.views import results
from ui.views.results import score_text


@results.of_shown
def view(scene: Scene) -> Picture:
    t = scene.t

    def compute() -> LearningCurve:
        model = scene.estimator(scene.positions[-1])
        with reserve(model, scene.split):
            return learning_curve(model, scene.split, scene.swept_values, scene["split"])

    work = (scene.fit_key, scene.positions, "learning curve")
    found = if_asked(scene, work, compute)
    if found is None:
        fold_rows(scene.split, 0)  # too few rows are refused before the offer, not after it
        return card(t("learning.title"), t("learning.invitation"), offer(scene, work, t("learning.start")))

    train, held_out = found.train[..., scene.position], found.held_out[..., scene.position]
    scored = np.flatnonzero(~np.isnan(held_out.mean(axis=0)))
    if not len(scored):
        raise Problem("sweep_no_score", "No size has a score.")
    half, whole = scored[np.abs(found.sizes[scored] - found.sizes[-1] / 2).argmin()], scored[-1]
    title = t(
        "learning.reading",
        half=found.sizes[half],
        before=score_text(scene, held_out[:, half].mean()),
        whole=found.sizes[whole],
        after=score_text(scene, held_out[:, whole].mean()),
    )
    # The range is that of the whole slider, so the axes stay put. R² has no floor.
    low, high = span_of([found.train.mean(axis=0), found.held_out.mean(axis=0)])
    span = (max(low, -0.5) if high > 0 else low, min(high, 1.02))
    measure = t("score.accuracy" if scene.classifies else "score.r2")
    return plot(
        title,
        axis(t("learning.rows"), (0, 1.03 * found.sizes[-1])),
        axis(measure, span, tickformat=".0%" if scene.classifies else ""),
        traces=[key(t("score.train"), TRAIN), key(t("learning.held_out"), QUERY)],
        marks=[*_band(found.sizes, train, TRAIN), *_band(found.sizes, held_out, QUERY)],
    )


def _band(sizes: Ints, scores: Floats, colour: str) -> list[Mark]:
    """The mean of the folds, within one standard deviation."""
    known = ~np.isnan(scores).any(axis=0)
    x, mean, spread = sizes[known], scores[:, known].mean(axis=0), scores[:, known].std(axis=0)
    return [
        marks.line([*x, *x[::-1]], [*(mean - spread), *(mean + spread)[::-1]], colour, width=0, fill=0.15),
        marks.line(x, mean, colour, width=2.5, dashed=colour == TRAIN),
        marks.points(x, mean, colour),
    ]
