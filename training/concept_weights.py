"""Fitting the small classifiers of `standoff_concepts`, and saving them beside its code."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from standoff_concepts.alignment.network import WEIGHTS, network
from standoff_text import Features, feature_matrix, fit_network, untrained_network

STEPS, PENALTY = 20_000, 1e-5


def fit(
    name: str,
    batches: Iterable[tuple[Features, np.ndarray]],
    provenance: dict[str, str],
    hidden: int = 0,
) -> None:
    """Fit a logistic regression, or a perceptron with one hidden layer, and save it.

    Each batch has labels in the shape of its features: 1, 0, or -1 for an example to leave out.
    """
    inputs, hits = [], []
    for features, labels in batches:
        known = labels.ravel() >= 0
        inputs.append(feature_matrix(features)[known])
        hits.append(labels.ravel()[known, None].astype(np.float32))
    x, y = np.concatenate(inputs), np.concatenate(hits)
    start = untrained_network(list(features), x, hidden)
    fitted = fit_network(start, x, y, steps=STEPS, penalty=PENALTY)
    replace(fitted, provenance=provenance).save(WEIGHTS / f"{name}.json")
    network.cache_clear()
    print(f"{name}: {x.shape[1]} features, {len(x):,} examples")
