"""Fit, predict and surface apart, across sizes and kinds of data."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.contenders import ALGORITHMS, Shape, answers, contest, surface
from benchmarks.headline import compare

NEW_ROWS = 2_000
SHAPES = {  # each with its number of trees or rounds
    Shape(500, 20, 10): 100,
    Shape(500, 200): 100,
    Shape(20_000, 20, 10): 10,
    Shape(20_000, 20, 0): 10,
    Shape(20_000, 20, categories=True): 10,
    Shape(20_000, 200): 10,
    Shape(200_000): 10,
    Shape(200_000, 20): 10,
}


def rows(options: Namespace) -> Iterator[str]:
    for shape, size in SHAPES.items():
        X, y = shape.data(NEW_ROWS)
        known, labels, new = X[: shape.rows], y[: shape.rows], X[shape.rows :]
        for algorithm in ALGORITHMS:
            entrants = contest(algorithm, shape, size)
            if entrants is None or options.only not in f"{algorithm}: {shape}":
                continue
            fit = partial(_fit, known, labels)
            if algorithm == "KNN":  # libraries differ in which of the two does the work
                yield compare(
                    f"KNN: fit + predict, {shape}", entrants, partial(_fit_and_answer, known, labels, new)
                )
            else:
                yield compare(f"{algorithm}: fit, {shape}", entrants, fit)
                yield compare(f"{algorithm}: predict, {shape}", entrants, partial(answers, X=new))
            if shape.features == 2:
                yield compare(f"{algorithm}: surface, {shape}", entrants, surface)


def _fit(X: Any, y: Any, model: Any) -> object:
    return model.fit(X, y)


def _fit_and_answer(X: Any, y: Any, new: Any, model: Any) -> object:
    return answers(model.fit(X, y), new)
