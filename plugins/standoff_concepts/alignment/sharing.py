"""How likely each word's information is to stand in another snippet, linked or not.

A first network reads one pair of snippets. Later ones read the estimates on all of a
snippet's partners together, since a word that one partner explains well needs no other.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from standoff_concepts.alignment.cohesion import ancestry, cohesion_features
from standoff_concepts.alignment.embeddings import Floats
from standoff_concepts.alignment.network import classify, named
from standoff_concepts.alignment.word_links import CLASS_NAMES, EncodedSnippet
from standoff_text import Features

WIDTH = 1.5
"""How many words away a neighbour's weight in the first window falls to a third."""

WINDOWS = ("neighbours", "clause", "phrase", "subtree")
"""The stretches around a word over which its features are averaged."""

MATCHES = ("best cosine", "best link", "same lemma")
"""The measures of how well a word is matched in the other snippet."""


@dataclass(frozen=True, slots=True)
class WeightedSnippet:
    """A snippet with the weight of each word in its cluster, and ways to average around a word."""

    encoded: EncodedSnippet
    weights: Floats
    windows: Floats
    """For each of `WINDOWS`, a matrix whose rows average over the words around each word."""
    phrases: Floats
    """For each window, the inverse length of its mean vector, less the cluster's topic."""
    topical: Floats
    """For each window, how much of its product with another comes from the topic."""

    @classmethod
    def of(
        cls, encoded: EncodedSnippet, shares: Mapping[str, float], topic: Floats
    ) -> "WeightedSnippet":
        """Weigh a snippet's words, given the share of the cluster's snippets that has each term.

        `topic` is the cluster's mean word vector, by which all its phrases look somewhat alike.
        """
        rarity = [1 / (1 + 8 * shares.get(lemma, 0)) for lemma in encoded.snippet.tree.lemmas]
        weights = np.where(encoded.classes[:, 0], rarity, 0.05).astype(np.float32)
        places = np.arange(len(weights))
        parse = encoded.snippet.parse
        assert parse is not None
        above = ancestry(parse)
        together = classify("cohesion", cohesion_features(parse, above))
        nearby = np.exp(-abs(places[:, None] - places) / WIDTH)
        windows = np.array([nearby, together, together**4, above.T[encoded.hosts]]) * weights
        windows = (windows / windows.sum(2, keepdims=True)).astype(np.float32)
        vectors = encoded.vectors.astype(np.float32) - topic
        lengths = np.sqrt((windows @ (vectors @ vectors.T) * windows).sum(2))
        topical = windows @ (vectors @ topic) + topic @ topic / 2
        return cls(encoded, weights, windows, 1 / lengths, topical)


def pair_features(
    a: WeightedSnippet, b: WeightedSnippet, cosine: Floats, links: Floats, order: Features
) -> Features:
    """Describe how well `b` matches each word of `a`. `links` has the chance of each link."""
    same = a.encoded.forms[1][:, None] == b.encoded.forms[1]
    own = np.array([cosine.max(1), links.max(1), same.any(1)], np.float32).T
    theirs = np.array([cosine.max(0), links.max(0)]).T
    phrases = a.windows @ cosine @ b.windows.transpose(0, 2, 1)
    phrases -= a.topical[:, :, None] + b.topical[:, None, :]
    phrases *= a.phrases[:, :, None] * b.phrases[:, None, :]
    mass_a, mass_b = a.weights.sum(), b.weights.sum()
    windowed = (a.windows @ own).transpose(0, 2, 1).reshape(-1, len(own))
    best_clause = (b.windows[1] @ theirs)[phrases[1].argmax(1)]
    sizes = np.log1p([mass_a, mass_b, *(a.weights @ own[:, 1:])])
    return {
        **named("{}", MATCHES, own.T),
        **named("{0[1]} over its {0[0]}", product(WINDOWS, MATCHES), windowed),
        **named("best cosine of its {}", WINDOWS, phrases.max(2)),
        **named("{} over b's nearest clause", MATCHES[:2], best_clause.T),
        "weight": a.weights,
        **named("is {}", CLASS_NAMES[:3], a.encoded.classes.T[:3]),
        "place in the snippet": np.linspace(0, 1, len(own)),
        "snippets' cosine": a.encoded.embedding @ b.encoded.embedding,
        "mean cosine of neighbours": (a.weights * a.phrases[0]) @ phrases[0].max(1) / mass_a,
        **named("{} over a", MATCHES, a.weights @ own / mass_a),
        **named("{} over b", MATCHES[:2], b.weights @ theirs / mass_b),
        **named("weight of {}", ("a", "b", "linked words", "same lemmas"), sizes),
        **order,
    }


class CounterpartEstimates(NamedTuple):
    """For each partner of a snippet and each word, how likely its best match there is shared."""

    back: Floats
    """By the snippet itself."""
    same_document: Floats
    """By another snippet of the same document, which may then be the partner's true match."""
    anywhere: Floats
    """By any other snippet."""
    onward: Floats
    """By each other partner. The second axis is that partner."""


def joint_features(
    a: WeightedSnippet,
    first: Floats,
    counterparts: CounterpartEstimates,
    near: Floats,
    embeddings: Floats,
) -> Features:
    """Describe each word of `a` for each partner, in the light of the other partners.

    `first` has a row of first estimates for each partner. `near` covers `a` and then its partners.
    """
    others = 1 - np.eye(len(first), dtype=np.float32)
    alike = np.maximum(embeddings @ embeddings.T, 0) ** 3 * others
    mean = (first @ a.weights / a.weights.sum())[:, None]
    relayed = first[:, None] * counterparts.onward
    clause, nearby = a.windows[1].T, (others * near[1:, 1:])[:, :, None]
    return {
        "probability": first,
        "log probability": np.log(first + 1e-3) / 4,
        "counterpart's": counterparts.back,
        **named("probability over its {}", WINDOWS, first @ a.windows.transpose(0, 2, 1)),
        "counterpart's over its clause": counterparts.back @ clause,
        "counterpart in a's document": counterparts.same_document,
        "counterpart in a's document over its clause": counterparts.same_document @ clause,
        "counterpart anywhere": counterparts.anywhere,
        "best counterpart's": counterparts.back.max(1, keepdims=True),
        "best through another partner": relayed.max(0),
        "sum through other partners": relayed.sum(0),
        "best through another partner over its clause": relayed.max(0) @ clause,
        "best not passed on": (others[:, :, None] * first[:, None] - relayed).max(0),
        "mean over a": mean,
        "best over a": first.max(1, keepdims=True),
        "best of another partner": (others[:, :, None] * first).max(1),
        "best of a partner near b": (nearby * first).max(1),
        "best mean of a partner near b": (nearby * mean).max(1),
        "best of a partner like b": (alike[:, :, None] * first).max(1),
        "sum of other partners": np.log1p(others @ first),
        "nearness of b": near[0, 1:, None],
    }
