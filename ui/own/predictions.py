"""The table of every row's prediction, for download."""

import numpy as np
import pandas as pd

from core.scoring import predictions_of
from core.work import part
from ui import sources
from ui.own import table as own_table
from ui.scene import Scene

ROWS_AT_ONCE = 20_000


def predictions(scene: Scene) -> pd.DataFrame:
    """Every row as the model saw it, with its side of the split and the drawn model's answer."""
    t, split, model = scene.t, scene.split, scene.model
    data, starts = split.dataset, range(0, len(split.rows), ROWS_AT_ONCE)
    guesses, sureness = [], []
    for index, start in enumerate(starts):
        with part(index, len(starts)):
            answers = model.answer(split.rows[start : start + ROWS_AT_ONCE])
        guesses.append(predictions_of(model, answers))
        if scene.classifies:
            sureness.append(answers.max(axis=1))
    predicted = np.concatenate(guesses)
    side = np.full(len(predicted), t("predict.unsampled"), object)
    side[split.train], side[split.test] = t("score.train"), t("score.test")
    added = {
        t("predicted.predicted"): np.array(data.classes, object)[predicted] if data.classes else predicted
    }
    if scene.classifies:
        added[t("predict.probability")] = np.concatenate(sureness)
    parts = [data.table(), pd.DataFrame({**added, t("predict.side"): side})]
    if scene["data"] == sources.OWN:  # names and numbers say whose row it is
        left_out = own_table.prepared(*own_table.named_by(scene)).left_out
        if len(left_out) == len(predicted):  # unless a what-if has removed rows
            parts.insert(0, left_out)
    return pd.concat(parts, axis="columns")
