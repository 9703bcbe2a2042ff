"""k nearest neighbours."""

from core.knn.estimators import KNNClassifier, KNNRegressor, Neighbours

__all__ = ["KNNClassifier", "KNNRegressor", "Neighbours"]
