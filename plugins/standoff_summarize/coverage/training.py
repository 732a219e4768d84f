"""Fit the network by Adam (Kingma and Ba 2015) on the likelihood of the references' counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from standoff_summarize.coverage.network import Network
from standoff_summarize.coverage.words import Floats

UNITS = 32
BATCH = 512
FIT_STEPS, REFIT_STEPS = 15_000, 2_000
RATE = 0.004
PULL = 1.5e-4
"""How hard the weights are drawn towards zero."""

PRIOR_CLUSTERS = 0.2
"""How hard a refit on one cluster is drawn towards the weights that it started from."""


@dataclass(frozen=True)
class Example:
    """The n-grams of one cluster, and their use in its references."""

    columns: Mapping[str, Floats]
    used: Floats
    """The share of references that use each n-gram."""
    count: Floats
    """How often a reference uses it, on average."""


def fit(examples: Sequence[Example], features: Sequence[str], seed: int = 0) -> Network:
    """Fit a new network."""
    random = np.random.default_rng(seed)
    hidden = random.normal(0, len(features) ** -0.5, (len(features) + 1, UNITS)).astype(np.float32)
    output = random.normal(0, UNITS**-0.5, (UNITS + 1, 2)).astype(np.float32)
    ones = np.ones(len(features), np.float32)
    raw = Network(list(features), 0 * ones, ones, hidden, output)
    sample = np.concatenate(
        [raw.inputs(example.columns, slice(0, None, 9)) for example in examples]
    )
    network = replace(raw, mean=sample.mean(axis=0), scale=np.maximum(sample.std(axis=0), 0.3))
    _descend(network, examples, (0 * hidden, 0 * output), PULL, FIT_STEPS, random)
    return network


def refit(start: Network, examples: Sequence[Example]) -> Network:
    """Move a network towards some examples, the further the more of them there are."""
    network = replace(start, hidden=start.hidden.copy(), output=start.output.copy())
    pull = PULL + PRIOR_CLUSTERS / len(examples)
    _descend(
        network, examples, (start.hidden, start.output), pull, REFIT_STEPS, np.random.default_rng(0)
    )
    return network


def _descend(
    network: Network,
    examples: Sequence[Example],
    centres: tuple[Floats, Floats],
    pull: float,
    steps: int,
    random: np.random.Generator,
) -> None:
    """Change a network in place. Rare n-grams are most of the data, so fewer of them are drawn."""
    inputs, targets, emphasis = [], [], []
    for example in examples:
        odds = np.where((example.columns["once"] > 0) & (example.used == 0), 0.2, 1)
        rows = random.random(len(odds)) < odds
        inputs.append(network.inputs(example.columns)[rows])
        targets.append(np.column_stack([example.used, example.count - example.used])[rows])
        emphasis.append(
            (np.column_stack([np.ones(len(odds)), example.count]) / odds[:, None])[rows]
        )
    x = np.concatenate(inputs)
    y, trials = (
        np.concatenate(targets, dtype=np.float32),
        np.concatenate(emphasis, dtype=np.float32),
    )

    weights = (network.hidden, network.output)
    means, squares = [0 * w for w in weights], [0 * w for w in weights]
    for step in range(1, steps + 1):
        batch = random.integers(len(x), size=BATCH)
        gradients = _gradients(network, x[batch], y[batch], trials[batch])
        rate = RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for weight, gradient, centre, mean, square in zip(
            weights, gradients, centres, means, squares, strict=True
        ):
            gradient += pull * (weight - centre)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * mean / (np.sqrt(square) + 1e-8)


def _gradients(network: Network, x: Floats, hits: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """Differentiate the binomial log-loss of both outputs."""
    units, predicted = network.forward(x)
    error = (predicted * trials - hits) / len(x)
    back = error @ network.output[:-1].T * (units > 0)
    return np.vstack([x.T @ back, back.sum(axis=0)]), np.vstack(
        [units.T @ error, error.sum(axis=0)]
    )
