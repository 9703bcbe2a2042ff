"""Write the two missing lines. Then pin the KNN page as A, open this page, and see where the two differ."""

import numpy as np


def distances(rows, query):
    """From the query to each row. `rows` is (n, features) and `query` is (features,); give (n,)."""
    raise NotImplementedError("write the Euclidean distance")


def vote(labels):
    """The commonest of these classes, which are 0, 1, 2, …"""
    raise NotImplementedError("count the votes")


class MyKNN:
    def __init__(self, k=7):
        self.k = k

    def fit(self, X, y):
        self.rows, self.labels = X, y

    def predict(self, X):
        nearest = (np.argsort(distances(self.rows, query))[: self.k] for query in X)
        return [vote(self.labels[places]) for places in nearest]


estimator = MyKNN()
param_grid = {"k": [1, 3, 5, 7, 15, 31]}
