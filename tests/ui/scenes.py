"""Scenes for tests, and a check that a picture is fit to be seen."""

import json
import re

import numpy as np
import plotly.graph_objects as go

from app import SITE
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.typeset import plain


def scene_of(page, **settings):
    scene = Scene(SITE, page, {name: write(value) for name, value in settings.items()})
    for name in settings:
        scene[name]
    assert not scene.refused
    return scene


def picture_of(page, view, /, **settings):
    return SITE.pages[page].views[view](scene_of(page, **settings))


def words_in(picture):
    """All the text that a picture shows."""
    return plain(json.dumps(picture, default=lambda _: None, ensure_ascii=False))


def _without_source(picture):
    """Python may say None; the words and numbers beside it may not."""
    steps = [step for block in picture.get("blocks", ()) if "steps" in block for step in block["steps"]]
    beside = [[step["words"], *(numbers for _, numbers in step["lines"])] for step in steps]
    return [picture["title"], beside] if steps else picture


def check_picture(picture, *, with_plotly=False):
    assert not re.search(r'"[^"]*\b(nan|None)\b[^"]*"[,\]}]', words_in(_without_source(picture)))
    if picture["kind"] == "plot":
        layout = picture["figure"]["layout"]
        for axis in (layout["xaxis"], layout["yaxis"]):
            low, high = axis.get("range", (0, 1))
            assert np.isfinite([low, high]).all()
            assert low != high
        assert picture["marks"] or picture["figure"]["data"] or picture["legend"]
        assert all("name" in key for key in picture["legend"])
        if with_plotly:  # it rejects any property that it does not know
            go.Figure(json.loads(re.sub(r"var\(--[\w-]+\)", "#000", words_in(picture["figure"]))))
