"""A forest's trees one by one: thumbnails, a diagram, and the sample that each was grown on."""

import numpy as np

from core.arrays import Ints
from core.forest import Forest
from pages.forest.votes import vote_name
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, cell, formula, gallery, table, tile
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import INK, MUTED, QUERY
from ui.engine.figures.plot import key
from ui.engine.scene import Scene
from ui.engine.stages import stage_of
from ui.engine.text import percent, titled
from ui.views import tree_diagram
from ui.views.plane import PlaneView

THUMBNAILS = 9
THUMBNAIL_CELLS = 100
MOST_DRAWS = 5  # rows drawn this often or more share a line of the table
MOST_NAMED = 12


def chosen(scene: Scene[Forest]) -> int:
    """The index of the tree on show; the last one, if the forest has shrunk below it."""
    return int(min(scene["member"], scene["trees"])) - 1


def thumbnails(scene: Scene[Forest]) -> Picture:
    """The chosen tree and those next to it."""
    plane, first = PlaneView(scene), chosen(scene) // THUMBNAILS * THUMBNAILS

    def draw() -> list[Mark]:
        indices = range(first, min(first + THUMBNAILS, scene.full_fit.n_estimators))
        return [plane.shading(scene.full_fit.member(index), THUMBNAIL_CELLS, voter=True) for index in indices]

    regions = scene.remember((scene.fit_key, "thumbnails", first, plane.box, plane.x), draw)
    votes = scene.model.votes(scene.query_row[None])[:, 0]
    x, y = plane.query_spot
    query = marks.rule(x=x, colour=QUERY) if plane.y is None else marks.points([x], [y], QUERY, size=14)
    stage = stage_of(scene)

    def thumbnail(index: int, region: Mark) -> Picture:
        facts = {"number": index + 1, "vote": vote_name(scene, votes[index])}
        pick = {"member": str(index + 1), "view": "member", "node": None, "open": None}
        return tile(
            scene.t("members.caption" if stage.has_query else "shown.tree", **facts),
            plane.box,
            [region, *[query] * stage.has_query],
            pick=None if stage.is_slide else pick,
            chosen=index == chosen(scene) and not stage.is_slide,
        )

    tiles = list(map(thumbnail, range(first, len(votes)), regions))
    title = scene.t("members.title", first=first + 1, last=first + len(tiles), count=len(votes))
    return gallery(title if stage.is_slide else titled(title, scene.t("members.click")), tiles)


def diagram(scene: Scene[Forest]) -> Picture:
    index = chosen(scene)
    tree = scene.model.member(index).tree_
    vote = vote_name(scene, scene.model.votes(scene.query_row[None])[index, 0])
    return tree_diagram.diagram(scene, tree, scene.t("members.diagram", number=index + 1, vote=vote))


def path(scene: Scene[Forest]) -> Picture:
    index = chosen(scene)
    vote = vote_name(scene, scene.model.votes(scene.query_row[None])[index, 0])
    sentence = tree_diagram.path_sentence(scene, scene.model.member(index).tree_, vote)
    return card(scene.t("members.path", number=index + 1), sentence)


def draws(scene: Scene[Forest]) -> Ints:
    counts: Ints = scene.model.bootstrap_counts(chosen(scene))
    return counts


def draws_sentence(scene: Scene[Forest]) -> str:
    counts = draws(scene)
    distinct = int(np.count_nonzero(counts))
    facts = {"draws": int(counts.sum()), "distinct": distinct, "left_out": len(counts) - distinct}
    return scene.t("sample.draws", number=chosen(scene) + 1, share=percent(distinct / len(counts)), **facts)


def features_sentence(scene: Scene[Forest]) -> str:
    drawn, total = scene.model.max_features_, scene.n_features
    if drawn == total:
        return scene.t("sample.all_features")
    if scene["per"] == "split":
        return scene.t("sample.per_split", drawn=drawn, total=total)
    names = list(map(scene.feature_name, scene.model.member_features(chosen(scene))))
    listed = scene.t.listing(names[:MOST_NAMED] + ["…"] * (len(names) > MOST_NAMED))
    return scene.t("sample.per_tree", drawn=drawn, total=total, names=listed)


def sample(scene: Scene[Forest]) -> Picture:
    """The tree's own picture, over its rows sized by their draws. Wide data gets the table instead."""
    if not scene.flat:
        return bootstrap(scene)
    plane, t, index = PlaneView(scene), scene.t, chosen(scene)
    shown = np.isin(scene.split.train, scene.scores[0].kept)
    rows, counts = scene.split.train[shown], draws(scene)[shown]
    size, drawn = plane.point_size() * 0.85, counts > 0
    x, y = plane.spots[rows[~drawn]].T
    points = [
        marks.points(x, y, MUTED, shape="x", size=size * 0.8),
        *plane.points(rows[drawn], size=size * np.sqrt(counts[drawn])),
    ]
    layers = [*plane.layered(plane.shading(scene.model.member(index), voter=True), points), *plane.query()]
    legend = [key(t("sample.never"), MUTED, "x", size=6, shown=not drawn.all())]
    legend += [key(f"{times}×", INK, size=round(size * times**0.5, 1), to_scale=True) for times in (1, 2, 3)]
    return plane.picture(t("sample.plane", number=index + 1), layers, legend=legend)


def bootstrap(scene: Scene[Forest]) -> Picture:
    t, counts = scene.t, draws(scene)
    n, groups = len(counts), np.minimum(counts, MOST_DRAWS)
    rows, totals = np.bincount(groups), np.bincount(groups, counts)
    body = [
        [f"{'≥ ' * (times == MOST_DRAWS)}{times}", cell(str(count), bar=count / rows.max()), f"{total:.0f}"]
        for times, (count, total) in enumerate(zip(rows, totals, strict=True))
    ]
    body.append([cell(text, strong=True) for text in (t("sample.total"), str(n), str(counts.sum()))])
    return card(
        t("sample.title", number=chosen(scene) + 1),
        draws_sentence(scene),
        table([t("sample.times"), t("sample.rows"), t("sample.draws_column")], body),
        formula(t("sample.expected", n=n, share=percent(1 - (1 - 1 / n) ** n))),
        features_sentence(scene),
    )
