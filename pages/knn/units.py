"""Two features as the distance sees them: a unit of one is as long as a unit of the other."""

from core.knn import KNN
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import message
from ui.engine.figures.palette import TEST
from ui.engine.figures.plot import axis, plot, span_of
from ui.engine.scene import Scene

LEAST_SHARE = 0.66  # of the longer axis, that the shorter one spans


def view(scene: Scene[KNN]) -> Picture:
    t, embedding = scene.t, scene.model.embedding_
    pair = [int(scene["x"]), int(scene["y"])] if scene.n_features > 1 else []
    if not (pair and embedding.is_numeric[pair].all()):
        return message(t("units.needs_numbers"))
    values = embedding.points(scene.split.rows[scene.scores[0].kept])[:, pair].T
    spans = list(map(span_of, values))
    least = LEAST_SHARE * max(high - low for low, high in spans)
    axes = []
    for feature, (low, high) in zip(pair, spans, strict=True):
        more = max(least - (high - low), 0) / 2
        axes.append(axis(scene.feature_name(feature), (low - more, high + more), constrain="domain"))
    title = t("units.scaled" if scene["scale"] else "units.raw")
    dots = marks.points(values[0], values[1], TEST, size=6, outline=TEST)
    return plot(title, axes[0], axes[1] | {"scaleanchor": "x"}, marks=[dots])
