"""How much of a KNN score is luck: a step's own model on many splits, with and without standardising."""

from dataclasses import replace

import numpy as np
from sklearn.preprocessing import scale

from core.arrays import Floats, Ints
from core.data.split import Split
from core.experiments.splits import scores_over_splits
from core.knn import KNN
from core.scoring import sweep_scores
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import message
from ui.engine.figures.palette import INK, MUTED, TEST, class_colour
from ui.engine.figures.plot import axis, key, plot
from ui.engine.page import Measure, View
from ui.engine.scene import Scene
from ui.engine.text import fixed
from ui.features.lessons.course import station_of
from ui.views import worded

SPLITS = 200
R2_SPAN = (0.0, 1.0)
BIN = 0.0125
THIS_SPLIT = class_colour(1)


def _scores(scene: Scene[KNN]) -> Floats:
    """(as measured or standardised, splits, positions of k)"""
    both = [scene.but(scale=scaled) for scaled in (False, True)]
    return scene.remember(
        (both[0].but(split=0).fit_key, "over splits"),
        lambda: scores_over_splits(
            [own.estimator() for own in both],
            scene.undisturbed,
            scene["test"],
            range(SPLITS),
            scene.swept_values,
        ),
    )


def at_present(scene: Scene[KNN]) -> Floats:
    return _scores(scene)[int(scene["scale"]), :, scene.position]


def _on_this_split(scene: Scene[KNN]) -> float:
    return float(scene.scores[1].score[scene.position])


def splits_as_low(scene: Scene[KNN]) -> int:
    return int((at_present(scene) <= _on_this_split(scene)).sum())


def splits_helped(scene: Scene[KNN]) -> int:
    raw, scaled = _scores(scene)[:, :, scene.position]
    return int((scaled > raw).sum())


def times_best(scene: Scene[KNN]) -> Ints:
    """For each k, the number of splits on which it has the best test score."""
    return np.bincount(_scores(scene)[int(scene["scale"])].argmax(axis=1), minlength=len(scene.positions))


def score_if_scaled_first(scene: Scene[KNN]) -> float:
    """The chapter's order of work, in which the test rows help to set each column's mean and deviation."""
    split, features = scene.split, scene.split.dataset.features.astype(float)
    features[:] = scale(features)
    leaky = Split.of(replace(split.dataset, features=features), split.train, split.test)
    model = leaky.fit(scene.but(scale=False).estimator())
    return float(sweep_scores(model, leaky, leaky.test, [scene["k"]]).score[0])


def _title(scene: Scene[KNN], name: str, **facts: object) -> str:
    data, columns = scene.t(f"param.data.{scene['data']}"), _columns(scene)
    return scene.t(f"spread.{name}", data=data, splits=SPLITS, k=scene["k"], columns=columns, **facts)


def _columns(scene: Scene[KNN]) -> str:
    return scene.t("spread.scaled" if scene["scale"] else "spread.raw")


def _histogram(scene: Scene[KNN]) -> Picture:
    """A dot for each split, piled up by its score."""
    t, scores, here = scene.t, np.sort(at_present(scene)), _on_this_split(scene)
    bins = np.floor(scores.clip(*R2_SPAN) / BIN)
    heights = np.arange(SPLITS) - bins.searchsorted(bins) + 1
    top, median = max(30, int(heights.max()) + 5), float(np.median(scores))
    layers = [
        marks.points((bins + 0.5) * BIN, heights, TEST, size=8),
        marks.rule(x=median),
        marks.label(median, top - 2, t("spread.median", score=fixed(median, 2))),
        marks.rule(x=here, colour=THIS_SPLIT),
        marks.label(here, top - 5, t("spread.our_score", score=fixed(here, 2)), THIS_SPLIT),
    ]
    across, upright = axis(t("spread.r2"), R2_SPAN), axis(t("spread.count"), (0, top))
    return plot(_title(scene, "histogram"), across, upright, marks=layers)


def _pairs(scene: Scene[KNN]) -> Picture:
    t, (raw, scaled) = scene.t, _scores(scene)[:, :, scene.position]
    x, y = ([_on_this_split(scene.but(scale=on))] for on in (False, True))
    layers = [
        marks.line(R2_SPAN, R2_SPAN, INK, width=1.5, dashed=True),
        marks.points(raw, scaled, TEST, size=6),
        marks.points(x, y, THIS_SPLIT, shape="diamond", size=12),
    ]
    across, upright = (axis(f"R², {t(f'spread.{name}')}", R2_SPAN) for name in ("raw", "scaled"))
    legend = [key(t("spread.one"), TEST), key(t("spread.ours"), THIS_SPLIT, "diamond")]
    return plot(_title(scene, "pairs"), across, upright, traces=legend, marks=layers)


def _best_k(scene: Scene[KNN]) -> Picture:
    counts = times_best(scene)
    layers = []
    for k, count in zip(np.array(scene.positions)[counts > 0], counts[counts > 0], strict=True):
        colour, sides = TEST if k == scene["k"] else MUTED, k + np.array([-0.4, -0.4, 0.4, 0.4])
        layers.append(marks.line(sides, [0, count, count, 0], colour, width=1, fill=0.7))
    across = axis("k", (0.3, np.flatnonzero(counts)[-1] + 1.7), dtick=1, showgrid=False)
    upright = axis(scene.t("spread.count"), (0, SPLITS / 2 if counts.max() < SPLITS / 2 else SPLITS))
    return plot(_title(scene, "best_k"), across, upright, marks=layers)


def _on_lesson_data(draw: View) -> View:
    """k and standardising follow their controls. The data stays the step's, as each title says."""

    def view(scene: Scene[KNN]) -> Picture:
        step = station_of(scene)
        if not step:
            return message("")
        own = step.scene(scene.site, scene["lang"])
        return draw(own.but(k=min(scene["k"], own.positions[-1]), scale=scene["scale"]))

    return view


VIEWS = {
    "split_scores": _on_lesson_data(_histogram),
    "split_pairs": _on_lesson_data(_pairs),
    "split_best_k": _on_lesson_data(_best_k),
}


MEASURES = {
    "test_if_scaled_first": Measure(lambda scene, _: score_if_scaled_first(scene), worded.score),
    "splits": Measure(lambda _, __: SPLITS, worded.whole),
    "median_over_splits": Measure(lambda scene, _: np.median(at_present(scene)), worded.score),
    "splits_as_low": Measure(lambda scene, _: splits_as_low(scene), worded.whole),
    "splits_helped_by_scaling": Measure(lambda scene, _: splits_helped(scene), worded.whole),
    "splits_where_best": Measure(lambda scene, _: times_best(scene)[scene.position], worded.whole),
}
