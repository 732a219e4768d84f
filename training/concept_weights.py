"""Fitting the small classifiers of `standoff_concepts`, and saving them beside its code."""

import json
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from standoff_concepts.alignment.network import WEIGHTS, network


def fit(name: str, features, labels, hidden: int = 0, epochs: int = 0) -> None:
    """Fit a logistic regression, or a perceptron with one hidden layer, and save it."""
    features = np.asarray(features, np.float32)
    mean, spread = features.mean(0), features.std(0) + 1e-3
    scaled = (features - mean) / spread
    if hidden:
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the regulariser
        options = {"batch_size": 1024, "learning_rate_init": 2e-3, "random_state": 0}
        model = MLPClassifier((hidden,), alpha=0.01, max_iter=epochs, **options).fit(scaled, labels)
        layers = list(zip(model.coefs_, model.intercepts_, strict=True))
    else:
        model = LogisticRegression(C=0.01, max_iter=300).fit(scaled, labels)
        layers = [(model.coef_.T, model.intercept_)]
    weights, bias = layers[0]
    layers[0] = weights / spread[:, None], bias - (mean / spread) @ weights
    rounded = [[part.astype(float).round(4).tolist() for part in layer] for layer in layers]
    (WEIGHTS / f"{name}.json").write_text(json.dumps(rounded) + "\n", encoding="utf-8")
    network.cache_clear()
    print(f"{name}: {features.shape[1]} features, {len(features):,} examples")
