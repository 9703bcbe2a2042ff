"""A whole train/test curve from one fit, against scikit-learn's `validation_curve` on the same split."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import validation_curve

from benchmarks.contenders import Shape, contest
from benchmarks.timing import race, row
from core.data.dataset import Dataset
from core.data.split import Split, split_rows
from core.scoring import sweep_scores

EVERY_TENTH = range(10, 301, 10)  # all 300 would cost us the same, and the peer ten times as much
VALUES = {
    "logistic": range(1, 21),
    "KNN": range(1, 101),
    "tree": range(1, 21),
    "forest": EVERY_TENTH,
    "AdaBoost": EVERY_TENTH,
    "GBDT": EVERY_TENTH,
    "XGBoost": EVERY_TENTH,
}


def rows(options: Namespace) -> Iterator[str]:
    shape = Shape(500)
    X, y = shape.data()
    split = split_rows(Dataset(pd.DataFrame(X, columns=["a", "b"]), y, "y", ("0", "1")), 0.3, 0)
    for algorithm, values in VALUES.items():
        name = f"{algorithm}: curve over {len(values)} values, 500 rows"
        if options.only in name and (entrants := contest(algorithm, shape)):
            settings = {
                "param_name": entrants.ours.swept,
                "param_range": values,
                "cv": [(split.train, split.test)],
            }
            sides = {
                side: partial(validation_curve, peer, X, y, **settings)
                for side, peer in entrants.peers.items()
            }
            _curve(entrants.ours, split, values)
            times = race({"ours": partial(_curve, entrants.ours, split, values), **sides})
            yield row(name, times.pop("ours"), times)


def _curve(model: Any, split: Split, values: Sequence[int]) -> object:
    fitted = split.fit(clone(model).set_params(**{model.swept: values[-1]}))
    return [sweep_scores(fitted, split, side, values) for side in (split.train, split.test)]
