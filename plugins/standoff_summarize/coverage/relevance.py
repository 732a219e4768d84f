"""How far each sentence bears on the query or person that a summary is for."""

import numpy as np

from standoff import Cluster, ClusterProcessor, Document
from standoff_summarize.coverage.candidates import OUTSIDE
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.words import (
    Flags,
    Floats,
    Ints,
    Words,
    covering_rows,
    faults_of,
    joined,
    scaled,
)
from standoff_summarize.profile.definitions import defining_sentences, marked_mentions
from standoff_text import PARSE_READS, idf, terms_in

CARRIED = 0.25
"""The part of a sentence's relevance that the next one inherits."""

ENOUGH = 0.2
"""The relevance from which a sentence counts in full."""

TOPICAL = 0.52
"""The share of matching leads from which a query is taken as the topic itself."""

PERSONAL, STRICTEST = 0.6, 0.9
"""The least discount on a sentence that is not about the person, and the greatest on any."""


DEFINING, PASSING = 1.3, 0.6
"""What a sentence counts for if it says who the person is, and if it is a day's news or remark."""


class Relevance(ClusterProcessor):
    """Score each candidate by the cluster's `query` and `person`, if it has either.

    `relevance` is how well it matches, from 0 to 1. `focus` is the part of its worth that should
    count: all of it when the query is just what the documents are about, and more than all when
    it says who the person is.
    """

    reads = ("Token", "Candidate.fault", "KeyMention.kind?", "Sentence", *PARSE_READS)
    writes = ("Candidate.relevance", "Candidate.focus")

    def process(self, cluster: Cluster) -> None:
        """Add the scores, or a notice that nothing matches."""
        query, person = cluster.metadata.get("query"), cluster.metadata.get("person")
        if not query and not person:
            return
        words = Words.of(cluster)
        scores = query_scores(words, _stems_of(query, cluster, words))
        roles: Floats | float = 1
        if person:
            found = joined(cluster, lambda doc: covering_rows(doc, "KeyMention") >= 0, bool)
            named = _stems_of(person, cluster, words)[words.stem]
            mentions = words.per_sentence(found[words.token] if found.any() else named) > 0
            scores = scaled(mentions * (1 + scores))
            if found.any():
                roles = joined(cluster, _roles, float)
        if len(scores) and not scores.any():
            asked = person or query
            cluster.notices.append(f'Nothing matches "{asked}", so the summary is a general one.')
        running = np.flatnonzero(~np.isin(faults_of(cluster), OUTSIDE))
        leads = running[np.diff(words.document_of[running], prepend=-1) > 0]
        columns = np.round([scores, roles * focus(scores, leads, PERSONAL if person else 0)], 3)
        ends = np.cumsum([len(doc["Candidate"]) for doc in cluster], dtype=int)
        for doc, own in zip(cluster, np.split(columns, ends, axis=1), strict=False):
            doc["Candidate"].set_column("relevance", own[0])
            doc["Candidate"].set_column("focus", own[1])


def _roles(doc: Document) -> Floats:
    """Prefer a sentence that says who the person is, and discount one day's doings and remarks."""
    tokens, sentence = doc["Token"], covering_rows(doc, "Candidate")
    lemmas, tags, deps = (np.array(tokens.column(name), str) for name in ("lemma", "tag", "dep"))
    heads, mention = tokens.links("head"), covering_rows(doc, "KeyMention") >= 0
    passing = np.isin(np.char.lower(lemmas), ["say", "tell", *cues("weekdays")])
    speaks = mention & np.isin(heads, heads[deps == "ccomp"])
    described = np.isin(np.arange(len(tokens)), heads[(deps == "appos") & (tags == "NN")])
    defining = list(defining_sentences(doc, marked_mentions(doc)))
    defined = np.isin(covering_rows(doc, "Sentence"), defining)
    roles = np.ones(len(doc["Candidate"]) + 1)  # the last is for tokens of no candidate
    roles[sentence[passing | speaks]] = PASSING
    roles[sentence[mention & (described | defined)]] = DEFINING
    return roles[:-1]


def focus(scores: Floats, leads: Ints, least: float) -> Floats:
    """Discount what does not match: by at `least` some part, and more if few leads match."""
    if not scores.any():
        return scores + 1
    met = np.minimum(scores / ENOUGH, 1)
    topical = (met[leads].sum() + 3 * met.mean()) / (len(leads) + 3)
    return np.asarray(1 - (1 - met) * np.clip((TOPICAL - topical) * 4, least, STRICTEST))


def query_scores(words: Words, asked: Flags) -> Floats:
    """Sum the inverse sentence frequencies of the query's terms in each sentence."""
    size, sentences = len(words.stems), len(words.document_of)
    pairs = np.unique((words.sentence * size + words.stem)[asked[words.stem]])
    sentence, stem = np.divmod(pairs, size)
    rarity = np.array([idf(sentences, held) for held in np.bincount(stem).tolist()])
    scores = np.bincount(sentence, rarity[stem], sentences).astype(float)
    scores[1:] += CARRIED * scores[:-1] * (np.diff(words.document_of) == 0)
    return scaled(scores)


def relevance_of(cluster: Cluster) -> Floats:
    """Read every candidate's relevance, which is 0 when nothing was asked."""

    def scores(doc: Document) -> object:
        layer = doc["Candidate"]
        return np.zeros(len(layer)) if layer.lacks("relevance") else layer.column("relevance")

    return np.asarray(np.nan_to_num(joined(cluster, scores, float)))


def asked_stems(cluster: Cluster, words: Words) -> Flags:
    """Tell which stems are terms of the query or of the person's name."""
    query, person = (cluster.metadata.get(key) for key in ("query", "person"))
    return _stems_of(query, cluster, words) | _stems_of(person, cluster, words)


def _stems_of(text: object, cluster: Cluster, words: Words) -> Flags:
    """Find a text's terms, less the instructions ("describe") unless they are all that it has."""
    terms = set(terms_in(str(text or ""), cluster.language))
    return words.among(terms.difference(terms_in(" ".join(cues("asking")), "en")) or terms)
