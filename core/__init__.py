"""The chapter's algorithms, as scikit-learn-style estimators."""

from core.model import surface

__all__ = ["surface"]
