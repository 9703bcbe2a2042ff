"""Scenes on a table written in a test, exactly as it stands."""

from contextlib import contextmanager
from unittest.mock import patch

import pandas as pd

from core.columns import is_category
from core.data.dataset import Dataset
from tests.ui.scenes import scene_of
from ui.engine.memory import Memo


@contextmanager
def table_scene(page, columns, **settings):
    """The target is `y`, and holds classes if it is text. Every row is trained on."""
    table = pd.DataFrame(columns)
    dataset = Dataset.of_table(table, "y", classify=is_category(table["y"]))
    with (
        patch("core.data.builtin.load", lambda _: dataset),
        patch("ui.engine.scene.results", Memo(10**8, 10**8)),
    ):
        yield scene_of(page, data="penguins", test=0, **settings)
