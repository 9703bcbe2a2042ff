"""What GBDT's and XGBoost's pages share: a tree fitted to residuals, shrunk, and added to the sum F."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit, softmax

from core.arrays import Floats
from core.boosting.gradient import GradientBooster
from core.gbdt import GBDTTree
from core.trees.structure import LEAF, Tree
from core.xgboost import XGBoostTree
from pages.boosting import rounds
from pages.boosting.rounds import precise
from ui.engine.digits import THREE_DIGITS, Rounder
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import Cell, formula
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import MUTED, TIE, class_colour, ramp
from ui.engine.figures.plot import axis, key, plot, span_of
from ui.engine.scene import Scene
from ui.engine.text import exact, number
from ui.engine.typeset import stacked
from ui.views.plane import PlaneView
from ui.views.tree_diagram import Look, Looks

SHADES = 6
ROUNDING = 1e-11
MOST_POWERS = 10  # the softmax is written out for up to this many classes
LARGEST_STEP = 2.5  # the end of a residual axis for classes, whose leaves are Newton steps


def output(scene: Scene[GradientBooster]) -> int:
    """Which of the round's trees is on show."""
    many = scene.param("class").applies
    return int(np.searchsorted(scene.classifier.classes_, int(scene["class"]))) if many else 0


def step(scene: Scene[GradientBooster]) -> GBDTTree | XGBoostTree:
    """The tree on show. A sum that is 0 but for rounding, as the root's is at the start, reads 0."""
    this: GBDTTree | XGBoostTree = rounds.working(scene)[output(scene)]
    sums = this.numerators if isinstance(this, GBDTTree) else this.G
    grown = this.learner if isinstance(this, GBDTTree) else this.unpruned
    values, noise = grown.tree_.value[:, 0], ROUNDING * np.abs(residuals_of(this)).sum()
    if scene.classifies:
        # Rows that are fitted all but perfectly have a tiny sum too, yet their Newton step is large.
        cancelled = (np.abs(values) < ROUNDING) & (np.abs(sums) < noise)
    else:
        slopes = this.residuals if isinstance(this, GBDTTree) else this.g
        slopes[:] = rounds.cleaned(scene, slopes)
        cancelled = (np.abs(sums) < noise) | (rounds.cleaned(scene, sums / grown.tree_.weight) == 0)
    sums[cancelled] = values[cancelled] = 0
    if isinstance(this, XGBoostTree):
        this.learner.tree_.value[cancelled[this.kept]] = 0
    return this


def residuals_of(tree: GBDTTree | XGBoostTree) -> Floats:
    return tree.residuals if isinstance(tree, GBDTTree) else -tree.g


def favoured(scene: Scene[GradientBooster]) -> int:
    """The class that a positive leaf makes likelier."""
    labels = scene.classifier.classes_
    return int(labels[output(scene) if len(labels) > 2 else -1])


def name(scene: Scene[GradientBooster]) -> str:
    """Such as "Tree 3"."""
    if scene.param("class").applies:
        return scene.t(
            "boosting.class_tree", round=rounds.shown(scene), name=scene.class_name(favoured(scene))
        )
    return scene.t("boosting.tree", round=rounds.shown(scene))


def _colours(scene: Scene[GradientBooster]) -> tuple[str, str]:
    """For negative and for positive values."""
    if not scene.classifies:
        return ramp(0), ramp(1)
    labels = scene.classifier.classes_
    return class_colour(labels[0]) if len(labels) == 2 else TIE, class_colour(favoured(scene))


def _reach(scene: Scene[GradientBooster]) -> float:
    """The residuals' scale. It holds still so that they visibly shrink, unless round 1 dwarfs the rest."""
    if scene.classifies:
        return 1.0

    def first_two() -> Floats:
        model = scene.full_fit
        return np.asarray(np.abs(model.staged_scores(model.data_.rows, [0, 1])[0] - model.targets_).max(1))

    first, second = scene.remember((scene.fit_key, "reach"), first_two)
    return float(second if rounds.shown(scene) > 1 and 0 < 3 * second < first else first) or 1.0


