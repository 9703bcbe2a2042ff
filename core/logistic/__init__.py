"""Logistic regression."""

from core.logistic.estimator import LogisticRegression, least_squares_line
from core.logistic.features import MAX_FEATURES
from core.logistic.likelihood import sigmoid
from core.logistic.optimisers import Path

__all__ = ["MAX_FEATURES", "LogisticRegression", "Path", "least_squares_line", "sigmoid"]
