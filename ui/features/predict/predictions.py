"""The table of every row's prediction, for download."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.data.disturb import changed_features, remaining
from core.work import subtask
from ui.engine import own_table, sources
from ui.engine.scene import Scene

ROWS_AT_ONCE = 20_000


def predictions(scene: Scene) -> pd.DataFrame:
    """Every row as it came, what a what-if made of it, and the answer of the model on screen."""
    t, shown = scene.t, scene.shown
    table, in_data = _table(scene)
    features = _features(shown, table, in_data)
    places = np.flatnonzero(in_data)[_in_split(shown)]

    side = np.where(in_data, t("predict.removed"), t("predict.left_out")).astype(object)
    side[table[shown.source.target_name].isna().to_numpy()] = t("predict.no_target")
    side[places] = t("predict.unsampled")
    side[places[shown.split.train]], side[places[shown.split.test]] = t("score.train"), t("score.test")

    added = {
        t("predict.changed", name=name): column
        for name, column in features.items()
        if shown.what_ifs and not (name in shown.undisturbed.features and column.equals(table[name]))
    }
    if shown["flip"]:
        data = shown.split.dataset
        added[t("predict.changed", name=data.target_name)] = data.table().iloc[:, -1].set_axis(places)
    answers = _answers(shown, shown.split.columns.encode(features))
    results = pd.DataFrame({**added, **answers, t("predict.side"): side}, table.index)
    return pd.concat([table, results], axis="columns")


def _table(scene: Scene) -> tuple[pd.DataFrame, Bools]:
    """All the rows and columns that there are, and which of the rows are in the data set."""
    shown = scene.shown
    if scene["data"] == sources.OWN and shown.columns_key == scene.columns_key:
        prepared = own_table.prepared(*own_table.named_by(scene))
        return prepared.table.reset_index(drop=True), prepared.kept
    return shown.source.table(), np.ones(len(shown.source.target), bool)


def _features(scene: Scene, table: pd.DataFrame, in_data: Bools) -> pd.DataFrame:
    """What the model is asked about, for each row of the table."""
    known = scene.undisturbed.features
    if not scene.what_ifs:
        return table[known.columns]
    by = scene.disturbance
    parts = [changed_features(known, by).set_axis(np.flatnonzero(in_data))]
    if not in_data.all():  # with noise of their own
        parts.append(
            changed_features(table.loc[~in_data, known.columns], replace(by, seed=by.seed + 1), known)
        )
    return pd.concat(parts).sort_index()


def _in_split(scene: Scene) -> Ints:
    """The data set's rows that the split numbers: all, unless a what-if removes some."""
    if "rare" not in scene.what_ifs:
        return np.arange(len(scene.source.target))
    whole = scene.but(**dict.fromkeys(scene.what_ifs)).split
    return np.flatnonzero(remaining(whole.dataset, whole.train, whole.test, scene["rare"], scene["seed"]))


def _answers(scene: Scene, rows: Floats) -> dict[str, pd.Series]:
    """The prediction, and for a class its probability, which under a threshold need not be the highest."""
    t, model, starts = scene.t, scene.model, range(0, len(rows), ROWS_AT_ONCE)
    guesses, sureness = [], []
    for index, start in enumerate(starts):
        with subtask(index, len(starts)):
            answers = model.answer(rows[start : start + ROWS_AT_ONCE])
        if scene.classifies:
            winners = scene.classifier.decide(answers)
            if scene.classifier.gives_probabilities:
                sureness.append(answers[np.arange(len(answers)), winners])
            answers = np.array(scene.source.classes, object)[scene.classifier.classes_[winners]]
        guesses.append(answers)
    columns = {t("predicted.predicted"): guesses, t("predict.probability"): sureness}
    return {name: pd.Series(np.concatenate(parts)) for name, parts in columns.items() if parts}
