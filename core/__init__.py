"""The chapter's algorithms, as scikit-learn-style estimators.

Each is imported when first used, so that a module of the core can be loaded without scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from core.adaboost import AdaBoostClassifier as AdaBoostClassifier
    from core.adaboost import AdaBoostRegressor as AdaBoostRegressor
    from core.c45 import C45Classifier as C45Classifier
    from core.forest import ForestClassifier as ForestClassifier
    from core.forest import ForestRegressor as ForestRegressor
    from core.gbdt import GBDTClassifier as GBDTClassifier
    from core.gbdt import GBDTRegressor as GBDTRegressor
    from core.id3 import ID3Classifier as ID3Classifier
    from core.knn import KNNClassifier as KNNClassifier
    from core.knn import KNNRegressor as KNNRegressor
    from core.logistic import LogisticRegression as LogisticRegression
    from core.model import surface as surface
    from core.tables.read import read_table as read_table
    from core.trees.cart_model import TreeClassifier as TreeClassifier
    from core.trees.cart_model import TreeRegressor as TreeRegressor
    from core.xgboost import XGBoostClassifier as XGBoostClassifier
    from core.xgboost import XGBoostRegressor as XGBoostRegressor

_MODULES = {
    "AdaBoostClassifier": "core.adaboost",
    "AdaBoostRegressor": "core.adaboost",
    "GBDTClassifier": "core.gbdt",
    "GBDTRegressor": "core.gbdt",
    "XGBoostClassifier": "core.xgboost",
    "XGBoostRegressor": "core.xgboost",
    "ForestClassifier": "core.forest",
    "ForestRegressor": "core.forest",
    "KNNClassifier": "core.knn",
    "KNNRegressor": "core.knn",
    "LogisticRegression": "core.logistic",
    "surface": "core.model",
    "read_table": "core.tables.read",
    "C45Classifier": "core.c45",
    "TreeClassifier": "core.trees.cart_model",
    "TreeRegressor": "core.trees.cart_model",
    "ID3Classifier": "core.id3",
}
__all__ = list(_MODULES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # so that a misspelt name is still a type error

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
