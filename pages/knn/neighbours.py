"""KNN's working at the query point: who the neighbours are, and how they vote."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice

import numpy as np

from core import knn, minkowski
from core.arrays import Ints
from core.columns import UNSEEN
from core.knn import KNN, Neighbours
from ui.engine.digits import THREE_DIGITS, Rounder, Style, places, settled
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, card, cell, formula, table
from ui.engine.figures.palette import QUERY
from ui.engine.page import Listing
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.engine.text import NO_VALUE, exact, percent
from ui.engine.typeset import typeset
from ui.views import boundary
from ui.views.plane import PlaneView
from ui.views.results import class_cell

MOST_COLUMNS = 6  # of features in the table, and of terms in a worked sum
MOST_LISTED = 7  # numbers beside a line of code
MEAN, WEIGHT = THREE_DIGITS, Style(digits=2)


def plane_view(scene: Scene[KNN]) -> Picture:
    """The boundary, with lines to the neighbours and the ball through the k-th."""
    plane = PlaneView(scene, equal=True)
    if not stage_of(scene).has_query:
        return boundary.with_marks(plane, [])
    near: Neighbours = scene.model.neighbours(scene.query_row)
    rows = scene.split.train[near.rows]
    (x, y), (xs, ys) = plane.query_spot, plane.spots[rows].T
    layers = [marks.segments(x, y, xs, ys, QUERY, width=1.2), plane.rings(rows)]
    note = ""
    if plane.y is None and not plane.ticks[0]:
        reach = near.distances[-1] * scene.model.embedding_.scale[0]
        layers += [marks.rule(x=x - reach, colour=QUERY), marks.rule(x=x + reach, colour=QUERY)]
    elif plane.y is not None and scene.flat and not any(plane.ticks):
        ball_xs, ball_ys = scene.model.ball(scene.query_row, (plane.x, plane.y))
        layers.insert(0, marks.line(ball_xs, ball_ys, QUERY, fill=0.13))
        note = "" if plane.can_scale_equally else scene.t("unequal_axes")
    return boundary.with_marks(plane, [*layers, *plane.query()], note=note)


def table_view(scene: Scene[KNN], *, features: bool = False) -> Picture:
    """Distance, weight and vote of each neighbour; with `features`, their values too."""
    t, split = scene.t, scene.split
    near: Neighbours = scene.model.neighbours(scene.query_row)
    shown = range(min(scene.n_features, MOST_COLUMNS) if features else 0)
    # The values come last, so that long names never push the vote out of sight.
    head = ["#", t("table.row"), t("table.distance"), t("table.weight")]
    head.append(t("table.vote") if scene.classifies else scene.named(split.dataset.target_name))
    head += map(scene.feature_name, shown)
    body: list[list[Cell]] = []
    if features:
        query = [cell(scene.value_name(feature, scene.query_row[feature]), strong=True) for feature in shown]
        own_row = "" if scene["q"] else str(scene["row"])
        body.append([cell("?", colour=QUERY, shape="circle"), own_row, "", "", "", *query])
    rows = split.train[near.rows]
    for_target, for_weight = (MEAN, WEIGHT) if scene.classifies else _mean_styles(scene, near)
    for rank, (row, distance, weight) in enumerate(zip(rows, near.distances, near.weights, strict=True)):
        target = split.dataset.target[row]
        values = [scene.value_name(feature, split.rows[row, feature]) for feature in shown]
        vote = class_cell(scene, target) if scene.classifies else for_target(target)
        share = f"1/{len(rows)}" if scene["weights"] == "uniform" else for_weight(weight)
        body.append([str(rank + 1), str(row + 1), THREE_DIGITS(distance), share, vote, *values])
    hidden = len(shown) < scene.n_features
    notes = [
        t("remark.more_features", shown=len(shown), count=scene.n_features) if hidden else "",
        t("remark.standardised") if scene["scale"] else "",
        *_stand_ins(scene, rows),
    ]
    return card(
        t("table.title", count=len(rows)),
        _outcome(scene, near),
        *_remarks(scene, near),
        table(head, body),
        " ".join(filter(None, notes)) if features else "",
    )


def _mean_styles(scene: Scene[KNN], near: Neighbours) -> tuple[Style, Style]:
    """For the neighbours' targets and weights, so that they give the prediction."""
    target = scene.split.dataset.target
    pairs = list(zip(near.weights.tolist(), target[scene.split.train[near.rows]].tolist(), strict=True))
    mean, shown = _mean(scene), MEAN.among(target)
    for_target = shown.enough(lambda r: sum(w * r(y) for w, y in pairs), mean, shown)
    if scene["weights"] == "uniform":  # a plain mean has no use for them
        return for_target, WEIGHT
    pairs = [(w, for_target.rounded(y)) for w, y in pairs]
    return for_target, WEIGHT.enough(lambda r: sum(r(w) * y for w, y in pairs), mean, shown)


