"""How well each sentence matches a query: by its stems in any language, and by meaning in English.

The thresholds were set by reading what queries find in news clusters and in mixed folders.
"""

from dataclasses import dataclass

import numpy as np

from standoff import Cluster, Document
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.query_models import sentence_encoder
from standoff_summarize.coverage.words import Flags, Floats, Words, joined, scaled
from standoff_text import idf, terms_in

CARRIED = 0.25
"""The share of a sentence's `relevance` that the next one inherits."""

MOST_TERMS = 0.7
"""The share of the query's weight with which a sentence is on its topic, whatever its cosine."""

NEAR, NEAR_BEST = 0.3, 0.65
"""The cosine that a sentence on the query's topic needs, and the share of the best cosine."""

SOME_TERMS = 0.2
"""With no cosines, the least share of the query's weight that a sentence on its topic holds."""


@dataclass(frozen=True)
class Match:
    """The scores of a cluster's candidates for one query."""

    shares: Floats
    """The share of the query's terms that each holds, weighted by inverse sentence frequency."""
    relevance: Floats
    """The same, with some carried over from the sentence before, and scaled so the best has 1."""
    cosines: Floats | None
    """The cosine of each one's embedding with the query's, if the candidates have embeddings."""

    @classmethod
    def of(cls, query: str, cluster: Cluster, words: Words) -> "Match":
        """Compare a query with the candidates, whose `words` are given."""
        size, sentences = len(words.stems), len(words.document_of)
        asked = query_stems(query, cluster, words)
        pairs = np.unique((words.sentence * np.int64(size) + words.stem)[asked[words.stem]])
        sentence, stem = np.divmod(pairs, size)
        rarity = np.array([idf(sentences, held) for held in np.bincount(stem).tolist()])
        absent = len(_terms(query, cluster.language)) - len(np.unique(stem))
        total = rarity[np.unique(stem)].sum() + absent * idf(sentences, 1)
        shares = np.bincount(sentence, rarity[stem], sentences).astype(float) / (total or 1)
        carried = np.append(0, CARRIED * shares[:-1] * (np.diff(words.document_of) == 0))
        return cls(shares, scaled(shares + carried), _cosines(query, cluster))

    @property
    def combined(self) -> Floats:
        """One score of both kinds, by which sentences are shortlisted as answers."""
        return self.shares if self.cosines is None else self.cosines + self.shares / 2

    def on_topic(self, near_best: float = NEAR_BEST) -> Flags:
        """Tell which candidates are about what the query names, and nearly as much as the best."""
        if self.cosines is None:
            return self.shares >= max(SOME_TERMS, near_best * self.shares.max())
        near = self.cosines >= max(NEAR, near_best * self.cosines.max())
        return near | (self.shares >= MOST_TERMS)


def asked_stems(cluster: Cluster, words: Words) -> Flags:
    """Tell which distinct stems are terms of the cluster's query or of its person's name."""
    query, person = (str(cluster.metadata.get(key) or "") for key in ("query", "person"))
    return query_stems(query, cluster, words) | query_stems(person, cluster, words)


def query_stems(query: str, cluster: Cluster, words: Words) -> Flags:
    """Tell which distinct stems are terms of a query."""
    return words.among(_terms(query, cluster.language))


def _terms(query: str, language: str) -> set[str]:
    """Find a query's terms, less the instructions ("describe") unless they are all that it has."""
    terms = set(terms_in(query, language))
    return terms.difference(terms_in(" ".join(cues("asking")), "en")) or terms


def _cosines(query: str, cluster: Cluster) -> Floats | None:
    """Compare embeddings, if the cluster is mostly English. A candidate with none gets 0."""

    def is_embedded(doc: Document) -> bool:
        return len(doc["Candidate"]) > 0 and not doc["Candidate"].lacks("embedding")

    if cluster.language != "en" or not any(map(is_embedded, cluster)):
        return None
    (vector,) = sentence_encoder().embed([query])

    def cosines(doc: Document) -> Floats:
        vectors = doc["Candidate"].vectors("embedding") if is_embedded(doc) else np.zeros(0)
        return vectors @ vector if vectors.size else np.zeros(len(doc["Candidate"]))

    return np.asarray(np.nan_to_num(joined(cluster, cosines, float)))
