"""The model on screen in scikit-learn."""

import math
from dataclasses import replace

from core import LogisticRegression
from core.columns import UNSEEN
from pages.logistic import why
from pages.logistic.shown import SIGMOID, OneFeature
from ui.engine.counterpart import Call, Counterpart, print_line
from ui.engine.scene import Scene


def counterpart(scene: Scene[LogisticRegression]) -> Counterpart:
    if scene.subject is not SIGMOID:
        return _of_own_model(scene)
    t, (x, labels, (line, _)) = scene.t, why.with_outlier(scene)
    label = f"{t('shown.line')} · {t('script.train')} {t('script.accuracy')}"
    rival = (
        "",
        f"# {t('script.line')}",
        "line = LinearRegression().fit(X_train, y_train)",
        "line_score = accuracy_score(y_train, line.predict(X_train) >= 0.5)",
        print_line(label, "line_score", 1 - line.wrong(x, labels).mean()),
    )
    needs = ("from sklearn.linear_model import LinearRegression",)
    return replace(_of_own_model(OneFeature(scene)), rival=rival, rival_imports=needs)


def _of_own_model(scene: Scene[LogisticRegression]) -> Counterpart:
    model, fitted = scene.estimator(), scene.model
    notes: tuple[str, ...] = (
        ("separable",) if fitted.separable_ else () if fitted.converged_ else ("unconverged",)
    )
    if model.degree > 1 and not model.standardize:
        notes += ("raw_powers",)
    if not model.l2 and (scene.split.rows[:, scene.split.columns.sizes > 0] == UNSEEN).any():
        notes += ("unseen",)
    options = {"C": 1 / model.l2 if model.l2 else math.inf, "solver": "newton-cg", "tol": 1e-12}
    return Counterpart(
        Call("sklearn.linear_model", "LogisticRegression", {**options, "max_iter": 1000}),
        notes + ("rare_categories",) * bool(fitted.features_.left_out),
        is_tree=False,
        takes_gaps=False,
        standardize=model.standardize,
        degree=model.degree,
        threshold=model.threshold if len(fitted.classes_) == 2 else 0.5,
    )