def _mean(scene: Scene[KNN]) -> float:
    mean = scene.query_answer
    return settled(mean, np.ptp(scene.split.dataset.target))


def _percentages(shares: list[float]) -> list[str]:
    """The winner's reads as the largest."""
    show = places(1).ranking(100 * share for share in shares)
    return [f"{show(100 * share)}%" if show.more else percent(share) for share in shares]


def _stand_ins(scene: Scene[KNN], rows: Ints) -> list[str]:
    """How gaps and categories, which are no numbers, enter the distances to these rows."""
    gaps = np.isnan(scene.query_row).any() or np.isnan(scene.split.rows[rows]).any()
    return [
        scene.t("remark.filled") if gaps else "",
        scene.t("remark.categories") if scene.split.columns.sizes.any() else "",
    ]


def _outcome(scene: Scene[KNN], near: Neighbours) -> str:
    uniform = scene["weights"] == "uniform"
    if not scene.classifies:
        mean = MEAN.among(scene.split.dataset.target)(_mean(scene))
        return scene.t("outcome.mean" if uniform else "outcome.weighted_mean", value=mean)
    labels, answer = scene.classifier.classes_, scene.query_answer
    order = [index for index in np.argsort(-answer, kind="stable") if answer[index] > 0]
    shares = answer[order].tolist()
    shares = [round(share * len(near.rows)) for share in shares] if uniform else _percentages(shares)
    wording = "outcome.count" if uniform else "outcome.share"
    votes = scene.t.listing(
        [
            scene.t(wording, share=share, name=scene.class_name(labels[index]))
            for share, index in zip(shares, order, strict=True)
        ]
    )
    tied = len(order) > 1 and answer[order[0]] == answer[order[1]]
    winner = scene.class_name(scene.query_class)
    return scene.t("outcome.tie" if tied else "outcome.vote", votes=votes, name=winner)


def _remarks(scene: Scene[KNN], near: Neighbours) -> list[str]:
    exact_match = scene["weights"] == "distance" and near.distances[0] == 0
    return [
        scene.t("remark.exact") if exact_match else "",
        scene.t("remark.tied_out", count=near.tied_out) if near.tied_out else "",
    ]


def distance_view(scene: Scene[KNN]) -> Picture:
    """The distance to the nearest neighbour, feature by feature; and what brute force would cost."""
    t, split, embedding = scene.t, scene.split, scene.model.embedding_
    near: Neighbours = scene.model.neighbours(scene.query_row)
    row = split.train[near.rows[0]]
    query, nearest = embedding.filled(scene.query_row), embedding.filled(split.rows[row])
    ends = embedding.points(np.array([query, nearest]))
    # Two different categories differ by 1 in each of their two one-hot columns; an unseen one has none.
    gaps = [
        [abs(a - b)] if numeric else [1.0] * int((a != b) * (1 + (a != UNSEEN)))
        for a, b, numeric in zip(*ends, embedding.is_numeric, strict=True)
    ]
    terms = [gap for own in gaps for gap in own]
    widest = max(terms, default=0) or 1
    distance, p = near.distances[0], scene["p"]
    show = THREE_DIGITS.enough(lambda r: _norm(terms, p, r), distance)

    def spread(feature: int) -> str:
        if not embedding.is_scaled[feature]:  # a category or a constant column is not divided by anything
            return NO_VALUE
        scale, difference = embedding.scale[feature], abs(query[feature] - nearest[feature])
        return THREE_DIGITS.enough(lambda r: difference / r(scale), gaps[feature][0], show)(scale)

    body = [
        [
            scene.feature_name(feature),
            scene.value_name(feature, query[feature]),
            scene.value_name(feature, nearest[feature]),
            *([spread(feature)] if scene["scale"] else []),
            cell(t.listing(list(map(show, own))) or "0", bar=max(own, default=0) / widest),
        ]
        for feature, own in enumerate(gaps)
    ]
    head = [t("working.feature"), t("working.query"), t("working.row", row=row + 1)]
    head += [t("working.spread"), t("working.scaled_gap")] if scene["scale"] else [t("working.gap")]
    worked = formula(f"d = {typeset(_minkowski(list(map(show, terms)), p))} = {THREE_DIGITS(distance)}")
    return card(
        t("working.title"), worked, table(head, body), *_stand_ins(scene, np.array([row])), cost(scene)
    )


