"""For a slide: how the features compete at a node, without the arithmetic."""

from core.trees.single import SingleTree
from pages.tree import node, working
from pages.tree.focus import Focus, algorithm_name
from ui.engine.figures import Picture
from ui.engine.figures.cards import card
from ui.engine.scene import Scene


def view(scene: Scene[SingleTree]) -> Picture:
    focus = Focus(scene)
    if not focus.working.features:
        return node.panel(scene)
    title = scene.t("lessons.contest", algorithm=algorithm_name(scene))
    refusals = {own.refusal for own in focus.working.features if own.refusal}
    notes = [scene.t("lessons.ruled_out")] * bool(refusals)
    notes += [scene.t("lessons.too_few_rows")] * ("too_few_cases" in refusals)
    return card(title, working.candidates(focus) | {"picks": []}, *notes)
