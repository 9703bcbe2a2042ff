"""What a table holds: its remarks, rows, columns, balance and scatter matrix."""

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.columns import is_category
from core.tables.advice import summarise
from core.tables.remark import excerpt
from ui.engine import own_table, sources, what_ifs
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card, cell, scoreboard, table
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import MUTED, class_colour, class_shape, ramp
from ui.engine.figures.plot import axis, colour_bar, key, plot, span_of
from ui.engine.scene import Scene
from ui.engine.text import number, percent, titled
from ui.features.own_data.preview import PREVIEW_COLUMNS, first_rows, worded_remarks
from ui.views.plane import MOST_IN_LEGEND, RAMP
from ui.views.results import class_cell

PREVIEW_ROWS = 50
MOST_REMARKS = 100
MATRIX_FEATURES, MATRIX_ROWS = 5, 400
BINS = 12


def _as_read(scene: Scene) -> pd.DataFrame:
    """A visitor's table with all its columns; otherwise, or under a what-if, what the models see."""
    if scene["data"] == sources.OWN and not scene.what_ifs:
        return own_table.reading(*own_table.named_by(scene)).table
    return scene.split.dataset.table()


def overview(scene: Scene) -> Picture:
    t, split = scene.t, scene.split
    data = split.dataset
    figures = [
        (t("figure.rows"), f"{len(data.target):,}", ""),
        (t("figure.features"), f"{scene.n_features:,}", ""),
        (t("figure.missing"), f"{int(np.isnan(split.rows).sum()):,}", ""),
    ]
    target = scene.named(data.target_name)
    task = (
        t("classifies", target=target, count=len(data.classes))
        if data.classes
        else t("regresses", target=target)
    )
    sides = t("sampled_sides" if split.is_sample else "sides", train=len(split.train), test=len(split.test))
    return scoreboard(figures, [task, sides], what_ifs.tags(scene))


def remarks(scene: Scene) -> Picture:
    said, name = worded_remarks(scene), scene["recipe"].name
    more = scene.t("more_remarks", count=len(said) - MOST_REMARKS) if len(said) > MOST_REMARKS else ""
    return card(scene.t("remarks" if said else "no_remarks", name=name), *said[:MOST_REMARKS], more)


def preview(scene: Scene) -> Picture:
    whole = _as_read(scene)
    rows, columns = whole.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].shape
    title = scene.t("preview", rows=rows, of_rows=len(whole), columns=columns, of_columns=whole.shape[1])
    return first_rows(scene, title, whole, rows)


def columns(scene: Scene) -> Picture:
    t, data = scene.t, scene.split.dataset

    def compute() -> Picture:
        whole, rows = _as_read(scene), []
        for summary, (name, column) in zip(summarise(whole), whole.items(), strict=True):
            role = "target" if name == data.target_name else "feature" if name in data.features else "unused"
            span = "" if is_category(column) else f"{number(column.min())} … {number(column.max())}"
            missing = cell(f"{summary.missing:,}", bar=summary.missing / len(whole))
            title = cell(excerpt(scene.named(summary.name)), strong=role == "target")
            rows.append(
                [title, t(f"role.{role}"), t(f"kind.{summary.kind}"), missing, f"{summary.distinct:,}", span]
            )
        head = [t(f"column.{name}") for name in ("name", "role", "kind", "missing", "distinct", "span")]
        return card(t("columns"), table(head, rows))

    return scene.remember((scene.split_key, "columns", scene["lang"]), compute)


def balance(scene: Scene) -> Picture:
    t, split = scene.t, scene.split
    data = split.dataset
    if not data.classes:
        span = span_of(data.target)
        counts, edges = np.histogram(data.target, 2 * BINS, span)
        outline = marks.line(*_steps(edges, counts), class_colour(0), fill=0.3)
        x, y = axis(scene.named(data.target_name), span), axis(t("figure.rows"), (0, 1.05 * counts.max()))
        return plot(t("spread"), x, y, marks=[outline])
    every, train, test = (
        np.bincount(labels, minlength=len(data.classes))
        for labels in (data.target, data.target[split.train], data.target[split.test])
    )
    rows = [
        [
            class_cell(scene, label),
            cell(
                f"{count:,} ({percent(count / every.sum())})",
                bar=count / every.max(),
                colour=class_colour(label),
            ),
            f"{train[label]:,}",
            f"{test[label]:,}",
        ]
        for label, count in enumerate(every)
    ]
    head = [scene.named(data.target_name), t("figure.rows"), t("score.train"), t("score.test")]
    return card(t("balance"), table(head, rows), t("baseline", share=percent(every.max() / every.sum())))