def _norm(gaps: list[float], p: float, r: Rounder) -> float:
    rounded = list(map(r, gaps))
    widest = max(rounded, default=0)  # dividing by it keeps a high power from overflowing
    return widest and widest * float(sum((gap / widest) ** p for gap in rounded) ** (1 / p))


def _minkowski(gaps: list[str], p: float) -> str:
    power = "" if p == 1 or math.isinf(p) else {2.0: "²", 3.0: "³"}.get(p, f"^{exact(p)}")
    terms = [f"{gap}{power}" for gap in gaps[:MOST_COLUMNS]] or ["0"]
    terms += ["…"] * (len(gaps) > MOST_COLUMNS)
    total = " + ".join(terms)
    if math.isinf(p):
        total = f"max({', '.join(terms)})"
    elif p != 1:
        total = f"√({total})" if p == 2 else f"({total})^(1/{exact(p)})"
    return total


def cost(scene: Scene[KNN]) -> str:
    train, test = len(scene.split.train), len(scene.split.test)
    if not test:
        return scene.t("cost_per_query", train=train)
    return scene.t("cost", train=train, test=test, total=train * test)


def listing(scene: Scene[KNN]) -> Listing:
    """The Code view: the distance for this p, the search and the vote, with the query's numbers."""
    t, model = scene.t, scene.model
    near: Neighbours = model.neighbours(scene.query_row)
    answer = scene.query_answer
    if scene.classifies:
        order = [index for index in np.argsort(-answer, kind="stable") if answer[index] > 0]
        names = [f"{scene.class_name(scene.classifier.classes_[index])}: " for index in order]
        results, shown = answer[order], THREE_DIGITS.ranking(answer)
    else:
        names, results, shown = [""], np.array([_mean(scene)]), MEAN.among(scene.split.dataset.target)
    show = THREE_DIGITS
    for result in results.tolist() * 2:  # digits that one class adds must still suit those before it
        show = show.enough(partial(_quotient, result * near.total, near.total), result, shown)
    votes, total = [show(result * near.total) for result in results], show(near.total)
    shares = [f"{own} / {total} = {shown(result)}" for own, result in zip(votes, results, strict=True)]
    rows = scene.split.train[near.rows] + 1
    numbers = {
        "d = distances": t("code.knn.nearest", distances=_first_few(map(THREE_DIGITS, near.distances))),
        "w = k_nearest": t("code.knn.rows", rows=_first_few(map(str, rows))),
        "votes[c, q] +=": _first_few(map(str.__add__, names, votes)),
        "total[q] +=": total,
        "answers[q, c] =": _first_few(map(str.__add__, names, shares)),
    }
    if scene["weights"] == "distance":
        numbers["divide_by_distance"] = f"w: {_first_few(map(THREE_DIGITS, near.weights * near.total))}"
    functions = _distance_function(scene["p"]), knn.knn, knn.vote
    return Listing("knn", functions, numbers, t("code.knn.caption", k=model.k_))


def _distance_function(p: float) -> Callable[..., None]:
    """The one that `minkowski.measure` calls."""
    named = {1: minkowski.manhattan, 2: minkowski.euclidean, math.inf: minkowski.chebyshev}
    if p in named:
        return named[p]
    return minkowski.minkowski if p <= minkowski.LARGE_P else minkowski.minkowski_of_large_p


def _quotient(votes: float, total: float, r: Rounder) -> float:
    return r(votes) / r(total)


def _first_few(texts: Iterable[str]) -> str:
    first = list(islice(texts, MOST_LISTED + 1))
    return ", ".join(first[:MOST_LISTED] + ["…"] * (len(first) > MOST_LISTED))
