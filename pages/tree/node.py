"""The chosen node: its candidates and arithmetic, and the gain along one feature's threshold."""

import numpy as np

from core.trees.single import SingleTree
from core.trees.structure import LEAF, PER_CATEGORY
from pages.tree import working
from pages.tree.focus import Focus, algorithm_name
from pages.tree.sums import amount, count
from ui.engine.figures import Picture, marks
from ui.engine.figures.cards import card
from ui.engine.figures.marks import Mark
from ui.engine.figures.palette import INK, MUTED, TEST
from ui.engine.figures.plot import axis, plot, span_of
from ui.engine.scene import Scene

MOST_STEPS = 800
MOST_TIES = 5  # that a sentence names
TRIAL = "#8455c9"


def panel(scene: Scene[SingleTree]) -> Picture:
    focus, t = Focus(scene), scene.t
    title = t("node.title", node=focus.node, rows=count(focus.tree.weight[focus.node]))
    outcome = focus.working.outcome
    if outcome == "split":
        key = "next" if focus.tree.kind[focus.node] == LEAF else "split"
        said = t(f"outcome.{key}", algorithm=algorithm_name(scene), test=focus.wording.question(focus.node))
    else:
        said = t(f"outcome.{outcome}")
    if not focus.working.features:
        return card(title, said)
    if outcome != "pure":
        said = " ".join([said, *_ties(focus), *_moved(focus)])
    worked = working.candidates(focus), working.arithmetic(focus), *working.estimates(focus)
    return card(title, said, *worked, _remarks(focus))


def _moved(focus: Focus) -> list[str]:
    """Why the table's threshold is not the diagram's."""
    own = focus.candidates
    if own.lowered is None or own.best is None or focus.trial is not None:
        return []
    midpoint, moved = (
        focus.wording.threshold(own.feature, x) for x in (float(own.thresholds[own.best]), own.lowered)
    )
    return [] if midpoint == moved else [focus.scene.t("node.moved", midpoint=midpoint, threshold=moved)]


def _remarks(focus: Focus) -> str:
    """What C4.5 does besides taking the highest score."""
    t, average = focus.scene.t, focus.working.average_gain
    said = [] if average is None else [t("node.average", gain=amount(focus.settled(average)))]
    return " ".join(said + [t("node.raised")] * focus.working.grown_on_other_rows)


def _ties(focus: Focus) -> list[str]:
    scene, own, said = focus.scene, focus.candidates, []

    def listing(names: list[str], total: int) -> str:
        return scene.t.listing(names + ["…"] * (total > len(names)))

    if len(tied := focus.working.tied_features) > 1:
        names = [focus.name(feature) for feature in tied[:MOST_TIES]]
        said.append(scene.t("node.tied_features", names=listing(names, len(tied))))
    if focus.is_numeric and len(cuts := own.thresholds[focus.places][own.tied[focus.places]]) > 1:
        values = [focus.wording.threshold(focus.feature, value) for value in cuts[:MOST_TIES]]
        said.append(scene.t("node.tied_thresholds", values=listing(values, len(cuts))))
    return said


def challenge(scene: Scene[SingleTree]) -> str:
    """How the visitor's own split compares with the algorithm's, or an invitation to try."""
    focus, t = Focus(scene), scene.t
    if (place := focus.trial) is None:
        return t("trial.drag" if focus.cut else "trial.click")
    # C4.5 compares features by ratio, but one feature's thresholds by gain; so that is the fair contest.
    own, by_ratio = focus.candidates, focus.working.by_ratio
    rival = focus.feature if by_ratio else focus.best_feature
    gain = focus.settled(own.gains[place])
    if rival is None or not own.allowed[place]:
        return f"{t('trial.yours', gain=amount(gain))} {t('trial.forbidden')}"
    best = focus.settled(focus.working.features[rival].gain)
    if own.tied[place] and (by_ratio or focus.feature in focus.working.tied_features):
        verdict, gain = "equal", best
    else:
        verdict = "worse"
    show, name = amount.apart(gain, best), focus.name(rival)
    theirs = t(f"trial.{verdict}", algorithm=algorithm_name(scene), gain=show(best), name=name)
    return f"{t('trial.yours', gain=show(gain))} {theirs}"


def gain_view(scene: Scene[SingleTree]) -> Picture:
    """Along a threshold, a curve; for categories and bins, a table."""
    focus, t = Focus(scene), scene.t
    name = focus.name(focus.feature)
    if focus.working.features and focus.candidates.kind == PER_CATEGORY:
        return card(t("node.branches", name=name), working.branches(focus))
    if not len(focus.places):
        return card(name, t("node.nothing_to_split"))
    if focus.cut is None:
        return card(t("node.categories", name=name), working.categories(focus))

    own, places, (below, above) = focus.candidates, focus.places, focus.gaps
    tied = places[own.tied[places]][:MOST_STEPS]
    rival = None if focus.working.by_ratio else focus.best_feature
    to_beat = None if rival is None else focus.working.features[rival].gain
    # The gain holds between neighbouring values. A long curve is thinned, but keeps its peak.
    kept = np.union1d(places[:: len(places) // MOST_STEPS + 1], [*tied[:1], places[-1]])
    xs, gains = np.column_stack([below[kept], above[kept]]), own.gains[kept]
    layers = [
        marks.line(xs, np.where(own.allowed[kept], np.nan, gains).repeat(2), MUTED),
        marks.line(xs, np.where(own.allowed[kept], gains, np.nan).repeat(2), TEST),
        marks.points(own.thresholds[tied], own.gains[tied], INK, shape="star", size=15),
        *([] if to_beat is None else [marks.rule(y=to_beat, colour=INK)]),
        handle(focus, *focus.cut, side=0, follows_clicks=True),
    ]
    top = max(own.gains[places].max(), to_beat or 0) or 1.0
    x, y = axis(name, span_of(xs[[0, -1], [0, 1]])), axis(t("node.gain"), (-0.08 * top, 1.15 * top))
    return plot(t("node.gain_title"), x, y, marks=layers)


def handle(focus: Focus, x: float, y: float, *, side: int, follows_clicks: bool = False) -> Mark:
    """The threshold, to drag along one side of a plot."""
    return marks.handle(
        x,
        y,
        focus.scene.t("trial.handle"),
        sets="trial",
        values=[focus.node, focus.feature, (x, y)[side]],
        slots=(None, 2) if side else (2, None),
        colour=TRIAL,
        text="↕" if side else "↔",
        follows_clicks=follows_clicks,
    )
