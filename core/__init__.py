"""The chapter's algorithms, as scikit-learn-style estimators."""

from core.boosting.adaboost import AdaBoostClassifier, AdaBoostRegressor
from core.boosting.gbdt import GBDTClassifier, GBDTRegressor
from core.boosting.xgboost import XGBoostClassifier, XGBoostRegressor
from core.forest import ForestClassifier, ForestRegressor
from core.knn import KNNClassifier, KNNRegressor
from core.logistic import LogisticRegression
from core.model import surface
from core.tables.read import read_table
from core.trees.c45 import C45Classifier
from core.trees.cart import TreeClassifier, TreeRegressor
from core.trees.id3 import ID3Classifier

__all__ = [
    "AdaBoostClassifier",
    "AdaBoostRegressor",
    "C45Classifier",
    "ForestClassifier",
    "ForestRegressor",
    "GBDTClassifier",
    "GBDTRegressor",
    "ID3Classifier",
    "KNNClassifier",
    "KNNRegressor",
    "LogisticRegression",
    "TreeClassifier",
    "TreeRegressor",
    "XGBoostClassifier",
    "XGBoostRegressor",
    "read_table",
    "surface",
]
