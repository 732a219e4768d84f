"""How far each sentence bears on the query or person that a summary is for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from standoff import Cluster, ClusterProcessor, Document
from standoff_summarize.budget import WORDS_IN, Budget
from standoff_summarize.coverage import query_models
from standoff_summarize.coverage.candidates import LAST_RESORT, NOT_PROSE
from standoff_summarize.coverage.cues import CUES, cues
from standoff_summarize.coverage.eligibility import usable
from standoff_summarize.coverage.matching import Match, query_stems
from standoff_summarize.coverage.questions import SURE, answer_scores, asks_one_question, is_brief
from standoff_summarize.coverage.words import (
    Flags,
    Floats,
    Ints,
    Words,
    covering_rows,
    faults_of,
    joined,
    scaled,
    starts_run,
)
from standoff_summarize.novelty import known_flags
from standoff_summarize.profile.definitions import defining_sentences, marked_mentions
from standoff_text import PARSE_READS

FULL_RELEVANCE = 0.2
"""The relevance from which a sentence counts in full."""

TOPICAL = 0.52
"""The share of matching leads from which a query is taken as the documents' own topic."""

PERSONAL, STRICTEST = 0.6, 0.9
"""The least discount on a sentence that is not about the person, and the greatest on any."""

DEFINING, PASSING = 1.15, 0.8
"""The factor on a sentence that says who the person is, and on a remark or one day's doings."""

SHORTLIST, MOST_SHORTLISTED = 8, 48
"""The sentences that are read as answers for a summary of one sentence, and for the longest.
Each further sentence adds two."""

LEXICAL_ANSWER = 0.7
"""With no model, the share of the best match's score that a further answer needs."""


class Relevance(ClusterProcessor):
    """Score each candidate by the cluster's `query` or `person`, if it has either.

    `relevance` is how well its words match, from 0 to 1. `focus` is the share of its worth that
    should count: none if it is off the query's topic, all if it is on it, and more than all if it
    says who the person is. If the query is a question, `answer` is above 0 for its answers.
    Meaning is matched where `candidate-embedder` has run, and otherwise stems are.
    """

    reads = (
        *("Token", "Sentence", "KeyMention.kind?", *PARSE_READS),
        *(f"Candidate.{name}" for name in ("fault", "deaths", "known?", "embedding?")),
    )
    writes = ("Candidate.relevance", "Candidate.focus", "Candidate.answer")

    def files(self) -> Iterable[Path]:
        """Name the word lists."""
        return CUES.files

    def fingerprint(self) -> Any:
        """Give the commits of the models."""
        return query_models.COMMITS

    def process(self, cluster: Cluster) -> None:
        """Add the scores, or a notice that nothing matches."""
        query, person = cluster.metadata.get("query"), cluster.metadata.get("person")
        if not (query or person) or not any(len(doc["Candidate"]) for doc in cluster):
            return
        words, faults = Words.of(cluster), faults_of(cluster)
        prose = np.flatnonzero(~np.isin(faults, NOT_PROSE))
        leads = prose[starts_run(words.document_of[prose])]
        if person:
            columns = _for_person(cluster, words, str(person), leads)
        else:
            columns = _for_query(cluster, words, str(query), leads)
        ends = np.cumsum([len(doc["Candidate"]) for doc in cluster], dtype=int)
        for name, values in columns.items():
            for doc, own in zip(cluster, np.split(values.round(4), ends), strict=False):
                doc["Candidate"].set_column(name, own)


def _for_query(cluster: Cluster, words: Words, query: str, leads: Ints) -> dict[str, Floats]:
    match, faults = Match.of(query, cluster, words), faults_of(cluster)
    new = ~np.array(known_flags(cluster, "Candidate"), bool)
    wanted, columns = usable(cluster, words, faults, new), {"relevance": match.relevance}
    nothing = "Nothing new" if cluster.known else "Nothing"
    if asks_one_question(query):
        answers = _answers(cluster, query, match, wanted & (faults != "question"))
        if not answers.any():
            apart = new & ~wanted & np.isin(faults, LAST_RESORT)
            answers = _answers(cluster, query, match, apart)
        if not answers.any():
            cluster.notices.append(f'{nothing} answers "{query}"')
        elif match.cosines is not None and answers.max() < SURE:
            cluster.notices.append(f'Nothing clearly answers "{query}" This is the nearest text.')
        return columns | {"answer": answers, "focus": np.sign(answers)}
    on_topic = match.on_topic()
    if not (on_topic & wanted).any():
        cluster.notices.append(f'{nothing} matches "{query}".')
        return columns | {"focus": np.zeros(len(wanted))}
    met = np.maximum(np.minimum(match.relevance / FULL_RELEVANCE, 1), on_topic)
    if is_brief(query) or _topical_share(met, leads) >= TOPICAL:  # broad, so whole documents count
        on_topic = np.isin(words.document_of, words.document_of[match.on_topic(near_best=0)])
    return columns | {"focus": on_topic * _focus(met, leads, 0)}


def _answers(cluster: Cluster, question: str, match: Match, wanted: Flags) -> Floats:
    """Score the `wanted` candidates as answers. A longer summary has more of them read."""
    scores: Floats = np.zeros(len(wanted))
    if match.cosines is None:
        scores = match.shares * (wanted & match.on_topic())
        return np.asarray(scores * (scores >= LEXICAL_ANSWER * scores.max()))
    room = Budget.of(cluster.metadata, int(wanted.sum())).words / WORDS_IN["sentences"]
    size = min(SHORTLIST + 2 * max(int(room) - 1, 0), MOST_SHORTLISTED)
    candidates = [candidate for doc in cluster for candidate in doc["Candidate"]]
    shortlist: dict[str, int] = {}
    for row in np.flatnonzero(wanted)[np.argsort(-match.combined[wanted], kind="stable")].tolist():
        shortlist.setdefault(" ".join(candidates[row].text.split()), row)
        if len(shortlist) == size:
            break
    if shortlist:
        scores[list(shortlist.values())] = answer_scores(question, list(shortlist))
    return scores


def _for_person(cluster: Cluster, words: Words, person: str, leads: Ints) -> dict[str, Floats]:
    found = joined(cluster, lambda doc: covering_rows(doc, "KeyMention") >= 0, bool)
    named = query_stems(person, cluster, words)[words.stem]
    mentions = scaled(words.per_sentence(found[words.token] if found.any() else named) > 0)
    if not mentions.any():
        cluster.notices.append(f'Nothing matches "{person}".')
        return {"relevance": mentions, "focus": mentions}
    roles = joined(cluster, _roles, float) if found.any() else 1
    return {"relevance": mentions, "focus": roles * _focus(mentions, leads, PERSONAL)}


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


def _topical_share(met: Floats, leads: Ints) -> float:
    """Give the share of leads that match, smoothed with three sentences of the average kind."""
    return float((met[leads].sum() + 3 * met.mean()) / (len(leads) + 3))


def _focus(met: Floats, leads: Ints, least: float) -> Floats:
    """Give each candidate its `focus`, from how fully it has `met` the query, from 0 to 1.

    What does not match loses at least the share `least`, and more if few of the leads match.
    """
    discount = np.clip((TOPICAL - _topical_share(met, leads)) * 4, least, STRICTEST)
    return np.asarray(1 - (1 - met) * discount)
