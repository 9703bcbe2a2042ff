"""Views that any page has for a lesson's sake."""

from core.columns import UNSEEN
from core.scoring import predictions_of
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, card, cell, table
from ui.engine.figures.palette import MUTED
from ui.engine.page import View
from ui.engine.scene import Scene
from ui.engine.text import number, titled
from ui.views import boundary
from ui.views.plane import PlaneView
from ui.views.results import class_cell

MOST_ROWS = 15  # that the back row can read at once
MOST_FEATURES = 6


def regions(scene: Scene) -> Picture:
    """The boundary without the query, whose lines to many neighbours would cover it."""
    return boundary.with_marks(PlaneView(scene, equal=True), [])


def named_points(scene: Scene) -> Picture:
    """The training rows and the query, with no model. A few rows say their class and place."""
    plane, rows = PlaneView(scene, equal=True), scene.scores[0].kept

    def label(row: int) -> marks.Mark:
        x, y = plane.spots[row]
        place = ", ".join(scene.value_name(j, scene.split.rows[row, j]) for j in range(scene.n_features))
        return marks.label(x, y, f"{scene.class_name(scene.split.dataset.target[row])} ({place})")

    named: list[int] = rows.tolist() if scene.classifies and scene.flat and len(rows) <= MOST_ROWS else []
    return plane.picture(
        "", [*plane.points(rows, size=plane.point_size()), *map(label, named), *plane.query()]
    )


def data_table(scene: Scene) -> Picture:
    """The first rows. Test rows are shaded, and have the model's answer beside the true one."""
    t, split = scene.t, scene.split
    rows, features = range(min(len(split.rows), MOST_ROWS)), range(min(scene.n_features, MOST_FEATURES))
    tested = sorted(split.test[split.test < MOST_ROWS].tolist())
    answers = predictions_of(scene.model, scene.model.answer(split.rows[tested])).tolist() if tested else []
    predicted = dict(zip(tested, answers, strict=True))

    def outcome(value: float) -> Cell:
        return class_cell(scene, int(value)) if scene.classifies else number(value)

    def text(row: int, feature: int) -> str:
        if split.columns.sizes[feature] and split.rows[row, feature] == UNSEEN:  # it has no code
            return scene.named(str(split.dataset.features.iloc[row, feature]))
        return scene.value_name(feature, split.rows[row, feature])

    def line(row: int) -> list[Cell]:
        values = (text(row, feature) for feature in features)
        cells = [cell(value, colour=MUTED, tint=0.25) if row in predicted else value for value in values]
        answer = outcome(predicted[row]) if row in predicted else ""
        return [*cells, outcome(split.dataset.target[row]), *[answer] * bool(tested)]

    head = [*map(scene.feature_name, features), scene.named(split.dataset.target_name)]
    head += [t("lessons.table.predicted")] * bool(tested)
    title = [
        t(
            "lessons.table.first" if len(rows) < len(split.rows) else "lessons.table.title",
            shown=len(rows),
            rows=len(split.rows),
        ),
        t("lessons.table.features", shown=len(features), count=scene.n_features)
        * (len(features) < scene.n_features),
        t("lessons.table.tested") * bool(tested),
    ]
    return card(titled(*title), table(head, list(map(line, rows))))


VIEWS: dict[str, View] = {"regions": regions, "named_points": named_points, "data_table": data_table}
