from sklearn.naive_bayes import GaussianNB

estimator = GaussianNB()
param_grid = {"var_smoothing": [1e-9, 0.01, 0.1, 1, 10]}
