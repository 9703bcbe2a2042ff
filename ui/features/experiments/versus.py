"""The pictures of A, of B, and of where they differ."""

import numpy as np

from core.arrays import Ints
from core.experiments.overlap import flips
from core.problem import Problem
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, cell, table
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import INK, MUTED, QUERY, TEST, TIE, class_colour, class_shape, ramp
from ui.engine.figures.plot import (
    axis,
    colour_bar,
    key,
    line_key,
    mistake_key,
    plot,
    span_of,
    with_legend_lines,
)
from ui.engine.scene import Scene
from ui.engine.text import titled
from ui.features.experiments.pair import CELLS, Pair, SmallPlane
from ui.views import results
from ui.views.plane import PlaneView
from ui.views.row_grid import row_grid

MOST_LISTED = 100
LOWER, HIGHER = ramp(0), ramp(1)
STRENGTHS = 12  # shades on each side of no difference


def picture_of_a(scene: Scene) -> Picture:
    pair = Pair(scene)
    box = pair.plane_of_a().box if pair.a.flat else None

    def draw() -> Picture:
        picture = _portrait(pair.a, pair.plane_of_a() if box else None, scene.t("versus.a"))
        return picture if pair.same_plane else picture | {"zooms": ""}

    return scene.remember((pair.key_of_a, "portrait", box, pair.same_plane, scene["lang"]), draw)


def picture_of_b(scene: Scene) -> Picture:
    return _portrait(scene, SmallPlane(scene) if scene.flat else None, scene.t("versus.b"))


def _portrait(scene: Scene, plane: PlaneView | None, name: str) -> Picture:
    if plane:
        return _aligned(plane.picture(name, [plane.shading(scene.model, CELLS), *plane.data_marks()]), scene)
    if not scene.classifies:
        return results.predicted(scene) | {"title": name}
    box, layers = row_grid(scene, scene.scores, scene.position)
    title = titled(name, scene.t("versus.test_grid" if len(scene.split.test) else "versus.train_grid"))
    x, y = axis("", box[:2], visible=False), axis("", box[2:], visible=False)
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    return plot(title, x, y, traces=PlaneView(scene).legend(layers), marks=layers, margin=margin)


def _aligned(picture: Picture, scene: Scene) -> Picture:
    """Leaves room for the tallest legend, so that the three planes line up."""
    return with_legend_lines(picture, 2 if scene.classifies else 1)


def difference(scene: Scene) -> Picture:
    pair = Pair(scene)
    if pair.same_plane:
        return _aligned(_flipped_region(pair) if scene.classifies else _changed_heights(pair), scene)
    if not len(pair.overlap.rows):
        raise Problem("nothing_in_common", "A and B share neither rows nor a plane.")
    return _flipped_rows(pair) if scene.classifies else _b_against_a(pair)


def _shown_rows(pair: Pair) -> Ints:
    """B's plotted rows that A's data has too."""
    return np.intersect1d(np.concatenate([side.kept for side in pair.b.scores]), pair.overlap.rows)


def _flipped_region(pair: Pair) -> Picture:
    scene, plane = pair.b, SmallPlane(pair.b)
    before, after = pair.surfaces()
    palette = [(TIE, 0.0), *((class_colour(label), 0.35) for label in range(len(scene.source.classes)))]
    region = marks.image(np.where(before != after, after + 1, 0).astype(np.uint8), plane.box, palette)

    rows = _shown_rows(pair)
    a, b = pair.predictions(rows)
    flipped, held_out = flips(plane.target[rows], a, b), np.isin(rows, scene.split.test)
    x, y = plane.spots[rows[a == b]].T
    layers = [
        region,
        marks.points(x, y, MUTED, size=3),
        *plane.points(rows[(a != b) & ~held_out], size=plane.point_size()),
        *plane.points(rows[(a != b) & held_out], size=plane.point_size(), hollow=True),
        plane.crosses(rows[flipped.mended], tick=True),
        plane.crosses(rows[np.concatenate([flipped.broken, flipped.still_wrong])]),
    ]
    legend = [
        key(scene.t("versus.mended"), QUERY, "tick", shown=bool(len(rows[flipped.mended]))),
        mistake_key(scene.t("versus.broken"), layers),
    ]
    return plane.picture(scene.t("versus.region"), layers, legend=legend)


def _changed_heights(pair: Pair) -> Picture:
    scene, plane = pair.b, SmallPlane(pair.b)
    before, after = pair.surfaces()
    if plane.y is None:
        xs = np.linspace(plane.box[0], plane.box[1], 2 * after.size + 1)[1::2]
        between = marks.line([*xs, *xs[::-1]], [*before[0], *after[0, ::-1]], TEST, width=0, fill=0.3)
        lines = [marks.line(xs, before, MUTED), marks.line(xs, after, TEST)]
        legend = [line_key(name, colour) for name, colour in (("A", MUTED), ("B", TEST))]
        return plane.picture(scene.t("versus.gap"), [between, *lines], legend=legend)
    # The scale is the data's, not the difference's, so that it stays put during a drag.
    reach = (plane.target_span[1] - plane.target_span[0]) / 4
    steps = np.clip(np.round((after - before) / reach * STRENGTHS), -STRENGTHS, STRENGTHS)
    palette = [
        (HIGHER if step > 0 else LOWER, round(abs(step) / STRENGTHS, 3))
        for step in range(-STRENGTHS, STRENGTHS + 1)
    ]
    image = marks.image((steps + STRENGTHS).astype(np.uint8), plane.box, palette)
    bar = colour_bar("B − A", (-reach, reach), [LOWER, "var(--paper)", HIGHER])
    return plane.picture(scene.t("versus.heights"), [image], legend=[bar])


def _flipped_rows(pair: Pair) -> Picture:
    scene, t = pair.b, pair.b.t
    rows = np.concatenate([pair.overlap.test, pair.overlap.train])
    a, b = pair.predictions(rows)
    truth, places = scene.split.dataset.target[rows], np.flatnonzero(a != b)
    if not len(places):
        return card(t("versus.rows"), t("versus.none_flipped"))
    body = [
        [
            cell(
                t(
                    "versus.test_row" if place < len(pair.overlap.test) else "versus.train_row",
                    row=rows[place] + 1,
                ),
                colour=class_colour(truth[place]),
                shape=class_shape(truth[place]),
            ),
            *(results.class_cell(scene, side[place], strong=side[place] == truth[place]) for side in (a, b)),
        ]
        for place in places[:MOST_LISTED]
    ]
    cut = t("versus.first_rows", shown=MOST_LISTED, count=len(places)) if len(places) > MOST_LISTED else ""
    return card(t("versus.rows"), table([t("versus.row"), "A", "B"], body), cut)


def _b_against_a(pair: Pair) -> Picture:
    scene, rows = pair.b, _shown_rows(pair)
    span = span_of(scene.split.dataset.target)
    dots: list[Mark] = [
        marks.points(*pair.predictions(np.intersect1d(rows, pair.overlap.train)), MUTED, size=5),
        marks.points(*pair.predictions(np.intersect1d(rows, pair.overlap.test)), TEST, hollow=True),
    ]
    return plot(
        scene.t("versus.against"),
        axis(scene.t("versus.predicts", name="A"), span, constrain="domain"),
        axis(scene.t("versus.predicts", name="B"), span, constrain="domain", scaleanchor="x"),
        traces=[key(scene.t("score.train"), MUTED), key(scene.t("score.test"), TEST, hollow=True)],
        marks=[*dots, marks.line(span, span, INK, width=1.5, dashed=True)],
    )
