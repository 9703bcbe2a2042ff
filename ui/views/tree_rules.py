"""A tree as if-then rules: what the tests on the way to a leaf come to."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from core.trees.structure import LEAF, ONE_VS_REST, SPREAD, THRESHOLD, Tree
from core.work import checkpoint
from ui.engine.scene import Scene
from ui.views.tree_diagram import Looks, Wording

ABOVE, AT_MOST, HAS_VALUE = -3, -2, -1  # slots that sort before those of other tests, which are their nodes


class _Known(NamedTuple):
    """What some tests say about one feature."""

    conditions: Mapping[int, str]  # by slot, so that a tighter bound takes the place of the looser one
    may_be_missing: bool
    may_have_value: bool = True


Way = dict[int, _Known]  # by feature


def _further(wording: Wording, way: Way, node: int, branch: int) -> Way:
    tree = wording.tree
    feature, kind = int(tree.feature[node]), tree.kind[node]
    conditions, may_be_missing, may_have_value = way.get(feature, _Known({}, wording.has_gaps(feature)))
    condition = wording.condition(node, branch)
    if kind == THRESHOLD and tree.threshold[node] == math.inf:
        may_have_value &= not branch
        conditions = conditions or {HAS_VALUE: condition}
    elif kind == THRESHOLD:
        conditions = {**conditions, ABOVE if branch else AT_MOST: condition}
    elif kind == ONE_VS_REST and branch:
        conditions = {**conditions, node: condition}
    else:  # one category or bin says all that the earlier tests did
        conditions = {node: condition}
    may_be_missing &= bool(tree.fallback[node] == branch)
    return {**way, feature: _Known(conditions, may_be_missing, may_have_value)}


def _tests(wording: Wording, way: Way) -> str:
    t = wording.scene.t

    def clause(feature: int, known: _Known) -> str:
        name = wording.clipped(wording.scene.feature_name(feature))
        if not known.may_have_value:
            return f"{name} {t('diagram.is_missing')}"
        slots = sorted(known.conditions.keys() - {HAS_VALUE}) or [HAS_VALUE]
        tests = t("diagram.rule.and").join(known.conditions[slot] for slot in slots)
        if not known.may_be_missing:
            return tests
        tests = t("diagram.rule.group", tests=tests) if len(slots) > 1 else tests
        return t("diagram.rule.or_missing", tests=tests, name=name)

    return t("diagram.rule.and").join(clause(*entry) for entry in way.items())


def tests_to(wording: Wording, node: int) -> str:
    """What holds for the rows that reach a node. Empty for the root."""
    tree, way = wording.tree, Way()
    for child in tree.lineage(node)[1:]:
        parent = int(tree.parents[child])
        way = _further(wording, way, parent, child - tree.first_child[parent])
    return _tests(wording, way)


def rules(scene: Scene, tree: Tree, looks: Looks) -> str:
    """One line per leaf, left to right."""
    t, wording = scene.t, Wording(scene, tree, whole=True)
    lines = [t("diagram.rule.blended")] if (tree.fallback == SPREAD).any() else []
    most_lines = len(lines) + int((tree.kind == LEAF).sum())
    waiting: list[tuple[int, Way]] = [(0, {})]
    while waiting:
        checkpoint(len(lines) / most_lines)
        node, way = waiting.pop()
        if tree.kind[node] == LEAF:
            look, tests = looks(node), _tests(wording, way)
            key = "diagram.rule.line" if tests else "diagram.rule.always"
            lines.append(t(key, tests=tests, answer=look.answer, details=t.listing(list(look.details))))
        for branch, child in reversed(list(enumerate(tree.children(node)))):
            waiting.append((child, _further(wording, way, node, branch)))
    return "".join(" ".join(line.splitlines()) + "\n" for line in lines)
