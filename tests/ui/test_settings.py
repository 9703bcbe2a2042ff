"""Python's mirror of a tab's settings, and settings that must keep their meaning."""

import numpy as np
import pytest

from app import SITE
from core.columns import UNSEEN
from ui.engine.frames import frame
from ui.engine.ingredients import model_query
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.stages import opening_views
from ui.engine.wire import pack
from ui.toolkit.mirror import Mirror


def report(sequence, **homes):
    return {"sequence": sequence, "homes": homes}


def test_a_patch_holds_until_the_tab_has_applied_it():
    mirror, knn = Mirror(), SITE.pages["knn"]
    mirror.take(report(1, knn={"k": "3"}), applied=0)
    mirror.store(knn, {"data": "iris", "k": None, "depth": "4"})
    mirror.take(report(2, knn={"k": "3", "p": "1"}), applied=0)
    assert mirror.homes == {"knn": {"p": "1"}, "shared": {"data": "iris"}}
    mirror.take(report(3, knn={"k": "5"}), applied=1)
    assert (mirror.chosen(knn), mirror.patches) == ({"k": "5"}, [])


def test_a_setting_is_forgotten_everywhere_or_on_one_page():
    mirror = Mirror({"gbdt": {"rate": "1", "node": "2"}, "xgboost": {"rate": "1", "node": "3"}})
    mirror.forget(["node", "gbdt.rate"])
    assert mirror.homes == {"gbdt": {}, "xgboost": {"rate": "1"}}


@pytest.mark.parametrize("data", ["penguins", "play_tennis_id"])
def test_a_query_keeps_its_categories_under_every_split(data):
    first = Scene(SITE, "knn", {"data": data, "test": "0.5"})
    row = first.source.features.iloc[first["row"] - 1]
    codes = set()
    for seed in range(12):
        scene = first.but(q=first.query_cells, split=seed)
        assert write(scene.query_cells) == write(first.query_cells)
        for name, code, categories in zip(row, scene.query_row, scene.split.columns.categories, strict=True):
            if categories:
                assert code == (categories.index(name) if name in categories else UNSEEN)
        codes.add(scene.query_row.tobytes())
    assert len(codes) > 1


def test_a_link_may_give_a_category_by_its_code():
    scene = Scene(SITE, "tree", {"data": "play_tennis", "q": "1,0,,1"})
    named = scene.but(q=scene.query_cells)
    assert named.query["q"] == "~overcast,~hot,,~true"
    np.testing.assert_array_equal(named.query_row, [1, 0, np.nan, 1])


@pytest.mark.parametrize(
    ("data", "page"), [(data, name) for name, page in SITE.algorithms.items() for data in page.examples]
)
def test_nothing_that_a_worked_examples_fit_depends_on_follows_into_it(data, page):
    scene = Scene(SITE, page, {"data": data})
    stale = {name.removeprefix(f"{page}.") for name in scene.stale_after("data", data)}
    settings = {name for name in scene.page.params if scene.param(name).arg}
    assert settings | {"flip", "scale", "test", "rare", "features"} <= stale


@pytest.mark.parametrize("data", ["moons", "hours_pass", "sine"])
@pytest.mark.parametrize("page", SITE.algorithms.values(), ids=lambda page: page.name)
def test_a_stage_that_a_zoom_crops_has_a_plot_that_undoes_it(page, data):
    if (page.name, data) == ("logistic", "sine"):
        return
    home = Scene(SITE, page.name, {"data": data, "n": "40"})
    for view in home.param("view").options:
        whole, zoomed = (
            frame(scene, opening_views(scene))["views"]
            for scene in (home.but(view=view), home.but(view=view, zoom="0,1,0,1"))
        )
        can_undo = any(picture.get("zooms") == "zoom" for picture in zoomed.values())
        assert can_undo or pack([{"views": whole}]) == pack([{"views": zoomed}]), view


@pytest.mark.parametrize("page", SITE.algorithms.values(), ids=lambda page: page.name)
def test_a_setting_depends_only_on_settings_that_exist(page):
    known = {name for other in SITE.pages.values() for name in other.params}
    assert {name for setting in page.settings.values() for name in setting.depends_on} <= known


def test_a_shared_setting_resets_every_page_and_a_pages_own_only_that_page():
    tree = SITE.pages["tree"]
    assert {"q", "tree.node", "forest.node", "logistic.a0"} <= set(SITE.dependents(tree, "features"))
    assert set(SITE.dependents(tree, "algorithm")) == {"tree.node", "tree.open", "tree.trial"}


@pytest.mark.parametrize("data", ["moons", "hours_pass", "sine", "penguins"])
@pytest.mark.parametrize("page", SITE.algorithms)
def test_no_setting_changes_a_fit_unless_it_is_declared_to(page, data):
    """Or a pin, a logged run and a saved file would give another model."""
    if (page, data) == ("logistic", "sine"):
        return
    home = Scene(SITE, page, {"data": data, "n": "40"})
    for name in home.table.keys() - {"data", "view"}:
        param = home.param(name)
        values = getattr(param, "options", None) or getattr(param, "notches", (False, True))
        for value in (values[0], values[-1]):
            changed = home.but(**{name: value})
            if not changed.all_refused():
                assert Scene(SITE, page, model_query(changed)).fit_key == changed.fit_key, name
