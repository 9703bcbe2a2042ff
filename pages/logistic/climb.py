"""Maximum likelihood: the surface, the optimiser's way up it, and where it stands."""

import math

import numpy as np

from core import LogisticRegression
from core.arrays import Bytes
from pages.logistic import fit
from ui.engine.digits import FOUR_PLACES
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, card, cell, formula, table
from ui.engine.figures.palette import INK, QUERY, TEST
from ui.engine.figures.plot import axis, key, plot, span_of
from ui.engine.scene import Scene
from ui.engine.stages import opening_views
from ui.engine.text import fixed, number
from ui.views.curve import across_slider
from ui.views.results import class_cell

BANDS = 12
SURFACE_COLOUR = "#8455c9"
SURFACE_WORK = 2e7  # rows × cells
MOST_DOTS = 300
MOST_ROWS = 200


def status(scene: Scene[LogisticRegression]) -> str:
    """Whether the coefficients on show are the estimate, and if not, why not."""
    t, model, newton = scene.t, scene.model, fit.newton_fit(scene)
    heights = model.path_.penalised
    if newton.separable_:
        return t("status.separable")
    if model.path_.levelled_off:
        return t("status.penalised" if scene["l2"] else "status.converged", count=model.n_iter_)
    if (np.diff(heights) < -1e-9 * np.abs(heights[:-1])).any():
        return t("status.overshoots")
    gap = newton.path_.penalised[-1] - heights[-1]
    said = [t("status.start") if scene["step"] == 0 else t("status.climbing", count=model.n_iter_)]
    if newton.path_.levelled_off and gap > 1e-10:
        said.append(t("status.penalised_gap" if scene["l2"] else "status.gap", gap=number(gap, 3)))
    if scene["step"] == 0:
        said.append(
            t(
                "status.by_hand"
                if "likelihood" in opening_views(scene) and fit.two_coefficients(scene)
                else "status.press"
            )
        )
    elif scene["solver"] == "gradient" and not scene["scale"]:
        said.append(t("status.standardise"))
    return " ".join(said)


def view(scene: Scene[LogisticRegression]) -> Picture:
    return _surface(scene) if fit.two_coefficients(scene) else _by_step(scene)


def _measure(scene: Scene[LogisticRegression]) -> str:
    return scene.t("climb.penalised" if scene["l2"] else "climb.measure")


def _by_step(scene: Scene[LogisticRegression]) -> Picture:
    whole = scene.full_fit.path_.penalised
    heights = whole[np.minimum(scene.swept_values, len(whole) - 1)]
    upright = axis(_measure(scene), span_of(heights))
    picture = across_slider(
        scene,
        scene.t("climb.by_step", height=fixed(heights[scene.position])),
        upright,
        [(_measure(scene), heights, TEST)],
    )
    return picture | {"legend": []}


def _bands(scene: Scene[LogisticRegression]) -> Bytes:
    """Contours of the likelihood, which lie closer together near the top, where it is flat."""
    left, right, bottom, top = fit.coefficient_box(scene)
    newton = fit.newton_fit(scene)
    cells = int(np.clip(math.sqrt(SURFACE_WORK / len(scene.split.train)), 30, 200))
    centres = (np.arange(cells) + 0.5) / cells
    heights = newton.likelihood_surface(left + centres * (right - left), bottom + centres * (top - bottom))
    drops = heights.max() - heights
    levels = drops.max() * 0.55 ** np.arange(BANDS - 1, 0, -1)
    return np.array(BANDS - 1 - levels.searchsorted(drops), np.uint8)


