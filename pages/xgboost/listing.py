"""The Code view, with the numbers of the round on show."""

from core.trees.criteria import children_score, leaf_weight
from core.xgboost import XGBoost, XGBoostTree, xgboost
from pages.boosting.followed import Followed
from pages.boosting.rounds import precise
from ui.engine.digits import Rounder
from ui.engine.page import Listing
from ui.engine.scene import Scene
from ui.engine.text import exact


def listing(scene: Scene[XGBoost]) -> Listing:
    row, λ = Followed(scene), scene["lambda"]
    this = row.step
    assert isinstance(this, XGBoostTree)
    numbers = row.numbers() | {"g, h =": f"g = {precise(-row.residual)}, h = {precise(this.h[row.place])}"}
    leaf = this.kept[row.leaf]
    G, H = this.G[leaf], this.H[leaf]

    def redone(r: Rounder) -> float:
        return float(-r(G) / (r(H) + λ))

    if leaf:
        parent = this.unpruned.tree_.parents[leaf]
        gain, own = this.gains[parent], this.G[parent] ** 2 / (this.H[parent] + λ)
        show = precise.enough(lambda r: r(own + gain) - r(own), gain)
        worked = f"{show(own + gain)} − {show(own)} = {precise(gain)}"
        numbers["return (G_L"] = scene.t("code.gain", gain=worked)
    if leaf or scene["min_child"] <= H:  # a lighter root gets no weight
        show = precise.enough(redone, row.value)
        numbers["return -G"] = f"{show(-G)} / ({show(H)} + {exact(λ)}) = {precise(row.value)}"
    return Listing("xgboost", (xgboost, children_score, leaf_weight), numbers, row.caption)
