"""What a lesson may say about a tree. Gain and its ratio are those of ID3 and C4.5, at the root."""

from core.trees.single import SingleTree
from core.trees.working import Candidates
from ui.engine.page import Measure
from ui.engine.scene import Scene
from ui.views.worded import decimals, whole


def _candidates(scene: Scene[SingleTree], of: str) -> Candidates:
    return scene.model.working(0).features[scene.split.columns.names.index(of)]


MEASURES = {
    "leaves": Measure(lambda scene, _: scene.model.get_n_leaves(), whole),
    "depth": Measure(lambda scene, _: scene.model.get_depth(), whole),
    "root": Measure(lambda scene, _: int(scene.model.tree_.feature[0]), Scene.feature_name),
    "root_impurity": Measure(lambda scene, _: scene.model.working(0).impurity, decimals(3)),
    "root_fall": Measure(
        lambda scene, _: max(own.gains.max() for own in scene.model.working(0).features), decimals(3)
    ),
    "gain": Measure(lambda scene, of: _candidates(scene, of).gain, decimals(3)),
    "gain_ratio": Measure(lambda scene, of: _candidates(scene, of).gain_ratio, decimals(3)),
}
