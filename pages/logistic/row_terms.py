"""The log-likelihood as a picture: a bar for what each training row adds to it."""

import numpy as np

from core import LogisticRegression
from ui.engine.figures import Picture, marks
from ui.engine.figures.palette import class_colour
from ui.engine.figures.plot import axis, plot
from ui.engine.scene import Scene

MOST_BARS = 200
FLOOR = -3.2  # the axis reaches at least this far, so that bars can be compared between curves


def view(scene: Scene[LogisticRegression]) -> Picture:
    t, split = scene.t, scene.split
    order = np.argsort(split.rows[split.train[:MOST_BARS], 0], kind="stable")
    terms, labels = scene.model.row_log_likelihoods()[order], split.dataset.target[split.train[order]]
    bars = []
    for place, (term, label) in enumerate(zip(terms.tolist(), labels.tolist(), strict=True), 1):
        sides = place + np.array([-0.4, -0.4, 0.4, 0.4])
        bars.append(marks.line(sides, [0, term, term, 0], class_colour(label), width=1, fill=0.85))
    name = t("row_terms.rows", name=scene.feature_name(0))
    across = axis(name, (0.3, len(bars) + 0.7), showgrid=False, showticklabels=False)
    upright = axis(t("row_terms.term"), (min(FLOOR, 1.05 * terms.min()), 0))
    title = t("row_terms.title" if len(bars) == len(split.train) else "row_terms.first", count=len(bars))
    return plot(title, across, upright, marks=bars)
