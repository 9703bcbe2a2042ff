"""The chapter's algorithms, as scikit-learn-style estimators."""

from core.knn import KNNClassifier, KNNRegressor
from core.logistic import LogisticRegression
from core.model import surface
from core.tables.read import read_table
from core.trees.c45 import C45Classifier
from core.trees.id3 import ID3Classifier

__all__ = [
    "C45Classifier",
    "ID3Classifier",
    "KNNClassifier",
    "KNNRegressor",
    "LogisticRegression",
    "read_table",
    "surface",
]
