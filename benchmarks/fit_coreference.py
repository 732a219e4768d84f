"""Fit the two coreference rankers on OntoGUM's training files and GAP's development set.

Usage: python benchmarks/fit_coreference.py DATA
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from coreference_corpora import Question, Span, gap, ontogum
from scipy.sparse import csr_array

from standoff import Document
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.chains import STAGES
from standoff_nlp.coreference.features import Evidence, Features
from standoff_nlp.coreference.labels import Labels
from standoff_nlp.coreference.lexicon import FOLDER
from standoff_nlp.coreference.mentions import describe
from standoff_nlp.coreference.phrases import find_phrases
from standoff_nlp.coreference.ranker import NUMBERS, Ranker
from standoff_nlp.coreference.syntax import Syntax

HIDDEN, EPOCHS, BATCH, RATE, DECAY, DROPOUT = 32, 12, 128, 0.005, 0.3, 0.2
RAREST = 25
"""How often a label must occur to get weights of its own."""
UNKNOWN = -1


@dataclass
class Examples:
    """Anaphors with their candidates. `truth` is 1 for a right pair, 0 for a wrong one."""

    evidence: Evidence
    pairs: Pairs
    truth: np.ndarray


def entities(docs: Sequence[Document], keys: list[list[set[Span]] | Question]) -> tuple:
    """Find the mentions, and number each by its gold chain: 0 for none, or `UNKNOWN`."""
    syntax = Syntax.of(docs)
    mentions = describe(syntax, find_phrases(syntax))
    starts = np.concatenate([doc["Token"].starts for doc in docs])
    ends = np.concatenate([doc["Token"].ends for doc in docs])
    entity, asked = np.zeros(len(mentions.head), int), np.zeros(len(mentions.head), bool)
    bounds = syntax.document[mentions.head].searchsorted(np.arange(len(docs) + 1))
    for key, rows in zip(keys, map(np.arange, bounds, bounds[1:]), strict=True):
        head, first = starts[mentions.head[rows]], starts[mentions.first[rows]]
        if isinstance(key, Question):
            entity[rows] = np.where(mentions.pronoun[rows].among(""), 0, UNKNOWN)
            for (start, end), truth in key.names.items():
                groups = mentions.group[rows[(start <= head) & (head < end)]]
                entity[rows[np.isin(mentions.group[rows], groups)]] |= truth
            asked[rows] = (head == key.pronoun[0]) & (entity[rows] == 1).any()
            entity[rows[asked[rows]]] = 1
            continue
        asked[rows], last = True, ends[mentions.last[rows]]
        for number, chain in enumerate(key, 1):
            for start, end in chain:  # the phrase that fits best, if its head is inside
                overlap = np.minimum(end, last) - np.maximum(start, first)
                fit = overlap / (np.maximum(end, last) - np.minimum(start, first))
                fit *= (start <= head) & (head < end) & ((first == start) | (last == end))
                if fit.max() == 1 or (fit.max() > 0 and not entity[rows[fit.argmax()]]):
                    entity[rows[fit.argmax()]] = number
    return Evidence(syntax, mentions), entity, asked


def one_hot(ranker: Ranker, features: Features) -> csr_array:
    """Give each example a row that selects its weights."""
    columns = np.column_stack(list(ranker.encode(features)))
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    shape = len(columns), len(ranker.rows)
    return csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), shape)


def untrained(features: Features, random: np.random.Generator) -> Ranker:
    """Lay out rows of random weights for the features."""
    offsets, vocabularies, size = {}, {}, 0
    for name, values in features.items():
        offsets[name] = size
        if isinstance(values, Labels):
            floor = max(RAREST, len(values.codes) // 500)
            common = sorted(v for v, count in Counter(values.tolist()).items() if count >= floor)
            vocabularies[name] = {value: row for row, value in enumerate(common, 1)}
        size += len(vocabularies[name]) + 1 if name in vocabularies else NUMBERS
    rows = random.normal(0, 0.03, (size, HIDDEN)).astype(np.float32)
    outputs = random.normal(0, 0.2, (2, HIDDEN)).astype(np.float32)
    return Ranker(offsets, vocabularies, rows, outputs)


def beliefs(ranker: Ranker, evidence: Evidence, pairs: Pairs, entity: np.ndarray) -> np.ndarray:
    """Estimate how likely each pronoun that GAP leaves unlabelled is to mean the right name."""
    shares, belief = ranker.probabilities(evidence, pairs), entity == 1
    for _ in range(8):
        inherited = np.bincount(pairs.anaphor, shares * belief[pairs.antecedent], len(entity))
        belief = np.where(entity == UNKNOWN, inherited, belief)
    return belief


def fit(stage: str, evidence: Evidence, entity: np.ndarray, asked: np.ndarray) -> Ranker:
    """Maximise the probability of all right antecedents together, with AdamW and dropout."""
    random = np.random.default_rng(0)
    pairs = every = STAGES[stage](evidence.syntax, evidence.mentions)
    pairs = Pairs(*(column[asked[pairs.anaphor]] for column in vars(pairs).values()))
    anaphors, starts, counts = np.unique(pairs.anaphor, return_index=True, return_counts=True)
    own_features, pair_features = evidence.of_anaphors(anaphors), evidence.of_pairs(pairs)
    ranker = untrained(own_features | pair_features, random)
    own_rows, pair_rows = one_hot(ranker, own_features), one_hot(ranker, pair_features)
    right = (entity[pairs.anaphor] > 0) & (entity[pairs.anaphor] == entity[pairs.antecedent])
    unknown = entity[pairs.antecedent] == UNKNOWN
    weights = [ranker.rows, ranker.outputs]
    means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
    steps, step = EPOCHS * -(-len(anaphors) // BATCH), 0
    for epoch in range(EPOCHS):
        if epoch % 2 and unknown.any():
            right = np.where(unknown, beliefs(ranker, evidence, every, entity)[pairs.antecedent], right)
        order = random.permutation(len(anaphors))
        for batch in np.array_split(order, steps // EPOCHS):
            owner = np.repeat(np.arange(len(batch)), counts[batch])
            firsts = np.cumsum(counts[batch]) - counts[batch]
            at = starts[batch][owner] + np.arange(len(owner)) - firsts[owner]
            own_x, pair_x = own_rows[batch], pair_rows[at]
            keep = (random.random((len(batch), HIDDEN)) > DROPOUT) / np.float32(1 - DROPOUT)
            own = own_x @ ranker.rows
            paired = np.maximum(pair_x @ ranker.rows + own[owner], 0) * keep[owner]
            own = np.maximum(own, 0) * keep
            odds = np.exp(paired @ ranker.outputs[0] - (own @ ranker.outputs[1])[owner])
            total = np.add.reduceat(odds * right[at], firsts)
            error = odds / (1 + np.add.reduceat(odds, firsts))[owner]
            error -= odds * right[at] / np.maximum(total, 1e-20)[owner]
            error_alone = -np.add.reduceat(error, firsts)
            back = np.outer(error, ranker.outputs[0]) * (paired > 0) * keep[owner]
            back_own = np.outer(error_alone, ranker.outputs[1]) * (own > 0) * keep
            gradients = [
                pair_x.T @ back + own_x.T @ (back_own + np.add.reduceat(back, firsts)),
                np.stack([error @ paired, error_alone @ own]),
            ]
            step += 1
            rate = RATE * min(step / 50, 1) * (1 - step / steps)
            for weight, gradient, mean, square in zip(
                weights, gradients, means, squares, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += max(0.01, 1 / step) * (gradient**2 - square)
                weight -= rate * (mean / (np.sqrt(square) + 0.1) + DECAY * weight)
    return ranker
