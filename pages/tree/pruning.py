"""CART's cost-complexity path, and what C4.5's pruning does."""

from decimal import ROUND_CEILING, Context

import numpy as np

from core.arrays import Floats
from core.scoring import sweep_scores
from core.trees.cart_model import Cart
from core.trees.prune import PruningPath, prune
from core.trees.single import SingleTree
from pages.tree import working
from pages.tree.focus import Focus, algorithm_of
from pages.tree.sums import amount
from ui.engine.digits import settled
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, cell, table
from ui.engine.figures.palette import TEST, TRAIN
from ui.engine.figures.plot import axis, curve, plot, span_of
from ui.engine.scene import UNLIMITED, Scene
from ui.engine.text import exact, number, percent

MOST_STOPS = 80


def _unpruned(scene: Scene[SingleTree]) -> Scene[SingleTree]:
    return scene.but(view="tree", ccp_alpha=None, depth=scene["depth"])


def _path(scene: Scene[SingleTree]) -> PruningPath:
    whole = _unpruned(scene)
    assert isinstance(whole.model, Cart)
    return scene.remember((whole.fit_key, scene["depth"], "path"), whole.model.pruning_path)


def _lines(path: PruningPath) -> list[int]:
    """The subtrees on the slider. A long path keeps all its small trees and a sample of the large."""
    count = len(path.ccp_alphas)
    from_end = np.arange(1, count + 1) if count <= MOST_STOPS else np.geomspace(1, count, MOST_STOPS).round()
    return sorted({count - int(place) for place in from_end})


def stops(scene: Scene[SingleTree]) -> list[float]:
    """For each subtree, a short number among the α that give it."""
    path = _path(scene)
    ends = [*path.ccp_alphas[1:].tolist(), np.inf]

    def short(least: float, end: float) -> float:
        if 0 < least < 1e-300:  # it stands for any α above 0
            least = min(end, 1.0) / 100
        ups = (float(Context(digits, ROUND_CEILING).create_decimal(repr(least))) for digits in range(3, 17))
        return next((up for up in ups if up < end * (1 - 1e-8)), least)

    return [short(float(path.ccp_alphas[line]), ends[line]) for line in _lines(path)]


def sentences(scene: Scene[SingleTree]) -> list[str]:
    algorithm, t = algorithm_of(scene), scene.t
    if algorithm != "cart":
        return [t(f"pruning.{algorithm}")]
    path, alpha, leaves = _path(scene), scene["ccp_alpha"], scene.model.get_n_leaves()
    risk = path.impurities[np.abs(path.n_leaves - leaves).argmin()]
    risk = settled(risk, path.impurities[-1])
    total = risk + alpha * leaves
    show = amount.enough(lambda r: r(risk) + alpha * leaves, total)
    cost = f"{show(risk)} + {exact(alpha)} × {leaves} = {amount(total)}"
    return [t("pruning.cart", kept=leaves, count=int(path.n_leaves[0]), cost=cost)]


def view(scene: Scene[SingleTree]) -> Picture:
    return _path_view(scene) if algorithm_of(scene) == "cart" else _c45_view(scene)


def _path_view(scene: Scene[SingleTree]) -> Picture:
    whole, path, t = _unpruned(scene), _path(scene), scene.t
    lines = _lines(path)

    def score_all() -> Floats:
        split = whole.split
        models = [whole.model.showing(prune(whole.model.tree_, alpha)) for alpha in path.ccp_alphas[lines]]
        sides = split.train, split.test
        return np.array(
            [[sweep_scores(m, split, rows, [UNLIMITED]).score[0] for m in models] for rows in sides]
        )

    scores = scene.remember((whole.fit_key, scene["depth"], "path scores"), score_all)
    xs, here = np.log(path.n_leaves[lines]), np.log(scene.model.get_n_leaves())
    traces, layers = [], [marks.rule(x=here)]
    for side, values, now, colour in zip(("train", "test"), scores, scene.scores, (TRAIN, TEST), strict=True):
        if not np.isnan(values).all():
            traces.append(
                curve(xs, values, t(f"score.{side}"), colour, dashed=colour == TRAIN, hoverinfo="y")
            )
            layers.append(marks.points([here], [now.score[scene.position]], colour, size=10))
    ticks = np.unique(np.geomspace(1, path.n_leaves[0], 6).round())
    x = axis(t("pruning.leaves"), (xs[0] + 0.1, -0.1), tickvals=np.log(ticks).tolist())
    x["ticktext"] = list(map(number, ticks))
    low, high = span_of(scores)
    measure, style = ("score.accuracy", ".0%") if scene.classifies else ("score.r2", "")
    y = axis(t(measure), (max(low, -1.0), min(high, 1.02)), tickformat=style)
    return plot(t("pruning.title"), x, y, traces=traces, marks=layers)


def _c45_view(scene: Scene[SingleTree]) -> Picture:
    t = scene.t
    if algorithm_of(scene) == "id3":
        return card("", t("pruning.try_others"))
    rows = []
    for pruned in (False, True):
        other = scene.but(prune=pruned)
        scores = [percent(side.score[other.position]) for side in other.scores]
        name = cell(t("pruning.after" if pruned else "pruning.before"), strong=pruned == scene["prune"])
        rows.append([name, str(other.model.get_n_leaves()), *scores])
    picks = [{"prune": flag, "node": None, "open": None} for flag in "01"]
    both = table(["", t("pruning.leaves"), t("score.train"), t("score.test")], rows, picks=picks)
    focus = Focus(scene)
    estimates = working.estimates(focus)
    heading = t("pruning.estimates", node=focus.node) if estimates else ""
    return card(t("pruning.c45_title"), both, heading, *estimates)
