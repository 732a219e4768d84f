"""Fit a `Network` to the binomial log-loss by Adam (Kingma and Ba 2015)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from standoff_text.network import Floats, Network

BATCH, RATE = 512, 0.004
"""The examples in a step, and the first step's size, which falls evenly to 0."""

LEAST_SCALE = 0.3
"""No feature is divided by less, so that a rare flag is not blown up to outweigh the others."""


def untrained_network(
    features: Sequence[str], inputs: Floats, hidden: int, outputs: int = 1, seed: int = 0
) -> Network:
    """Make a network with random weights that standardises `inputs`, a column for each feature.

    With no `hidden` units it is a logistic regression.
    """
    random = np.random.default_rng(seed)

    def layer(rows: int, columns: int) -> Floats:
        return random.normal(0, rows**-0.5, (rows + 1, columns)).astype(np.float32)

    scale = np.maximum(inputs.std(axis=0, dtype=float), LEAST_SCALE).astype(np.float32)
    mean = inputs.mean(axis=0, dtype=float).astype(np.float32)
    weights = layer(len(features), hidden or outputs)
    return Network(list(features), mean, scale, weights, layer(hidden, outputs) if hidden else None)


def fit_network(
    start: Network,
    inputs: Floats,
    hits: Floats,
    trials: Floats | None = None,
    *,
    steps: int,
    penalty: float,
    stay_near: bool = False,
    seed: int = 0,
) -> Network:
    """Return a copy of `start` that is fitted to some examples.

    `inputs` has a row for each example and a column for each feature. `hits` and `trials` have a
    column for each output: how often it was true, and out of how many times, by default one.
    An L2 `penalty` draws the weights towards 0, or with `stay_near` towards those of `start`.
    """
    output = None if start.output is None else start.output.copy()
    network = replace(start, weights=start.weights.copy(), output=output)
    layers = [layer for layer in (network.weights, output) if layer is not None]
    centres = [layer * stay_near for layer in layers]
    means, squares = [0 * layer for layer in layers], [0 * layer for layer in layers]
    random, rows = np.random.default_rng(seed), np.ascontiguousarray(start.standardised(inputs))
    for step in range(1, steps + 1):
        batch = random.integers(len(rows), size=BATCH)
        units, predicted = network.forward(rows[batch])
        expected = predicted if trials is None else predicted * trials[batch]
        error = np.asarray((expected - hits[batch]) / BATCH, np.float32)
        gradients = []
        if output is not None:
            gradients.append(_gradient(units, error))
            error = error @ output[:-1].T * (units > 0)
        gradients.insert(0, _gradient(rows[batch], error))
        rate = RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, gradient, centre, mean, square in zip(
            layers, gradients, centres, means, squares, strict=True
        ):
            gradient += penalty * (layer - centre)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return network


def _gradient(inputs: Floats, error: Floats) -> Floats:
    """Differentiate the loss by one layer's weights, with its bias as the last row."""
    return np.vstack([inputs.T @ error, error.sum(axis=0)])
