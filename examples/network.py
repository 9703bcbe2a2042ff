from sklearn.neural_network import MLPClassifier

estimator = MLPClassifier((8,), activation="tanh", solver="lbfgs", alpha=0.1, max_iter=3000)
param_grid = {
    "alpha": [0.001, 0.01, 0.1, 1, 10],
    "hidden_layer_sizes": [(2,), (8,), (8, 8)],
    "activation": ["tanh", "relu"],
}
