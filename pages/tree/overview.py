"""The tree as a whole: its diagram, the sentences over it, and the three algorithms side by side."""

from core.problem import Problem
from core.trees.single import SingleTree
from core.trees.structure import BINNED
from pages.tree import node, pruning
from pages.tree.focus import ALGORITHMS, Focus, algorithm_name, algorithm_of, count_splits, whole_model
from ui.engine.figures import Picture
from ui.engine.figures.cards import card, table
from ui.engine.scene import Scene
from ui.engine.shared_params import TINY_TABLE
from ui.engine.stages import stage_of
from ui.engine.text import NO_VALUE, exact, percent, titled
from ui.views import results
from ui.views.tree_diagram import Wording, diagram, path_sentence, value_text

# How many branches a diagram opens with: what fits the width that each stage gives it.
TIPS = {"tree": 16, "node": 4, "grow": 6, "compare": 4}
STAYING = ("node", "grow", "prune")  # elsewhere, a click on a node opens the stage that works it out


def notice(scene: Scene[SingleTree]) -> list[str]:
    t, stage, model = scene.t, scene["view"], scene.model
    said = [t("classes_only")] if algorithm_of(scene) != scene["algorithm"] else []
    if stage == "compare":
        return [t("compare.notice")]
    if stage == "prune":
        return [*said, *pruning.sentences(scene)]
    if scene.param("ccp_alpha").applies and scene["ccp_alpha"]:
        said.append(t("pruned_at", alpha=exact(scene["ccp_alpha"])))
    if scene.param("splits").applies:
        said.append(t("grown", made=count_splits(model.tree_), count=count_splits(whole_model(scene).tree_)))
    if stage in ("node", "grow"):
        return [*said, node.challenge(scene)]
    answer = scene.query_answer
    if scene.classifies:
        name = scene.class_name(scene.query_class)
    else:
        name = value_text(answer, (scene.split.dataset.target.min(), scene.split.dataset.target.max()))
    if (model.tree_.kind == BINNED).any():
        said.append(t("binned", count=scene["bins"]))
    return [path_sentence(scene, model.tree_, name), *said]


def scores(scene: Scene[SingleTree]) -> Picture:
    """Side by side, each algorithm has a figure."""
    picture = results.scores(scene, notice(scene))
    if scene["view"] == "compare":
        picture["figures"] = [_figure(_with(scene, algorithm)) for algorithm in ALGORITHMS]
    return picture


def _with(scene: Scene[SingleTree], algorithm: str) -> Scene[SingleTree]:
    """Node numbers belong to the algorithm that is chosen."""
    if algorithm == scene["algorithm"]:
        return scene
    return scene.but(algorithm=algorithm, node=None, open=None, depth=scene["depth"])


def _figure(scene: Scene[SingleTree]) -> tuple[str, str, str]:
    side = int(len(scene.split.test) > 0)
    measure = scene.t("score.of_accuracy", side=scene.t("score.test" if side else "score.train"))
    try:
        shares = [percent(scored.score[scene.position]) for scored in scene.scores]
    except Problem:  # its diagram says why
        shares = [NO_VALUE, NO_VALUE]
    detail = scene.t("compare.train", score=shares[0]) if side else ""
    return f"{algorithm_name(scene)} · {measure}", shares[side], detail


def _size(scene: Scene[SingleTree]) -> str:
    model = scene.model
    return scene.t(
        "size", algorithm=algorithm_name(scene), count=model.get_n_leaves(), depth=model.get_depth()
    )


def tree_view(scene: Scene[SingleTree]) -> Picture:
    stage, title = scene["view"], _size(scene)
    shown = scene.but(node=Focus(scene).node) if stage in ("node", "grow") else scene
    leads_on = stage not in STAYING and not stage_of(scene).is_slide
    if leads_on:
        title = titled(title, scene.t("click"))
    picture = diagram(shown, scene.model.tree_, title, tips=TIPS.get(stage, 8))
    if leads_on:
        _lead_to_working(picture)
    return picture


def _lead_to_working(picture: Picture) -> None:
    for pick in picture["picks"].values():
        if "open" not in pick:
            pick["view"] = "node"


def compared(algorithm: str, scene: Scene[SingleTree]) -> Picture:
    own = _with(scene, algorithm)
    tips = TIPS["compare"] + 2 * (len(scene.split.train) <= TINY_TABLE)  # a textbook's trees show whole
    picture = diagram(own, own.model.tree_, _size(own), tips=tips)
    if stage_of(scene).is_slide:
        return picture | {"picks": {}}
    _lead_to_working(picture)
    if own is not scene:
        for pick in picture["picks"].values():
            pick |= {"algorithm": algorithm, "open": pick.get("open")}
    return picture


def rules_view(scene: Scene[SingleTree]) -> Picture:
    """How each algorithm splits, and what it does with a gap or a category that it never saw."""
    t, algorithms = scene.t, ALGORITHMS if scene.classifies else ALGORITHMS[:1]
    parts: list[str | Picture] = [t(f"rules.{algorithm}", bins=scene["bins"]) for algorithm in algorithms]
    if algorithm_of(scene) == "id3" or scene["view"] == "compare":
        id3 = _with(scene, "id3")
        wording = Wording(id3, id3.model.tree_)
        rows = [
            [scene.feature_name(feature), t.listing([wording.threshold(feature, edge) for edge in edges])]
            for feature, edges in enumerate(id3.model.tree_.bin_edges)
            if len(edges)
        ]
        if rows:
            parts.append(table([t("rules.feature"), t("rules.edges")], rows))
    return card("", *parts)
