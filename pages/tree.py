"""Decision trees."""

from core import TreeClassifier, TreeRegressor
from ui.page import Picture, Stage
from ui.params import Choice, Number
from ui.scene import Scene
from ui.text import number
from ui.views import results
from ui.views.tree_diagram import DIAGRAM, diagram, path_sentence
from ui.workbench import algorithm

CONTROLS = ("depth", "criterion", "leaf")


def notice(scene: Scene) -> list[str]:
    model = scene.model
    answer = model.answer(scene.query_row[None])[0]
    said = scene.class_name(model.classes_[model.decide(answer)]) if scene.classifies else number(answer)
    return [path_sentence(scene, model.tree_, said), results.generalisation(scene)]


def tree_view(scene: Scene) -> Picture:
    return diagram(scene, scene.model.tree_, scene.t("title"))


PAGE = algorithm(
    "tree",
    main="depth",
    params={
        "depth": Number(default=3, low=1, high=20, limit=100_000, endless=True, arg="max_depth"),
        "criterion": lambda scene: Choice(
            default="gini", options=("gini", "entropy"), arg="criterion", applies=scene.classifies
        ),
        "leaf": Number(default=1, low=1, high=50, limit=100_000, arg="min_samples_leaf"),
        **DIAGRAM,
    },
    estimator=lambda scene: TreeClassifier() if scene.classifies else TreeRegressor(),
    notice=notice,
    views={"tree": tree_view},
    stages={
        "boundary": Stage([(1, ["boundary"]), (1, ["tree"])], CONTROLS, lambda scene: scene.flat),
        "tree": Stage([(1, ["tree"])], CONTROLS),
    },
    more=["row"],
)