def learner(scene: Scene[GradientBooster]) -> Picture:
    """This round's tree, with the residuals that it was fitted to."""
    t, plane, this, places = scene.t, PlaneView(scene), step(scene), rounds.plotted(scene)
    seen, unseen = places[this.sampled[places]], places[~this.sampled[places]]
    residuals, reach, size = residuals_of(this), _reach(scene), plane.point_size()
    answers, train = plane.answers(this.learner), scene.split.train
    legend = [key(t("boosting.unsampled"), MUTED, "x", size=6)] * (scene["subsample"] < 1)

    if plane.y is None:  # one feature leaves the upright axis free for the residuals themselves
        plane.spots = plane.spots.copy()
        plane.spots[train, 1] = residuals
    xs, ys = plane.spots[train[unseen]].T
    left_out = marks.points(xs, ys, MUTED, shape="x", size=5)
    if plane.y is None:
        layers = [marks.rule(y=0), left_out, *plane.points(train[seen], size=size), plane.heights(answers)]
        across = axis(scene.feature_name(plane.x), plane.box[:2], plane.ticks[0], showgrid=False)
        end = LARGEST_STEP if scene.classifies else reach
        upright = axis(t("boosting.residual"), span_of([-end, end]), showgrid=False)
        legend.insert(0, key(t("boosting.residual"), MUTED if scene.classifies else class_colour(0)))
        title = t("boosting.steps" if scene.classifies else "boosting.fits", tree=name(scene))
        return rounds.level(scene, plot(title, across, upright, traces=legend, marks=layers))

    sizes = np.clip(2 * size * np.sqrt(np.abs(residuals[seen]) / reach), 3, 3 * size).round()
    if scene.classifies:
        points = plane.points(train[seen], size=sizes)
    else:
        points = plane.points(train[seen], size=sizes, values=np.sign(residuals[seen]), span=(-1, 1))
    below, above = _colours(scene)
    legend += [key(t("boosting.lowers"), below, "region"), key(t("boosting.raises"), above, "region")]
    legend.append(key(t("boosting.sized"), MUTED, size=12))
    leaves = this.learner.tree_.value[this.learner.tree_.kind == LEAF]
    title = t("boosting.adds", tree=name(scene), low=number(leaves.min(), 2), high=number(leaves.max(), 2))
    return rounds.level(
        scene, plane.picture(title, [_signed(scene, plane, answers), left_out, *points], legend=legend)
    )


def _signed(scene: Scene[GradientBooster], plane: PlaneView, answers: Floats) -> Mark:
    """One colour for each sign, deeper for a larger value."""
    depths = np.minimum(np.abs(answers) * (SHADES / (np.abs(answers).max() or 1)), SHADES - 1).astype(
        np.uint8
    )
    cells = depths + np.uint8(SHADES) * (answers > 0)
    opacities = np.linspace(0.06, 0.38, SHADES).round(3).tolist()
    palette = [(colour, opacity) for colour in _colours(scene) for opacity in opacities]
    return marks.image(cells, plane.box, palette)


def looks(scene: Scene[GradientBooster], tree: Tree, details: Callable[[int], Sequence[str]]) -> Looks:
    """Nodes in the colours of the learner's picture."""
    colours, largest = _colours(scene), float(np.abs(tree.value).max()) or 1.0

    def look(node: int) -> Look:
        value = float(tree.value[node, 0])
        return Look(precise(value), details(node), colours[value > 0], abs(value) / largest)

    return look


