"""Train a coreference ranker to put its probability on the right antecedents, all together."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.labels import Labels
from standoff_nlp.coreference.mention_features import Features
from standoff_nlp.coreference.pair_features import FeatureSource
from standoff_nlp.coreference.ranker import Ranker
from standoff_text import Network

HIDDEN, EPOCHS, BATCH, RATE, DECAY, DROPOUT = 64, 24, 128, 0.005, 0.5, 0.4
RAREST = 1 / 500
"""The share of the examples in which a label must occur to get weights of its own."""
NUMBERS = 24
"""A feature that is a number has this many rows of weights, one for each value from 0."""
UNKNOWN = -1


class Examples(NamedTuple):
    """Mentions with their labels."""

    source: FeatureSource
    entity: np.ndarray
    """Equal for mentions of one thing in a document; 0 if in no chain; or `UNKNOWN`."""
    asked: np.ndarray
    """Whether the mention's antecedents are known."""


def fit(examples: Examples, every: Pairs) -> Ranker:
    """Run AdamW over batches of anaphors."""
    source, entity, asked = examples
    random, pairs = np.random.default_rng(0), every.at(asked[every.anaphor])
    anaphors, starts, counts = np.unique(pairs.anaphor, return_index=True, return_counts=True)
    features = source.of_anaphors(anaphors), source.of_pairs(pairs)
    ranker = _untrained(features[0] | features[1], random)
    own, paired = (_one_hot(ranker, each) for each in features)
    right = (entity[pairs.anaphor] > 0) & (entity[pairs.anaphor] == entity[pairs.antecedent])
    unknown = entity[pairs.antecedent] == UNKNOWN
    weights, batches = (ranker.rows, ranker.outputs), len(anaphors) // BATCH
    moments = [np.zeros((2, *weight.shape), np.float32) for weight in weights]
    for epoch in range(EPOCHS):
        if epoch % 2 and unknown.any():
            right = np.where(unknown, _beliefs(ranker, examples, every)[pairs.antecedent], right)
        order = np.array_split(random.permutation(len(anaphors)), batches)
        for step, batch in enumerate(order, epoch * batches + 1):
            at = np.concatenate(list(map(np.arange, starts[batch], (starts + counts)[batch])))
            keep = (random.random((len(batch), HIDDEN)) > DROPOUT) / np.float32(1 - DROPOUT)
            gradients = _gradients(ranker, own[batch], paired[at], counts[batch], right[at], keep)
            rate = RATE * min(step / 50, 1) * (1 - step / (EPOCHS * batches))
            for weight, gradient, (mean, square) in zip(weights, gradients, moments, strict=True):
                mean += 0.1 * (gradient - mean)
                square += max(0.01, 1 / step) * (gradient**2 - square)
                weight -= rate * (mean / (np.sqrt(square) + 0.1) + DECAY * weight)
    return ranker


def _gradients(
    ranker: Ranker,
    own: csr_array,
    paired: csr_array,
    counts: np.ndarray,
    right: np.ndarray,
    keep: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Differentiate the loss. An anaphor with no right candidate should choose none."""
    owner, firsts = np.repeat(np.arange(len(counts)), counts), counts.cumsum() - counts
    shared = own @ ranker.rows
    hidden = np.maximum(paired @ ranker.rows + shared[owner], 0) * keep[owner]
    hidden_alone = np.maximum(shared, 0) * keep
    odds = np.exp(hidden @ ranker.outputs[0] - (hidden_alone @ ranker.outputs[1])[owner])
    error = odds / (1 + np.add.reduceat(odds, firsts))[owner]
    error -= odds * right / np.maximum(np.add.reduceat(odds * right, firsts), 1e-20)[owner]
    error_alone = -np.add.reduceat(error, firsts)
    back = np.outer(error, ranker.outputs[0]) * (hidden > 0) * keep[owner]
    back_alone = np.outer(error_alone, ranker.outputs[1]) * (hidden_alone > 0) * keep
    return (
        paired.T @ back + own.T @ (back_alone + np.add.reduceat(back, firsts)),
        np.stack([error @ hidden, error_alone @ hidden_alone]),
    )


def _beliefs(ranker: Ranker, examples: Examples, pairs: Pairs) -> np.ndarray:
    """Estimate how likely each pronoun that GAP leaves unlabelled is to mean the right name."""
    source, entity, _ = examples
    probabilities, belief = ranker.probabilities(source, pairs), entity == 1
    for _ in range(8):
        inherited = np.bincount(
            pairs.anaphor, probabilities * belief[pairs.antecedent], len(entity)
        )
        belief = np.where(entity == UNKNOWN, inherited, belief)
    return belief


def _untrained(features: Features, random: np.random.Generator) -> Ranker:
    inputs = []
    for name, values in features.items():
        if isinstance(values, Labels):
            counts, floor = Counter(values.tolist()), max(25, RAREST * len(values.codes))
            inputs += [name, *(f"{name}={v}" for v in sorted(counts) if counts[v] >= floor)]
        else:
            inputs += [f"{name}={number}" for number in range(NUMBERS)]
    weights = np.zeros((len(inputs) + 1, HIDDEN), np.float32)  # the biases stay 0
    output = np.zeros((HIDDEN + 1, 2), np.float32)
    weights[:-1] = random.normal(0, 0.03, (len(inputs), HIDDEN))
    output[:-1] = random.normal(0, 0.2, (2, HIDDEN)).T
    ones = np.ones(len(inputs), np.float32)
    return Ranker(Network(inputs, 0 * ones, ones, weights, output))


def _one_hot(ranker: Ranker, features: Features) -> csr_array:
    """Give each example a row that selects its weights."""
    columns = np.column_stack(list(ranker.encode(features)))
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    shape = len(columns), len(ranker.rows)
    return csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), shape)