def _surface(scene: Scene[LogisticRegression]) -> Picture:
    t, box, newton = scene.t, fit.coefficient_box(scene), fit.newton_fit(scene)
    bands = scene.remember((scene.split_key, "bands", scene["l2"], scene["scale"]), lambda: _bands(scene))
    palette = [(SURFACE_COLOUR, round(0.66 * (band / (BANDS - 1)) ** 1.4, 3)) for band in range(BANDS)]
    a0, a1 = scene.model.path_.coefficients[:, 0].T
    layers = [
        marks.image(bands, box, palette),
        marks.line(a0, a1, INK, width=1.5),
        marks.points(a0[:MOST_DOTS], a1[:MOST_DOTS], INK, size=5 if len(a0) < 40 else 3, outline=INK),
    ]
    legend = [key(t("climb.start"), QUERY), key(t("climb.now"), TEST, "diamond")]
    if not newton.separable_:
        layers.append(marks.points(newton.intercept_, newton.coef_, INK, shape="star", size=20, hollow=True))
        legend.append(key(t("climb.top"), INK, "star", hollow=True))
    inside = box[0] <= a0[-1] <= box[1] and box[2] <= a1[-1] <= box[3]
    x, y = float(np.clip(a0[-1], *box[:2])), float(np.clip(a1[-1], *box[2:]))
    height = fixed(scene.model.path_.penalised[-1])
    layers += [
        marks.points(a0[-1:], a1[-1:], TEST, shape="diamond", size=11),
        marks.label(x, y, height if inside else t("climb.outside", height=height)),
        marks.handle(
            a0[0],
            a1[0],
            t("climb.handle"),
            sets=("a0", "a1"),
            values=(a0[0], a1[0]),
            text="",
            also=fit.REWIND,
        ),
    ]
    across, upright = (
        axis("a₀", box[:2], fixedrange=True, showgrid=False),
        axis("a₁", box[2:], fixedrange=True, showgrid=False),
    )
    return plot(t("climb.surface", measure=_measure(scene)), across, upright, traces=legend, marks=layers)


def _own_probability(log: float) -> str:
    """With the digits that give its logarithm."""
    p = math.exp(log)
    return fit.figure.enough(lambda r: math.log(r(p)), log, FOUR_PLACES)(p)


def rows_view(scene: Scene[LogisticRegression]) -> Picture:
    """What each training row adds to the log-likelihood."""
    t, split, model = scene.t, scene.split, scene.model
    terms = model.row_log_likelihoods()
    shown = np.argsort(split.train)[:MOST_ROWS]
    rows, worst = split.train[shown], -terms.min() or 1
    features = range(scene.n_features if scene.flat else 0)
    head = [t("rows.row"), *map(scene.feature_name, features), t("rows.class")]
    body: list[list[Cell]] = [
        [
            str(row + 1),
            *(scene.value_name(feature, split.rows[row, feature]) for feature in features),
            class_cell(scene, split.dataset.target[row]),
        ]
        for row in rows
    ]
    if fit.two_classes(scene):
        head += ["z", t("sigmoid.axis.probability", name=scene.class_name(fit.positive(scene)))]
        for line, z, p in zip(
            body, model.z(split.rows[rows]), model.answer(split.rows[rows])[:, 1], strict=True
        ):
            line += [fixed(z), FOUR_PLACES.apart(p, model.threshold)(p)]
    for line, term in zip(body, terms[shown].tolist(), strict=True):
        line += [_own_probability(term), cell(fixed(term), bar=-term / worst)]
    total, first = model.path_.log_likelihood[-1], terms[shown[:3]].tolist()
    show = FOUR_PLACES if len(terms) > 3 else FOUR_PLACES.enough(lambda r: sum(map(r, first)), total)
    lines = [
        f"ln L = {' + '.join([*map(show.term, first), *['…'] * (len(terms) > 3)])} = {FOUR_PLACES(total)}"
    ]
    if scene["l2"]:
        left = model.path_.penalised[-1]
        show = FOUR_PLACES.enough(lambda r: r(total) - r(total - left), left)
        lines.append(t("rows.penalty", total=show(total), penalty=show(total - left), left=FOUR_PLACES(left)))
    return card(
        t("rows.title"),
        formula("\n".join(lines)),
        table([*head, t("rows.own"), t("rows.log")], body),
        t("rows.cut", shown=len(rows), rows=len(terms)) if len(rows) < len(terms) else "",
    )
