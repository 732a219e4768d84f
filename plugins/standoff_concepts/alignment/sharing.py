"""How likely each word's information is to stand in another snippet, linked or not.

A first network reads one pair of snippets. Later ones read the verdicts on all of a
snippet's partners together, since a word that one partner explains well needs no other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from standoff_concepts.alignment.cohesion import ancestry, cohesion_features
from standoff_concepts.alignment.embeddings import Floats
from standoff_concepts.alignment.network import network
from standoff_concepts.alignment.word_links import Encoded

WIDTH = 1.5
"""How many words away the pull of a neighbour falls to a third."""


@dataclass(frozen=True, slots=True)
class Weighed:
    """A snippet with the weight of each word in its cluster, and ways to average around a word."""

    encoded: Encoded
    weights: Floats
    windows: Floats
    """Matrices that average over its neighbours, its clause, its phrase and its subtree."""
    phrases: Floats
    """For each window, the inverse length of its mean vector, less the cluster's topic."""
    topical: Floats
    """For each window, how much of its product with another comes from the topic."""

    @classmethod
    def of(cls, encoded: Encoded, shares: Mapping[str, float], topic: Floats) -> "Weighed":
        """Weigh a snippet's words, given the share of the cluster's snippets that has each term.

        `topic` is the cluster's mean word vector, by which all its phrases look somewhat alike.
        """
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
        vectors = encoded.vectors.astype(np.float32) - topic
        lengths = np.sqrt((windows @ (vectors @ vectors.T) * windows).sum(2))
        topical = windows @ (vectors @ topic) + topic @ topic / 2
        return cls(encoded, weights, windows, 1 / lengths, topical)


def pair_features(
    a: Weighed, b: Weighed, cosine: Floats, links: Floats, order: Sequence[float]
) -> Floats:
    """Describe each word of `a` as `b` reflects it. `links` holds the chance of each word link."""
    same = a.encoded.forms[1][:, None] == b.encoded.forms[1]
    own = np.array([cosine.max(1), links.max(1), same.any(1)], np.float32).T
    theirs = np.array([cosine.max(0), links.max(0)]).T
    phrases = a.windows @ cosine @ b.windows.transpose(0, 2, 1)
    phrases -= a.topical[:, :, None] + b.topical[:, None, :]
    phrases *= a.phrases[:, :, None] * b.phrases[:, None, :]
    mass_a, mass_b = a.weights.sum(), b.weights.sum()
    whole = [
        a.encoded.gist @ b.encoded.gist,
        (a.weights * a.phrases[0]) @ phrases[0].max(1) / mass_a,
        *(a.weights @ own / mass_a),
        *(b.weights @ theirs / mass_b),
        *np.log1p([mass_a, mass_b, a.weights @ own[:, 1], (a.weights @ own[:, 2])]),
        *order,
    ]
    columns = [
        own,
        *(a.windows @ own),
        phrases.max(2).T,
        (b.windows[1] @ theirs)[phrases[1].argmax(1)],
        a.weights[:, None],
        a.encoded.traits[:, :3],
        np.linspace(0, 1, len(own))[:, None],
        np.tile(np.array(whole), (len(own), 1)),
    ]
    return np.concatenate(columns, 1, dtype=np.float32)


class Echoes(NamedTuple):
    """For each partner of a snippet and each word, the verdicts on its counterpart there."""

    back: Floats
    """That the snippet itself shares the counterpart."""
    at_home: Floats
    """That another snippet of its document does, and so may be the true source."""
    anywhere: Floats
    onward: Floats
    """That each other partner does. The second axis is that partner."""


def rival_features(
    a: Weighed, first: Floats, echoes: Echoes, near: Floats, gists: Floats
) -> Floats:
    """Describe each word of `a` for each partner, in the light of the other partners.

    `first` has a row of first verdicts for each partner. `near` covers `a` and then its partners.
    """
    others = 1 - np.eye(len(first), dtype=np.float32)
    alike = np.maximum(gists @ gists.T, 0) ** 3 * others
    mean = (first @ a.weights / a.weights.sum())[:, None]
    relayed = first[:, None] * echoes.onward
    planes = [
        first,
        np.log(first + 1e-3) / 4,
        echoes.back,
        *(first @ a.windows.transpose(0, 2, 1)),
        echoes.back @ a.windows[1].T,
        echoes.at_home,
        echoes.at_home @ a.windows[1].T,
        echoes.anywhere,
        echoes.back.max(1, keepdims=True),
        relayed.max(0),
        relayed.sum(0),
        relayed.max(0) @ a.windows[1].T,
        (others[:, :, None] * first[:, None] - relayed).max(0),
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
