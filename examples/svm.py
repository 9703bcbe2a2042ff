from sklearn.svm import SVC

estimator = SVC()
param_grid = {"C": [0.01, 0.1, 1, 10, 100, 1000], "kernel": ["rbf", "linear", "poly"], "gamma": [0.1, 1, 10]}