def added(scene: Scene[GradientBooster]) -> list[str | Picture]:
    """The shrinkage, worked at the query point."""
    model, row, number_shown = scene.model, scene.query_row[None], rounds.shown(scene)
    if model.n_rounds_ < number_shown:
        return [rounds.why_stopped(scene)]
    sums = rounds.cleaned(scene, model.staged_scores(row, [number_shown - 1, number_shown])[:, :, 0])
    (before, after), rate = sums[output(scene)], scene["rate"]
    leaf, shown = float(step(scene).learner.answer(row)[0]), rounds.targets(scene)
    for_leaf = precise.enough(lambda r: before + rate * r(leaf), after, shown)
    for_sum = shown.enough(lambda r: r(before) + rate * for_leaf.rounded(leaf), after)
    worked = f"F = {for_sum(before)} + {exact(rate)} × {for_leaf.term(leaf)} = {shown(after)}"
    if scene.classifies:
        label = favoured(scene)
        share = float(scene.query_answer[np.searchsorted(scene.classifier.classes_, label)])
        worked += f"\np({scene.class_name(label)}) = {stacked(_link(sums[:, 1], output(scene), share))}"
    return [scene.t("boosting.shrinkage"), formula(worked)]


def _link(sums: Floats, own: int, share: float) -> str:
    """How the sums F, one for two classes and otherwise one a class, become a probability."""
    if len(sums) > MOST_POWERS:
        return f"e^F / Σ e^F = {THREE_DIGITS(share)}"

    def redone(r: Rounder) -> float:
        return float(expit(r(sums[0])) if len(sums) == 1 else softmax(list(map(r, sums)))[own])

    show = THREE_DIGITS.enough(redone, share)
    if len(sums) == 1:
        return f"1 / (1 + e^(−F)) = 1 / (1 + e^({show(-sums[0])})) = {THREE_DIGITS(share)}"
    powers = [f"e^({show(F)})" for F in sums]
    return f"e^F / Σ e^F = {powers[own]} / ({' + '.join(powers)}) = {THREE_DIGITS(share)}"


def _sums(scene: Scene[GradientBooster], sums: Floats) -> Callable[[int], Cell]:
    return rounds.values(rounds.cleaned(scene, sums), rounds.targets(scene))


def rows(scene: Scene[GradientBooster], slopes: rounds.Columns, note: str) -> Picture:
    """`slopes` are the columns that the tree was fitted to."""
    t, this, model = scene.t, step(scene), scene.model
    encoded = scene.split.rows[scene.split.train]
    leaves = this.learner.answer(encoded)
    after = model.staged_scores(encoded, [model.n_rounds_])[output(scene), 0]
    columns = {t("boosting.before"): _sums(scene, this.scores)}
    if scene.classifies:
        is_favoured = scene.split.dataset.target[scene.split.train] == favoured(scene)
        columns["p"] = rounds.values(is_favoured - residuals_of(this))
    columns |= {
        **slopes,
        t("boosting.leaf"): rounds.values(leaves),
        t("boosting.after"): _sums(scene, after),
    }
    if not this.sampled.all():
        columns[t("boosting.sampled")] = lambda place: "✓" * int(this.sampled[place])
    title = t("boosting.rows", tree=name(scene))
    return rounds.rows_card(scene, title, columns, np.abs(residuals_of(this)), note)


def facts(scene: Scene[GradientBooster]) -> dict[str, str]:
    """The blanks of the sentences that say what y and p are."""
    return {"name": scene.class_name(favoured(scene))} if scene.classifies else {}


def sampling(scene: Scene[GradientBooster]) -> str:
    sampled = step(scene).sampled
    return "" if sampled.all() else scene.t("boosting.sampling", seen=int(sampled.sum()), rows=len(sampled))


def start(scene: Scene[GradientBooster]) -> str:
    kind = "zero" if not scene.model.start_.any() else "shares" if scene.classifies else "mean"
    return scene.t(f"boosting.start.{kind}", value=_sums(scene, scene.model.start_)(output(scene)))


def history(scene: Scene[GradientBooster]) -> Picture:
    """With the sum at the query point, round by round."""
    model = scene.model
    sums = model.staged_scores(scene.query_row[None], range(1, model.n_estimators + 1))[output(scene), :, 0]
    return rounds.history(scene, {scene.t("boosting.at_query"): _sums(scene, sums)}, start(scene))
