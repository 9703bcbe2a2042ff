"""A against B in numbers: the scores, what flipped, and whether the difference is more than luck."""

import numpy as np

from core.arrays import Floats, Ints
from core.data.split import LIVE_ROWS, split_rows
from core.experiments.overlap import flips, root_mean_square
from core.experiments.splits import paired_difference, scores_over_splits
from core.problem import Problem
from core.work import subtask
from ui.engine import what_ifs
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, scoreboard
from ui.engine.ingredients import changes
from ui.engine.memory import reserve
from ui.engine.pin import pinned
from ui.engine.scene import Scene
from ui.engine.text import number, percent
from ui.features.experiments.pair import Pair, gain_text
from ui.features.experiments.request import if_asked, offer
from ui.views.results import score_text

SPLITS = 30


def scores(scene: Scene) -> Picture:
    pair, t = Pair(scene), scene.t
    changed = changes(pinned(scene), scene)
    said = t("versus.changed", changes=t.listing(changed)) if changed else t("versus.unchanged")
    gain, caveat = _gain(pair)
    unit = t("versus.points") if scene.classifies and not np.isnan(gain) else ""
    figures = [_figure(pair.a, "A"), _figure(scene, "B"), ("B − A", gain_text(scene, gain), unit)]
    return scoreboard(figures, [said, caveat], what_ifs.tags(scene))


def _figure(scene: Scene, name: str) -> tuple[str, str, str]:
    """The test score; or the training score, if there are no test rows."""
    t = scene.t
    train, test = (side.score[scene.position] for side in scene.scores)
    measure = "score.of_accuracy" if scene.classifies else "score.of_r2"
    if not len(scene.split.test):
        return f"{name} · {t(measure, side=t('score.train'))}", score_text(scene, train), ""
    return f"{name} · {t(measure, side=t('score.test'))}", score_text(scene, test), ""


def _gain(pair: Pair) -> tuple[float, str]:
    """B's score minus A's on the same rows, and a caveat if those are not all the rows that either scores."""
    a, b, shared = pair.a, pair.b, pair.overlap
    if len(shared.test) and pair.same_test_rows:
        return b.scores[1].score[b.position] - a.scores[1].score[a.position], ""
    if len(shared.test):
        return _gain_on(pair, shared.test), b.t("versus.fewer_rows", count=len(shared.test))
    if shared.same_data and not len(a.split.test) + len(b.split.test):
        return _gain_on(pair, shared.train), b.t("versus.no_test_rows")
    return np.nan, b.t("versus.no_shared_test" if shared.same_data else "versus.other_data")


def _gain_on(pair: Pair, rows: Ints) -> float:
    truth, (a, b) = pair.b.split.dataset.target[rows], pair.predictions(rows)
    if pair.b.classifies:
        return float(np.mean(b == truth) - np.mean(a == truth))
    if not np.ptp(truth):
        return np.nan
    return float((np.mean((a - truth) ** 2) - np.mean((b - truth) ** 2)) / truth.var())


def flipped(scene: Scene) -> Picture:
    pair, t = Pair(scene), scene.t
    said = [_about_rows(pair, pair.overlap.test, "test"), _about_rows(pair, pair.overlap.train, "train")]
    if pair.same_plane and scene.classifies:
        before, after = pair.surfaces()
        said.append(t("versus.area", share=percent(float(np.mean(before != after)))))
    elif not pair.same_plane and (pair.a.flat or scene.flat):
        said.append(t("versus.other_plane"))
    title = t("versus.flipped" if scene.classifies else "versus.moved")
    return card(title, " ".join(filter(None, said)) or t("versus.no_shared_rows"))


def _about_rows(pair: Pair, rows: Ints, side: str) -> str:
    if not len(rows):
        return ""
    t, (a, b) = pair.b.t, pair.predictions(rows)
    whole = len(rows) == len(getattr(pair.a.split, side)) == len(getattr(pair.b.split, side))
    which = t(f"versus.{side}_rows" if whole else f"versus.shared_{side}_rows", rows=len(rows))
    if not pair.b.classifies:
        return t(
            "versus.shift",
            rows=which,
            typical=number(root_mean_square(b - a), 3),
            most=number(np.abs(b - a).max(), 3),
        )
    if (a == b).all():
        return t("versus.no_flips", rows=which)
    found = flips(pair.b.split.dataset.target[rows], a, b)
    return t(
        "versus.flips",
        rows=which,
        flipped=int((a != b).sum()),
        mended=len(found.mended),
        broken=len(found.broken),
    )


def luck(scene: Scene) -> Picture:
    """Both models over the same splits. B is scored all along its main slider, so that moving it is free."""
    pair, t = Pair(scene), scene.t
    a, title = pair.a, t("luck.title")
    same_splits = (a["test"], a["all_rows"]) == (scene["test"], scene["all_rows"]) and not a.has_other_rows
    if not (pair.overlap.same_data and same_splits):
        return card(title, t("luck.unpaired"))
    if not len(scene.split.test):
        return card(title, t("luck.no_test_rows"))

    def compute() -> tuple[Floats, Floats]:
        if (a.fit_key, a.positions) == (scene.fit_key, scene.positions):
            both = _over_splits(scene, scene.swept_values)
            return both[:, a.position], both
        with subtask(0, 2):
            of_a = _over_splits(a, [a.swept_values[a.position]])[:, 0]
        with subtask(1, 2):
            return of_a, _over_splits(scene, scene.swept_values)

    work = (pair.key_of_a, scene.fit_key, scene.positions, "luck")
    result = if_asked(scene, work, compute)
    if result is None:
        return card(title, t("luck.invitation"), offer(scene, work, t("luck.start", splits=SPLITS)))
    return card(title, _judgement(scene, result[0], result[1][:, scene.position]))


def _most(scene: Scene) -> int | None:
    return None if scene["all_rows"] else LIVE_ROWS


def _over_splits(scene: Scene, values: list[int]) -> Floats:
    model, most = scene.estimator(scene.positions[-1]), _most(scene)
    with reserve(model, scene.split):
        found = scores_over_splits(
            [model],
            scene.undisturbed,
            scene["test"],
            range(SPLITS),
            values,
            most,
            scene.disturbance,
        )
    if np.isnan(found).any():
        raise Problem("luck_no_score", "Some splits have no R², because their test targets are all equal.")
    return np.asarray(found[0])


def _judgement(scene: Scene, a: Floats, b: Floats) -> str:
    t = scene.t
    split = scene.remember(
        (scene.split_key, "resplit"), lambda: split_rows(scene.undisturbed, scene["test"], 0, _most(scene))
    )
    found = paired_difference(a, b, len(split.train), len(split.test))
    if not found.wins + found.losses:
        return t("luck.identical", splits=SPLITS)
    verdict = ("luck.better" if found.mean > 0 else "luck.worse") if found.is_clear else "luck.unclear"
    evidence = t(
        "luck.evidence",
        splits=SPLITS,
        wins=found.wins,
        losses=found.losses,
        mean=f"{gain_text(scene, found.mean)} {t('versus.points') if scene.classifies else 'R²'}",
        low=gain_text(scene, found.low),
        high=gain_text(scene, found.high),
        p="< 0.001" if found.p < 0.001 else f"= {found.p:.3f}",
    )
    return f"{t(verdict)} {evidence}"
