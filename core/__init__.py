"""The chapter's algorithms, as scikit-learn-style estimators."""

from core.knn import KNNClassifier, KNNRegressor
from core.model import surface

__all__ = ["KNNClassifier", "KNNRegressor", "surface"]
