from sklearn.svm import SVC

estimator = SVC()
param_grid = {"C": [0.01, 0.1, 1, 10, 100], "kernel": ["rbf", "linear", "poly"], "gamma": ["scale", 1, 10]}
