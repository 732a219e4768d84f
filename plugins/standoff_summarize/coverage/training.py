"""Fit the network to how often reference summaries use each n-gram.

The count is hurdle-geometric: an n-gram is used with some `chance`, and after each use it is used
`again` with another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from standoff_summarize.coverage.word_classes import with_blanks
from standoff_summarize.coverage.words import Floats
from standoff_text import Network, feature_matrix, fit_network, untrained_network

UNITS = 32
FIT_STEPS, REFIT_STEPS = 15_000, 2_000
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
    sample = np.concatenate([_inputs(example, features)[::9] for example in examples])
    start = untrained_network(features, sample, UNITS, outputs=2, seed=seed)
    data = _sampled(examples, features, seed)
    return fit_network(start, *data, steps=FIT_STEPS, penalty=PULL, seed=seed)


def refit(start: Network, examples: Sequence[Example]) -> Network:
    """Move a network towards some examples, the further the more of them there are."""
    data, pull = _sampled(examples, start.features, 0), PULL + PRIOR_CLUSTERS / len(examples)
    network = fit_network(start, *data, steps=REFIT_STEPS, penalty=pull, stay_near=True)
    data_used = f"{start.provenance.get('data')}; then {len(examples)} clusters of the user's"
    return replace(network, provenance={"data": data_used, "script": "standoff refit"})


def _inputs(example: Example, features: Sequence[str]) -> NDArray[np.float32]:
    return feature_matrix(with_blanks(example.columns), features)


def _sampled(
    examples: Sequence[Example], features: Sequence[str], seed: int
) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32]]:
    """Give inputs, hits and trials. Rare n-grams are most of the data, so fewer are drawn."""
    random, inputs, hits, trials = np.random.default_rng(seed), [], [], []
    for example in examples:
        odds = np.where((example.columns["once"] > 0) & (example.used == 0), 0.2, 1)
        rows = random.random(len(odds)) < odds
        inputs.append(_inputs(example, features)[rows])
        hits.append(np.column_stack([example.used, example.count - example.used])[rows])
        trials.append((np.column_stack([np.ones(len(odds)), example.count]) / odds[:, None])[rows])
    return (
        np.concatenate(inputs),
        np.concatenate(hits, dtype=np.float32),
        np.concatenate(trials, dtype=np.float32),
    )
