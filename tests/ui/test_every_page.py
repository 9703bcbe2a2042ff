"""Every algorithm page, on every data set, at seeded random settings and at both ends of every slider."""

import random

import pytest

from app import SITE
from core.problem import Problem
from tests.ui.scenes import check_picture, scene_of
from ui.engine import sources
from ui.engine.params import Choice, Flag, Number
from ui.engine.shared_params import DATA, VISITOR
from ui.engine.stages import opening_views
from ui.engine.wire import pack

PAGE_NAMES = list(SITE.algorithms)


def expected_refusals(scene, view):
    """The only reasons for which a view may decline here."""
    split, logistic = scene.split, scene.page.name == "logistic"
    if logistic and not scene.classifies:
        return {"logistic_needs_classes"}
    numbers = split.rows[split.train][:, split.columns.sizes == 0]
    one_class = scene.classifies and len(set(split.dataset.target[split.train])) == 1
    no_line = not any(len(set(column)) > 1 for column in numbers.T)
    reasons = {
        "too_few_to_cross_validate": view == "folds" and len(split.train) < 10,
        "logistic_one_class": logistic and one_class,
        "logistic_needs_number": logistic and scene["view"] == "why" and no_line,
    }
    return {code for code, holds in reasons.items() if holds}


def draw(scene, views=None, **checks):
    """A view gives a sound picture, or one of the expected refusals in words."""
    for view in views or opening_views(scene):
        try:
            picture = scene.page.views[view](scene)
        except Problem as problem:
            assert problem.code in expected_refusals(scene, view), view
            assert scene.t.find(f"problem.{problem.code}"), problem.code
            assert scene.t.problem(problem)
        else:
            check_picture(picture, **checks)
            assert pack([picture])


def small(page, data):
    """Fewer rows and columns, to keep the suite quick."""
    wide = {"digits": {"features": (21, 26, 42), "test": 0.9}, "breast_cancer": {"features": (0, 1, 7)}}
    return scene_of(page, data=data, n=60, **wide.get(data, {}))


def model_settings(scene):
    return [name for name in scene.page.params if name not in {*VISITOR, *DATA, "view", "tab", "cv"}]


@pytest.mark.parametrize("data", sources.NAMES)
@pytest.mark.parametrize("page", PAGE_NAMES)
def test_every_stage_draws_at_random_settings(page, data):
    chance = random.Random(f"{page} {data}")
    scene = small(page, data).but(lang=chance.choice(["en", "zh"]))
    for name in [*model_settings(scene), "scale"]:
        param = scene.param(name)
        if param.applies and chance.random() < 0.5:
            if isinstance(param, Number):
                scene = scene.but(**{name: chance.choice(param.notches)})
            elif isinstance(param, Choice | Flag):
                scene = scene.but(**{name: chance.choice(getattr(param, "options", (False, True)))})
    for stage in scene.param("view").options:
        draw(scene.but(view=stage))


@pytest.mark.parametrize("data", ["moons", "sine"])
@pytest.mark.parametrize("page", PAGE_NAMES)
def test_both_ends_of_every_slider(page, data):
    scene = small(page, data)
    for name in [*model_settings(scene), "noise", "test"]:
        if isinstance(slider := scene.param(name), Number) and slider.applies:
            for end in (slider.notches[0], slider.notches[-1]):
                draw(scene.but(**{name: end}))


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_figures_are_valid_plotly(page):
    for data in ("moons", "hills", "hours_pass"):
        scene = small(page, data)
        for stage in scene.param("view").options:
            draw(scene.but(view=stage), with_plotly=True)


@pytest.mark.parametrize("page", PAGE_NAMES)
@pytest.mark.parametrize(
    "settings",
    [
        {"data": "penguins", "features": (0, 5)},  # two categories, one with gaps
        {"data": "penguins", "features": (0,)},
        {"data": "penguins", "features": (1, 2), "q": ",18"},  # a query with a missing value
        {"data": "digits", "features": (0, 32), "test": 0.9},  # constant columns
        {"data": "ten_values", "test": 0.1},  # one test row
        {"data": "ten_values", "test": 0.9},  # one training row
        {"data": "ten_signs", "test": 0.9},  # and so one class
    ],
    ids=str,
)
def test_awkward_data(page, settings):
    scene = scene_of(page, **settings)
    for stage in scene.param("view").options:
        draw(scene.but(view=stage))
    draw(scene, ["folds", *(["confusion"] if scene.classifies else ["predicted", "residuals"])])


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_a_page_opens_with_at_most_three_controls_and_no_slice(page):
    scene = scene_of(page, data="iris")
    assert all(len(stage.controls) <= 3 for stage in scene.page.stages.values())
    assert "boundary" not in opening_views(scene)


@pytest.mark.parametrize("page", PAGE_NAMES)
def test_the_scores_are_those_of_a_fresh_fit(page):
    scene = small(page, "blobs")
    for value in scene.positions[1], scene.positions[len(scene.positions) // 3]:
        here = scene.but(**{scene.page.main: value})
        fresh, data = here.split.fit(here.estimator()), here.split.dataset
        for rows, scores in zip((here.split.train, here.split.test), here.scores, strict=True):
            expected = fresh.score(data.features.iloc[rows], data.target[rows])
            assert scores.score[here.position] == pytest.approx(expected)
