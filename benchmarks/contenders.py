"""Each of our estimators with its peers at the same settings, and the data that they run on."""

from dataclasses import dataclass, field
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn import ensemble, linear_model, neighbors, tree
from sklearn.datasets import make_classification, make_friedman1, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import core

ALGORITHMS = ("logistic", "KNN", "tree", "ID3", "C4.5", "forest", "AdaBoost", "GBDT", "XGBoost")


@dataclass(frozen=True)
class Shape:
    rows: int
    features: int = 2
    classes: int = 2  # 0 for regression
    categories: bool = False

    def __str__(self) -> str:
        task = f"{self.classes} classes" if self.classes else "regression"
        return f"{self.rows:,}×{self.features}{' categories' * self.categories}, {task}"

    def data(self, extra: int = 0) -> tuple[Any, Any]:
        rows = self.rows + extra
        if not self.classes:
            return make_friedman1(rows, self.features, noise=1, random_state=0)
        if self.features == 2:
            return make_moons(rows, noise=0.3, random_state=0)
        X, y = make_classification(
            rows, self.features, n_informative=10, n_classes=self.classes, random_state=0
        )
        if self.categories:
            X = pd.DataFrame(np.array(list("abcdef"))[np.digitize(X, [-2, -1, 0, 1, 2])]).add_prefix("c")
        return X, y


@dataclass
class Contest:
    ours: Any
    peers: dict[str, Any]  # those that run the same algorithm
    histogram: dict[str, Any] = field(default_factory=dict)  # those that bin the features first


def contest(algorithm: str, shape: Shape, size: int = 100, p: float = 2) -> Contest | None:
    """`size` is the number of trees or rounds."""
    kind = "Classifier" if shape.classes else "Regressor"

    def make(module: Any, name: str, **settings: Any) -> Any:
        model = getattr(module, name + kind, None) or getattr(module, name)
        if module is core or not shape.categories:
            return model(**settings)
        return make_pipeline(OneHotEncoder(sparse_output=False, handle_unknown="ignore"), model(**settings))

    match algorithm:
        case "logistic" if shape.classes:
            solvers = ("lbfgs", "newton-cholesky")
            peers = {
                f"scikit-learn {name}": make(linear_model, "LogisticRegression", solver=name)
                for name in solvers
            }
            return Contest(core.LogisticRegression(l2=1.0), peers)
        case "KNN":
            peer = make(neighbors, "KNeighbors", n_neighbors=15, p=p, n_jobs=2)
            return Contest(make(core, "KNN", n_neighbors=15, p=p), {"scikit-learn": peer})
        case "tree":
            return Contest(make(core, "Tree"), {"scikit-learn": make(tree, "DecisionTree")})
        case "ID3" | "C4.5" if shape.classes:
            nearest = make(tree, "DecisionTree", criterion="entropy")
            return Contest(make(core, algorithm.replace(".", "")), {"scikit-learn's entropy CART": nearest})
        case "forest":
            peer = make(ensemble, "RandomForest", n_estimators=size, n_jobs=2)
            return Contest(make(core, "Forest", n_estimators=size), {"scikit-learn": peer})
        case "AdaBoost":
            peer = make(ensemble, "AdaBoost", n_estimators=size)
            return Contest(make(core, "AdaBoost", n_estimators=size), {"scikit-learn": peer})
        case "GBDT" | "XGBoost":
            same = {"n_estimators": size, "learning_rate": 0.1, "max_depth": 3}
            exact = {"XGBoost exact": make(xgboost, "XGB", **same, tree_method="exact", n_jobs=2)}
            if algorithm == "GBDT" and shape.rows * shape.features <= 40_000:  # past that it takes minutes
                exact["scikit-learn"] = make(ensemble, "GradientBoosting", **same)
            binned = {
                "XGBoost hist": make(xgboost, "XGB", **same, n_jobs=2),
                "LightGBM": make(lightgbm, "LGBM", **same, n_jobs=2, verbose=-1),
                "scikit-learn hist": make(
                    ensemble, "HistGradientBoosting", max_iter=size, max_depth=3, early_stopping=False
                ),
            }
            return Contest(make(core, algorithm, **same), exact, binned)
    return None


def answers(model: Any, X: Any) -> Any:
    return model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X)


XS, YS = np.linspace(-2, 3, 300), np.linspace(-1.5, 2, 300)
GRID = np.stack(np.meshgrid(XS, YS), axis=-1).reshape(-1, 2)


def surface(model: Any) -> Any:
    return core.surface(model, XS, YS) if isinstance(model, core.model.Model) else answers(model, GRID)