def _steps(edges: Floats, heights: Floats, floor: float = 0) -> tuple[Floats, Floats]:
    """A histogram's outline."""
    return np.repeat(edges, 2), floor + np.concatenate([[0], np.repeat(heights, 2), [0]])


def scatter(scene: Scene) -> Picture:
    """One plot, in which the panel of features i and j is the unit square around (i, j)."""
    t, split = scene.t, scene.split
    data, count = split.dataset, min(scene.n_features, MATRIX_FEATURES)
    kept = np.random.default_rng(0).permutation(len(split.rows))[:MATRIX_ROWS]
    values, target = split.rows[kept, :count], data.target[kept]
    names = [scene.feature_name(feature) for feature in range(count)]
    coded = split.columns.sizes[:count] > 0
    values[coded & (values < 0)] = np.nan
    values += coded * np.random.default_rng(1).uniform(-0.25, 0.25, values.shape)
    if data.classes:
        groups, legend = (
            target,
            [
                key(scene.class_name(label), class_colour(label), class_shape(label))
                for label in range(min(len(data.classes), MOST_IN_LEGEND))
            ],
        )
    else:
        low, high = span_of(data.target, 0)
        groups = np.array((target - low) / (high - low) * BINS, np.int64).clip(0, BINS - 1)
        legend = [colour_bar(scene.named(data.target_name), (low, high), RAMP)]
        values, names = np.column_stack([values, target]), [*names, scene.named(data.target_name)]
    low_ends, high_ends = np.array([span_of(column) for column in values.T]).T
    places, size = (values - low_ends) / (high_ends - low_ends) - 0.5, len(names)

    across, up = np.nonzero(~np.eye(size, dtype=bool))
    layers: list[Mark] = []
    for group in np.unique(groups):
        own = places[groups == group]
        look = (
            (class_colour(group), class_shape(group))
            if data.classes
            else (ramp((group + 0.5) / BINS), "circle")
        )
        x, y = across + own[:, across], size - 1 - up + own[:, up]
        layers.append(marks.points(x, y, look[0], shape=look[1], size=5 if size < 4 else 3.5))
    layers += _diagonal(places, target if data.classes else np.zeros(len(kept)))
    layers += [marks.rule(colour=MUTED, **{side: line + 0.5}) for line in range(size - 1) for side in "xy"]

    said = [t("scatter")]
    if count < scene.n_features:
        said.append(t("first_features", shown=count, count=scene.n_features))
    if len(kept) < len(split.rows):
        said.append(t("plane.thinned", shown=len(kept), rows=len(split.rows)))
    short = [name if len(name) <= 18 else name[:17] + "…" for name in names]
    x_axis, y_axis = (axis("", (-0.5, size - 0.5), ticks, showgrid=False) for ticks in (short, short[::-1]))
    return plot(titled(*said), x_axis, y_axis, traces=legend, marks=layers)


def _diagonal(places: Floats, labels: Floats) -> list[Mark]:
    """Each column's histogram, class by class."""
    edges, classes, layers = np.linspace(-0.5, 0.5, BINS + 1), np.unique(labels), []
    for index, column in enumerate(places.T):
        counts = np.array([np.histogram(column[labels == label], edges)[0] for label in classes])
        for label, own in zip(classes, counts, strict=True):
            x, y = _steps(index + edges, 0.9 * own / max(counts.max(), 1), places.shape[1] - 1.5 - index)
            layers.append(marks.line(x, y, class_colour(int(label)), width=1, fill=0.25))
    return layers
