"""How likely each word's information is to stand in another snippet, linked or not.

A first network reads one pair of snippets. Later ones read the verdicts on all of a
snippet's partners together, since a word that one partner explains well needs no other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from standoff_concepts.alignment.cohesion import ancestry, cohesion_features
from standoff_concepts.alignment.embeddings import Floats
from standoff_concepts.alignment.network import network
from standoff_concepts.alignment.word_links import Encoded

WIDTH = 1.5
"""How many words away the pull of a neighbour falls to a third."""

NEARBY = 15
"""Snippets of one document this close together seldom repeat each other."""


@dataclass(frozen=True, slots=True)
class Weighed:
    """A snippet with the weight of each word in its cluster, and ways to average around a word."""

    encoded: Encoded
    weights: Floats
    windows: Floats
    """Matrices that average over its neighbours, its clause, its phrase and its subtree."""
    phrases: Floats
    """For each window, the inverse length of its mean vector."""

    @classmethod
    def of(cls, encoded: Encoded, shares: Mapping[str, float]) -> "Weighed":
        """Weigh a snippet's words, given the share of the cluster's snippets that has each term."""
        rarity = [1 / (1 + 8 * shares.get(lemma, 0)) for lemma in encoded.snippet.tree.lemmas]
        weights = np.where(encoded.traits[:, 0], rarity, 0.05).astype(np.float32)
        places = np.arange(len(weights))
        parse = encoded.snippet.parse
        assert parse is not None
        above = ancestry(parse)
        together = network("cohesion")(cohesion_features(parse, above))
        nearby = np.exp(-abs(places[:, None] - places) / WIDTH)
        windows = np.array([nearby, together, together**4, above.T[encoded.hosts]]) * weights
        windows = (windows / windows.sum(2, keepdims=True)).astype(np.float32)
        vectors = encoded.vectors.astype(np.float32)
        lengths = np.sqrt((windows @ (vectors @ vectors.T) * windows).sum(2))
        return cls(encoded, weights, windows, 1 / lengths)


def pair_features(a: Weighed, b: Weighed, cosine: Floats, links: Floats) -> Floats:
    """Describe each word of `a` as `b` reflects it. `links` holds the chance of each word link."""
    same = a.encoded.forms[1][:, None] == b.encoded.forms[1]
    own = np.array([cosine.max(1), links.max(1), same.any(1)], np.float32).T
    theirs = np.array([cosine.max(0), links.max(0)]).T
    phrases = a.windows @ cosine @ b.windows.transpose(0, 2, 1)
    phrases *= a.phrases[:, :, None] * b.phrases[:, None, :]
    mass_a, mass_b = a.weights.sum(), b.weights.sum()
    whole = [
        a.encoded.gist @ b.encoded.gist,
        (a.weights * a.phrases[0]) @ phrases[0].max(1) / mass_a,
        *(a.weights @ own / mass_a),
        *(b.weights @ theirs / mass_b),
        *np.log1p([mass_a, mass_b, a.weights @ own[:, 1], (a.weights @ own[:, 2])]),
    ]
    columns = [
        own,
        *(a.windows @ own),
        phrases.max(2).T,
        (b.windows[1] @ theirs)[phrases[1].argmax(1)],
        a.weights[:, None],
        a.encoded.traits[:, :3],
        np.linspace(0, 1, len(own))[:, None],
        np.tile(whole, (len(own), 1)),
    ]
    return np.concatenate(columns, 1, dtype=np.float32)


def nearness(snippets: Sequence[int], documents: Sequence[int]) -> Floats:
    """Tell, for every two of some snippets, how close together one document has them."""
    places, owners = np.array(snippets), np.array(documents)
    close = np.exp(-abs(places[:, None] - places) / NEARBY) * (owners[:, None] == owners)
    return np.asarray(close, np.float32)


def rival_features(
    a: Weighed, first: Floats, mirrored: Floats, near: Floats, gists: Floats
) -> Floats:
    """Describe each word of `a` for each partner, in the light of the other partners.

    `first` has a row of first verdicts for each partner, and `mirrored` the verdicts on the words
    that correspond in that partner. `near` covers `a` and then its partners.
    """
    others = 1 - np.eye(len(first), dtype=np.float32)
    alike = np.maximum(gists @ gists.T, 0) ** 3 * others
    mean = (first @ a.weights / a.weights.sum())[:, None]
    planes = [
        first,
        np.log(first + 1e-3) / 4,
        mirrored,
        *(first @ a.windows.transpose(0, 2, 1)),
        mirrored @ a.windows[1].T,
        mean,
        first.max(1, keepdims=True),
        (others[:, :, None] * first).max(1),
        ((others * near[1:, 1:])[:, :, None] * first).max(1),
        ((others * near[1:, 1:])[:, :, None] * mean).max(1),
        (alike[:, :, None] * first).max(1),
        np.log1p(others @ first),
        near[0, 1:, None],
    ]
    return np.stack(np.broadcast_arrays(*planes), 2, dtype=np.float32)
