"""Scenes on a visitor's own data, for the tests of sharing."""

import json

import numpy as np
import pandas as pd

from app import SITE
from core.data.own import from_grid
from tests.ui.scenes import scene_of
from ui.engine import log, own_table
from ui.engine.scene import Scene
from ui.engine.visitor import Visitor
from ui.features.sharing import opening

# Each would run, or break the file, if it were pasted into Python or HTML.
HOSTILE = [
    "a'''); raise SystemExit('''",
    'b"""\\',
    "c{1/0}[0]<1",
    "</script><img src=x onerror=alert(1)>",
    "名字 $style",
]


def reopened(raw):
    experiment, visitor = opening.read(SITE, raw), Visitor()
    visitor.belongings[own_table.HELD] = experiment.upload
    log.replace_runs(visitor, experiment.runs)
    return Scene(SITE, experiment.page, experiment.query, visitor)


def scores(scene):
    return [side.score[scene.position] for side in scene.scores]


def awkward_table(rows=200):
    """Gaps, categories, a category that one row has, and hostile words everywhere."""
    random = np.random.default_rng(3)
    first, second = random.normal(size=(2, rows)).round(4)
    kinds = random.choice(HOSTILE[:3], rows, p=[0.6, 0.25, 0.15]).astype(object)
    signal = first + (kinds == HOSTILE[0]) + random.normal(0, 0.4, rows)
    first[::11], kinds[5::13], kinds[2] = np.nan, None, "line\nbreak\u2028"
    columns = dict(zip(HOSTILE[:3], (first, kinds, second), strict=True))
    return pd.DataFrame(
        {**columns, HOSTILE[3]: np.where(signal > 0.5, *HOSTILE[3:]), "amount": signal.round(4)}
    )


def own_scene(page, task="classification", visitor=None, **settings):
    target, other = (HOSTILE[3], "amount") if task == "classification" else ("amount", HOSTILE[3])
    upload, recipe = from_grid(awkward_table().drop(columns=other), "mine.csv", target, task)
    visitor = visitor or Visitor()
    visitor.belongings[own_table.HELD] = upload
    plain = scene_of(page)
    return Scene(SITE, plain.page.name, {}, visitor).but(data="own", own=upload.id, recipe=recipe, **settings)


def drawn_scene(page, visitor=None, **settings):
    points = [[x / 4 - 2, (x * x % 7) / 3 - 1, int(x % 5 < 2), (x * 3 % 16) / 16] for x in range(16)]
    drawing = {"id": "abc123", "origin": "generated", "columns": ["x1", "x2"], "categories": [[], []]}
    drawing |= {"target": "y", "classes": ["0", "1"], "box": [-3, 3, -2, 2], "span": [-1, 1], "test": 0.25}
    text = json.dumps({**drawing, "points": points})
    return Scene(SITE, scene_of(page).page.name, {}, visitor).but(
        data="drawn", sketch="abc123", drawn=text, **settings
    )
